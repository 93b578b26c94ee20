from django.urls import path

from webapp.annotations import history_page, offline, sheet_page
from webapp.annotations import pages as views
from webapp.annotations.api import QueueViewSet
from webapp.annotations.sheet_api import CropViewSet

pages = [
    path("frames/<id:pk>/", views.frame, name="frame"),
    path("frames/<id:pk>/history/", history_page.history, name="frame-history"),
    path("frames/<id:pk>/restore/", history_page.restore, name="restore-revision"),
    path("sheet/<task:task>/", sheet_page.sheet, name="sheet"),
    path("label/<task:task>/", views.label, name="label"),
    path("review/<task:task>/", views.review, name="review"),
    path("offline/", offline.page, name="offline"),
    path("offline.js", offline.worker, name="offline-worker"),
]
api = [
    ("queue", QueueViewSet, "queue"),
    ("crops", CropViewSet, "crop"),
]
