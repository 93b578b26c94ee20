from django.urls import path

from webapp.herd import camera_pages, event_pages, history_pages, merge_pages, place_pages, records_api
from webapp.herd import pages as views
from webapp.herd.api import CameraViewSet, PenViewSet, PigViewSet

pages = [
    path("pigs/", views.pigs, name="pigs"),
    path("pigs/options/", views.pig_options, name="pig-options"),
    path("pigs/<id:pk>/edit/", views.edit_pig, name="edit-pig"),
    path("pigs/<id:pk>/tag/", history_pages.add_tag, name="add-identifier"),
    path("identifiers/<id:pk>/", history_pages.edit_tag, name="edit-identifier"),
    path("identifiers/<id:pk>/end/", history_pages.end_tag, name="end-identifier"),
    path("identifiers/<id:pk>/delete/", history_pages.delete_tag, name="delete-identifier"),
    path("pigs/<id:pk>/move/", history_pages.move_pig, name="move-pig"),
    path("placements/<id:pk>/", history_pages.edit_placement, name="edit-placement"),
    path("placements/<id:pk>/delete/", history_pages.delete_placement, name="delete-placement"),
    path("pigs/<id:pk>/merge/", merge_pages.merge, name="merge-pig"),
    path("merges/<id:pk>/undo/", merge_pages.undo, name="undo-merge"),
    path("pigs/<id:pk>/event/", event_pages.add_event, name="add-event"),
    path("events/", event_pages.events, name="events"),
    path("events/row/", event_pages.row, name="round"),
    path("events/<id:pk>/withdraw/", event_pages.withdraw, name="withdraw-event"),
    path("places/", place_pages.places, name="places"),
    path("pens/<id:pk>/", place_pages.pen, name="pen"),
    path("pens/<id:pk>/edit/", place_pages.edit_pen, name="edit-pen"),
    path("cameras/<id:pk>/", camera_pages.camera, name="camera"),
    path("cameras/<id:pk>/edit/", place_pages.edit_camera, name="edit-camera"),
    path("cameras/<id:pk>/view/", camera_pages.add_view, name="camera-view"),
    path("camera-views/<id:pk>/", camera_pages.edit_view, name="edit-view"),
    path("camera-views/<id:pk>/delete/", camera_pages.delete_view, name="delete-view"),
]
api = [
    ("pens", PenViewSet, "pen"),
    ("cameras", CameraViewSet, "camera"),
    ("camera-views", records_api.CameraViewViewSet, "camera-view"),
    ("pigs", PigViewSet, "pig"),
    ("identifiers", records_api.IdentifierViewSet, "identifier"),
    ("placements", records_api.PlacementViewSet, "placement"),
    ("events", records_api.EventViewSet, "event"),
    ("merges", records_api.MergeViewSet, "merge"),
]
