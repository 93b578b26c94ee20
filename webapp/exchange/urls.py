from django.urls import path

from webapp.exchange import pages as views
from webapp.exchange.api import ExportViewSet

pages = [
    path("exports/", views.exports, name="exports"),
    path("exports/<id:pk>/download/", views.download, name="download-export"),
    path("exports/<id:pk>/delete/", views.delete, name="delete-export"),
]
api = [
    ("exports", ExportViewSet, "export"),
]
