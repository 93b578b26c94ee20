from webapp.staging.api import PigStageViewSet, StagingViewSet

api = [
    ("pigs", PigStageViewSet, "pig-stage"),
    ("staging", StagingViewSet, "staging"),
]
