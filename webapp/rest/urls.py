from django.urls import include, path, re_path
from django.views.generic import RedirectView, TemplateView
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from webapp.accounts import api as accounts
from webapp.rest.errors import no_such_address
from webapp.topics import listed_as

site = SimpleRouter(use_regex_path=False)
site.register("", accounts.EntranceViewSet, "entrance")
site.register("tokens", accounts.TokenViewSet, "token")
site.register("farms", accounts.FarmsViewSet, "farm")

farm = SimpleRouter(use_regex_path=False)
for prefix, viewset, name in listed_as("api"):
    farm.register(prefix, viewset, name)

app_name = "api"
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:docs")),
    path("docs/", TemplateView.as_view(template_name="api_docs.html"), name="docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("", include(site.urls)),
    path("farms/<id:farm_id>/", include(farm.urls)),
    re_path(r"^.+/$", no_such_address),
]
