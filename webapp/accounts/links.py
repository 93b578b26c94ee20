from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def invitation_link(request: HttpRequest, secret: str) -> str:
    path = reverse("join", args=[secret])
    return settings.PUBLIC_URL.geturl() + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
