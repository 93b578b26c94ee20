from django.urls import path

from webapp.sample import pages as views

pages = [
    path("sample/", views.open_sample, name="open-sample"),
    path("sample/remove/", views.remove_sample, name="remove-sample"),
]
