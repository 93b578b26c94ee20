from django.urls import path

from webapp.review import pages as views

pages = [
    path("pigs/<id:pk>/", views.pig, name="pig"),
]
