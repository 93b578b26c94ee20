from django.urls import path

from webapp.training import pages as views
from webapp.training.api import ModelViewSet

pages = [
    path("models/", views.models, name="models"),
    path("models/<id:pk>/", views.model, name="model"),
    path("models/<id:pk>/put-in-service/", views.put_in_service, name="put-in-service"),
    path("models/<id:pk>/take-out-of-service/", views.take_out_of_service, name="take-out-of-service"),
]
api = [
    ("models", ModelViewSet, "model"),
]
