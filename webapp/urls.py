from django.contrib.auth.views import LogoutView
from django.urls import include, path

from webapp.accounts import entrance
from webapp.topics import listed_as

farm_pages = listed_as("pages")

urlpatterns = [
    path("", entrance.start, name="start"),
    path("login/", entrance.log_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<slug:secret>/", entrance.setup, name="setup"),
    path("join/<slug:secret>/", entrance.join, name="join"),
    path("account/", entrance.account, name="account"),
    path("account/tokens/<id:pk>/revoke/", entrance.revoke_token, name="revoke-token"),
    path("farms/<id:farm_id>/", include(farm_pages)),
    path("api/", include("webapp.rest.urls")),
]
