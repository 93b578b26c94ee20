from django.urls import path

from webapp.herd import pages as views
from webapp.herd.api import CameraViewSet, PenViewSet, PigViewSet

pages = [
    path("pigs/", views.pigs, name="pigs"),
    path("pigs/options/", views.pig_options, name="pig-options"),
    path("pigs/<id:pk>/edit/", views.edit_pig, name="edit-pig"),
    path("places/", views.places, name="places"),
    path("pens/<id:pk>/", views.edit_pen, name="edit-pen"),
    path("cameras/<id:pk>/", views.edit_camera, name="edit-camera"),
]
api = [
    ("pens", PenViewSet, "pen"),
    ("cameras", CameraViewSet, "camera"),
    ("pigs", PigViewSet, "pig"),
]
