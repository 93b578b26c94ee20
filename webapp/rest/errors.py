"""Every error is {"detail": one sentence, "errors": the causes by field}."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import status
from rest_framework.exceptions import NotFound, ParseError, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from inference.errors import InputError
from labeling.errors import ConflictError


def explain_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        field = getattr(error, "field", None)
        code = status.HTTP_409_CONFLICT if isinstance(error, ConflictError) else status.HTTP_400_BAD_REQUEST
        return Response({"detail": str(error), "errors": {field: [str(error)]} if field else {}}, code)
    if isinstance(error, TooManyFilesSent | TooManyFieldsSent):
        error = ParseError("Send at most 100 files in one request.")
    if isinstance(error, FileNotFoundError):
        error = NotFound("Its file is missing from the data folder.")
    response = exception_handler(error, context)
    if response and isinstance(error, ValidationError):
        response.data = {"detail": next(_sentences(error.detail)), "errors": error.detail}
    elif response:
        response.data = {"detail": response.data["detail"], "errors": {}}
    return response


@csrf_exempt
def no_such_address(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": "There is no such address; see /api/docs/.", "errors": {}}, status=404)


def _sentences(detail: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(detail, str):
        yield f"{'.'.join(path)}: {detail}" if path else detail
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_a_place = key != "non_field_errors" and not isinstance(inner, str)
        yield from _sentences(inner, (*path, str(key)) if is_a_place else path)
