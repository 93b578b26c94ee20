from django.urls import path

from webapp.staging import pages as views
from webapp.staging.api import PigStageViewSet, StagingViewSet

pages = [
    path("staging/", views.staging, name="staging"),
    path("staging/cut-offs/", views.cut_offs, name="cut-offs"),
    path("pigs/<id:pk>/stage-span/", views.span, name="stage-span"),
]
api = [
    ("pigs", PigStageViewSet, "pig-stage"),
    ("staging", StagingViewSet, "staging"),
]
