from django.urls import path

from webapp.blind import pages as views
from webapp.blind.api import BlindBatchViewSet

pages = [
    path("blind-batches/", views.batches, name="blind-batches"),
    path("blind-batches/<id:pk>/", views.batch, name="blind-batch"),
    path("blind-batches/<id:pk>/read/", views.read, name="read-blind"),
    path("blind-batches/<id:pk>/close/", views.close, name="close-blind-batch"),
    path("blind-batches/<id:pk>/delete/", views.delete, name="delete-blind-batch"),
]
api = [
    ("blind-batches", BlindBatchViewSet, "blind-batch"),
]
