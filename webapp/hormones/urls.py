from django.urls import path

from webapp.hormones import pages as views
from webapp.hormones.api import ResultViewSet
from webapp.hormones.round_api import RoundViewSet

pages = [
    path("results/", views.results, name="results"),
    path("results/round/", views.blood_round, name="blood-round"),
    path("results/corrections/", views.corrections, name="corrections"),
    path("results/<id:pk>/", views.result, name="result"),
    path("results/<id:pk>/withdraw/", views.withdraw, name="withdraw-result"),
]
api = [
    ("results", ResultViewSet, "result"),
    ("blood-rounds", RoundViewSet, "blood-round"),
]
