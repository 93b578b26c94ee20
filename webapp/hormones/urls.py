from django.urls import path

from webapp.hormones import pages as views
from webapp.hormones.api import ResultViewSet

pages = [
    path("results/", views.results, name="results"),
    path("results/<id:pk>/withdraw/", views.withdraw, name="withdraw-result"),
]
api = [
    ("results", ResultViewSet, "result"),
]
