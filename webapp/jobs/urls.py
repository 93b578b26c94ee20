from django.urls import path

from webapp.jobs import pages as views
from webapp.jobs.api import JobViewSet

pages = [
    path("jobs/<id:pk>/progress/", views.progress, name="job-progress"),
    path("jobs/<id:pk>/cancel/", views.cancel, name="cancel-job"),
    path("jobs/<id:pk>/retry/", views.retry, name="retry-job"),
]
api = [
    ("jobs", JobViewSet, "job"),
]
