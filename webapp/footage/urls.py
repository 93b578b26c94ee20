from django.urls import path

from webapp.footage import browser
from webapp.footage import pages as views
from webapp.footage.api import FrameViewSet
from webapp.footage.upload_api import UploadViewSet

pages = [
    path("frames/", browser.frames, name="frames"),
    path("frames/bulk/", browser.bulk, name="bulk"),
    path("uploads/", views.uploads, name="uploads"),
    path("uploads/<id:pk>/", views.upload, name="upload"),
    path("uploads/<id:pk>/finish/", views.finish, name="finish-upload"),
    path("uploads/<id:pk>/discard/", views.discard, name="discard-upload"),
    path("uploads/<id:pk>/take-back/", views.take_back, name="take-back-upload"),
]
api = [
    ("uploads", UploadViewSet, "upload"),
    ("frames", FrameViewSet, "frame"),
]
