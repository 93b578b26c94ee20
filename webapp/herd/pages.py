"""The list of pigs, and a pig's details."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.herd.models import Identifier, Pig
from labeling.herd.numbers import tidy
from labeling.herd.pigs import PIG_FIELDS, find_pigs, in_pen, save_pig
from webapp.access import farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.herd.editing import address, form_page
from webapp.herd.forms import PigDetailsForm, PigFilterForm, PigForm
from webapp.paging import page_of

SUGGESTIONS = 12
SHOWN: dict[str, dict[str, Any]] = {
    "": {"removed_at": None},
    "provisional": {"provisional": True},
    "removed": {"removed_at__isnull": False},
    "all": {},
}


@farm_page(Action.VIEW)
def pigs(request: HttpRequest, member: Member) -> HttpResponse:
    form = PigForm(member.farm, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            pig = save_pig(member, **form.cleaned_data)
            messages.success(request, _("%s has been added.") % pig.name)
            return redirect("pigs", member.farm_id)
    filters = PigFilterForm(member.farm, request.GET, auto_id=False)
    filters.is_valid()
    chosen = filters.cleaned_data
    found = find_pigs(member.farm, chosen.get("search", ""))
    shown = in_pen(found, chosen["pen"].pk) if chosen.get("pen") else found
    page = page_of(request, by_number(shown.filter(**SHOWN[chosen.get("show", "")])))
    is_searching_herd = chosen.get("search") and not chosen.get("show")
    removed = found.filter(**SHOWN["removed"]).count() if is_searching_herd else 0
    return render(
        request, "herd/pigs.html", {"form": form, "page": page, "filters": filters, "removed": removed}
    )


def by_number(pigs: QuerySet[Pig]) -> QuerySet[Pig]:
    """So that 9 comes before 10."""
    return pigs.order_by(Length("name"), "name", "pk")


@farm_page(Action.VIEW)
def pig_options(request: HttpRequest, member: Member) -> HttpResponse:
    typed = tidy(request.GET.get("pig", ""))
    worn = Identifier.objects.filter(farm=member.farm, until=None, value__icontains=typed)
    return render(
        request, "herd/pig_options.html", {"tags": worn.order_by(Length("value"), "value")[:SUGGESTIONS]}
    )


@farm_page(Action.EDIT_HERD)
def edit_pig(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pig = get_object_or_404(find_pigs(member.farm), pk=pk)
    details = {name: getattr(pig, name) for name in PIG_FIELDS}
    form = PigDetailsForm(member.farm, posted(request), initial=details)
    note = _("Her tags and places have dates, and are changed on her page.")
    save = partial(save_pig, member, pig, **details)
    return form_page(request, form, save, title=pig.name, back=address("pig", pig), note=note)
