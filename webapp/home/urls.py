from django.urls import path

from webapp.home.pages import home

pages = [
    path("", home, name="home"),
]
