from typing import Any

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.events import FOR_ANY_SEX, Entry, record_events, standing_events, withdraw_event
from labeling.herd.models import HerdEvent, Pen, Pig, Placement
from labeling.herd.pigs import find_pigs
from labeling.herd.places import standing_in
from labeling.herd.vocabulary import EventKind
from labeling.herd.wearers import Wearers
from webapp.access import farm_button, farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.herd.editing import address, form_page
from webapp.herd.event_forms import EventFilterForm, EventForm, RowChoiceForm, RowForm
from webapp.herd.fields import tags_in
from webapp.paging import page_of

ROW_LENGTH = 200


@farm_page(Action.VIEW)
def events(request: HttpRequest, member: Member) -> HttpResponse:
    form = EventForm(posted(request), initial={"at": timezone.localdate()})
    if form.is_valid():
        with refusals_shown_on(form):
            sent = form.cleaned_data
            pigs = tags_in(sent["pig"], Wearers(member.farm), sent["at"])
            _record(request, member, [form.entry(pig, sent["outcome"]) for pig in pigs])
            return redirect("events", member.farm_id)
    filters = EventFilterForm(request.GET, auto_id=False)
    filters.is_valid()
    kind, search = filters.cleaned_data.get("kind"), filters.cleaned_data.get("search")
    found = HerdEvent.objects.filter(farm=member.farm, withdrawn_at__isnull=kind != "withdrawn")
    if kind in EventKind.values:
        found = found.filter(kind=kind)
    if search:
        found = found.filter(pig__in=find_pigs(member.farm, search))
    page = page_of(request, found.prefetch_related("pig").order_by("-at", "-pk"))
    return render(
        request, "herd/events.html", {"form": form, "filters": filters, "page": page, "events": page}
    )


@farm_page(Action.EDIT_HERD)
def add_event(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pig = get_object_or_404(Pig, farm=member.farm, pk=pk)
    form = EventForm(posted(request), initial={"at": timezone.localdate()})
    del form.fields["pig"]

    def save(outcome: str, **_details: Any) -> None:
        record_events(member, [form.entry(pig.pk, outcome)])

    return form_page(request, form, save, title=_("An event for %s") % pig.name, back=address("pig", pig))


@farm_page(Action.EDIT_HERD)
def row(request: HttpRequest, member: Member) -> HttpResponse:
    """One kind of event for the sows of a pen, in the order in which someone walks past them."""
    choice = RowChoiceForm(member.farm, request.GET)
    choice.is_valid()
    pen = choice.cleaned_data.get("pen") or Pen.objects.filter(farm=member.farm).first()
    kind = choice.cleaned_data.get("kind") or EventKind.BACK_PRESSURE
    placements = standing_in(pen) if pen else Placement.objects.none()
    if kind not in FOR_ANY_SEX:
        placements = placements.filter(pig__sex=Pig.Sex.FEMALE)
    latest = Prefetch(
        "pig__events", standing_events(member.farm).order_by("-at", "-pk")[:1], to_attr="latest"
    )
    page = page_of(request, placements.prefetch_related(latest), ROW_LENGTH)
    form = RowForm(list(page), kind, posted(request), initial={"at": timezone.localdate()})
    if form.is_valid():
        with refusals_shown_on(form):
            _record(request, member, form.entries())
            return redirect(request.get_full_path())
    choice = RowChoiceForm(member.farm, initial={"pen": pen, "kind": kind})
    return render(request, "herd/row.html", {"form": form, "choice": choice, "page": page, "kind": kind})


@farm_button(Action.EDIT_HERD)
def withdraw(request: HttpRequest, member: Member, pk: int) -> None:
    withdraw_event(member, get_object_or_404(HerdEvent, farm=member.farm, pk=pk))
    messages.success(request, _("The event has been withdrawn."))


def _record(request: HttpRequest, member: Member, entries: list[Entry]) -> None:
    if not entries:
        raise RefusedError(_("Choose at least one pig."))
    count = len(record_events(member, entries))
    messages.success(request, ngettext("%d event is on record.", "%d events are on record.", count) % count)
