"""What the browser keeps, to show if the editor is reloaded without a connection."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from webapp.access import farm_page

RETRY_SECONDS = 5


@farm_page(Action.VIEW, methods=("GET", "HEAD"))
def worker(_request: HttpRequest, member: Member) -> HttpResponse:
    """A service worker only serves addresses below its own, so it cannot be a static file."""
    kept = {"page": reverse("offline", args=[member.farm_id]), "style": static("dist/style.css")}
    script = f"const kept = {json.dumps(kept)};\nimportScripts({json.dumps(static('dist/offline.js'))});\n"
    return HttpResponse(script, "text/javascript")


@farm_page(Action.VIEW, methods=("GET", "HEAD"))
def page(request: HttpRequest, _member: Member) -> HttpResponse:
    """It outlasts the login, so it names neither the person nor the farm."""
    return render(request, "annotations/offline.html", {"retry_seconds": RETRY_SECONDS})
