"""How the API reads requests and pages its answers."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import CursorPagination
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class JsonParser(JSONParser):
    def parse(self, *args: Any, **options: Any) -> Any:
        try:
            return super().parse(*args, **options)
        except RecursionError:
            raise ParseError(_("This JSON is nested too deeply.")) from None


class AnyAccept(DefaultContentNegotiation):
    """Each address has one format, so asking a picture's address for `image/jpeg` must not be refused."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class NewestFirst(CursorPagination):
    ordering: Any = "-id"
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000


class ByName(NewestFirst):
    ordering = ("name", "id")
