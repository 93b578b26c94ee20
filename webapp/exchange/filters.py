from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.request import Request

from labeling.accounts.models import Member
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from webapp.footage.filters import FrameFilter


def narrowed_by(query: Mapping[str, Any], member: Member, request: HttpRequest | Request) -> dict[str, Any]:
    """The frame browser's filters as arguments of `start_export`. A bad one must not mean every frame."""
    chosen = FrameFilter(query, Frame.objects.filter(farm=member.farm), request=request)
    if not chosen.is_valid():
        name, errors = next(iter(chosen.errors.items()))
        message = _("The filter “%(name)s” cannot be used: %(cause)s")
        raise RefusedError(message % {"name": name, "cause": errors[0]}, "filter")
    return {"matching": chosen.qs, "selection": chosen.summary(member.farm)} if chosen.narrowing else {}
