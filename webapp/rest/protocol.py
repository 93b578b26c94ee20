"""How the API reads requests and pages its answers."""

import re
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from webapp.converters import ID_DIGITS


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
    position_pattern = rf"[0-9]{{1,{ID_DIGITS}}}"

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if (
            cursor
            and cursor.position is not None
            and not re.fullmatch(self.position_pattern, str(cursor.position))
        ):
            raise NotFound(self.invalid_cursor_message)
        return cursor


class ByName(NewestFirst):
    ordering = ("name", "id")
    position_pattern = r"[^\0]*"
