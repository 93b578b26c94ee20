from __future__ import annotations

from typing import Any

from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import HttpRequest

from labeling.accounts.models import Member
from labeling.hormones.draws import draws_at
from labeling.hormones.exposure import note_results_seen
from labeling.hormones.models import LabResult
from webapp.paging import page_of


def draws_page(
    request: HttpRequest, member: Member, results: QuerySet[LabResult], size: int = 50
) -> Page[Any]:
    """The latest draws first, for `hormones/draws.html`. The member has then seen those sows' results."""
    keys = results.order_by("-drawn_at", "pig__name", "pig_id").values_list("pig", "drawn_at", "pig__name")
    page = page_of(request, keys.distinct(), size)
    shown = [(pig, drawn_at) for pig, drawn_at, _name in page]
    page.object_list = draws_at(member.farm, shown)
    note_results_seen(member, (pig for pig, _drawn_at in shown))
    return page
