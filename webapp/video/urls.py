from django.urls import path

from webapp.video import camera_page, clip_page, list_page
from webapp.video.api import ClipViewSet, SetAsideViewSet
from webapp.video.camera_api import CameraSettingsViewSet

pages = [
    path("clips/", list_page.clips, name="clips"),
    path("clips/plan/", list_page.plan, name="plan-clips"),
    path("clips/waiting/", list_page.go_on, name="go-on-with-clips"),
    path("clips/<id:pk>/", clip_page.clip, name="clip"),
    path("clips/<id:pk>/preview/", clip_page.preview, name="preview-clip"),
    path("clips/<id:pk>/sample/", clip_page.sample, name="sample-clip"),
    path("clips/<id:pk>/take-back/", clip_page.take_back, name="take-back-clip"),
    path("clips/<id:pk>/discard/", clip_page.discard, name="discard-clip"),
    path("set-aside-frames/<id:pk>/bring-back/", clip_page.bring_frame_back, name="bring-back"),
    path("cameras/<id:pk>/settings/", camera_page.camera_settings, name="camera-settings"),
]
api = [
    ("clips", ClipViewSet, "clip"),
    ("set-aside-frames", SetAsideViewSet, "set-aside-frame"),
    ("cameras", CameraSettingsViewSet, "camera-setup"),
]
