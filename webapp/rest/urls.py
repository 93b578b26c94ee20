from django.urls import include, path, re_path
from django.views.generic import RedirectView, TemplateView
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from webapp import converters  # noqa: F401
from webapp.accounts import api as accounts
from webapp.annotations.api import QueueViewSet
from webapp.annotations.sheet_api import CropViewSet
from webapp.exchange.api import ExportViewSet
from webapp.footage.api import FrameViewSet
from webapp.footage.upload_api import UploadViewSet
from webapp.herd import api as herd
from webapp.hormones.api import ResultViewSet
from webapp.jobs.api import JobViewSet
from webapp.rest.errors import no_such_address
from webapp.segmentation.api import SegmentViewSet
from webapp.training.api import ModelViewSet

site = SimpleRouter(use_regex_path=False)
site.register("", accounts.EntranceViewSet, "entrance")
site.register("tokens", accounts.TokenViewSet, "token")
site.register("farms", accounts.FarmsViewSet, "farm")

farm = SimpleRouter(use_regex_path=False)
farm.register("members", accounts.MemberViewSet, "member")
farm.register("invitations", accounts.InvitationViewSet, "invitation")
farm.register("pens", herd.PenViewSet, "pen")
farm.register("cameras", herd.CameraViewSet, "camera")
farm.register("pigs", herd.PigViewSet, "pig")
farm.register("results", ResultViewSet, "result")
farm.register("uploads", UploadViewSet, "upload")
farm.register("frames", FrameViewSet, "frame")
farm.register("frames", SegmentViewSet, "segment")
farm.register("queue", QueueViewSet, "queue")
farm.register("crops", CropViewSet, "crop")
farm.register("models", ModelViewSet, "model")
farm.register("jobs", JobViewSet, "job")
farm.register("exports", ExportViewSet, "export")

app_name = "api"
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:docs")),
    path("docs/", TemplateView.as_view(template_name="api_docs.html"), name="docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("", include(site.urls)),
    path("farms/<id:farm_id>/", include(farm.urls)),
    re_path(r"^.+/$", no_such_address),
]
