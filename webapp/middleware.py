from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.tables import sheets

CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; object-src 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class SiteRules:
    """What holds for every request: its size limit, the content policy, and no time zone left behind."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with timezone.override(None):
            response = self.get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        # Django's own limit leaves files out, which would let a stranger fill the disk through any form.
        view = request.resolver_match.view_name if request.resolver_match else ""
        limit = _limit_of(view)
        if int(request.META.get("CONTENT_LENGTH") or 0) <= limit:
            return None
        detail = _("This request is larger than the limit of %d MB.") % (limit // 2**20)
        return JsonResponse({"detail": detail, "errors": {}}, status=413)


def _limit_of(view: str) -> int:
    if view == "api:upload-files":
        return settings.MAX_UPLOAD_REQUEST_BYTES
    if view in ("table-imports", "api:table-import-list"):
        return sheets.MAX_BYTES + 2**20  # and the form around it
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE
