"""The page of thumbnails, and what can be done to those picked."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.footage.bulk import BulkAction, apply_to_frames
from labeling.footage.models import Frame
from labeling.herd.models import Camera
from labeling.vocabulary import Task
from webapp.access import farm_button, farm_page
from webapp.converters import ID_DIGITS
from webapp.footage.filters import FrameFilter
from webapp.forms import Form, typed_input
from webapp.herd.forms import PigField
from webapp.paging import page_of

PAGE_SIZE = 60


class BulkForm(Form):
    action = forms.ChoiceField(label=_("Action"), choices=BulkAction.choices)
    taken_at = forms.DateTimeField(label=_("Time"), required=False, widget=typed_input("datetime-local"))

    def __init__(self, farm: Farm, *args: Any, times: Iterable[datetime | None] = ()) -> None:
        super().__init__(*args, auto_id="bulk_%s")
        self.fields["pig"] = PigField(farm, lambda: times, label=_("Sow's tag"), required=False)
        self.fields["pig"].widget.attrs["placeholder"] = _("Sow's tag")
        cameras = Camera.objects.filter(farm=farm)
        self.fields["camera"] = forms.ModelChoiceField(cameras, label=_("New camera"), required=False)


@farm_page(Action.VIEW)
def frames(request: HttpRequest, member: Member) -> HttpResponse:
    chosen = _chosen(request, member)
    pigs, cameras = (
        member.farm.pig_set.values_list("pk", "name"),
        member.farm.camera_set.values_list("pk", "name"),
    )
    for name, rows in {"pig": pigs, "camera": cameras}.items():
        chosen.form.fields[name].widget.choices = [("", _("Any")), *rows]
    page = page_of(request, chosen.qs.select_related("pig").order_by("-pk"), PAGE_SIZE)
    context = {
        "form": chosen.form,
        "page": page,
        "bulk_form": BulkForm(member.farm),
        "may_have_reviews": any(
            frame.state == Frame.State.LABELLED and not frame.flagged_by_id for frame in page
        ),
        "narrowing": urlencode(chosen.narrowing),
        "tasks_shown": [task for task in Task if any(frame.task == task for frame in page)],
    }
    return render(request, "footage/frames.html", context)


@farm_button(Action.LABEL)
def bulk(request: HttpRequest, member: Member) -> None:
    picked = _picked(request, member)
    form = BulkForm(member.farm, request.POST, times=picked.values_list("taken_at", flat=True))
    if not form.is_valid():
        raise RefusedError(str(next(iter(form.errors.values()))[0]))
    counts = {"picked": picked.count(), "applied": apply_to_frames(member, picked, **form.cleaned_data)}
    messages.success(request, _("Done for %(applied)d of the %(picked)d frames picked.") % counts)


def _chosen(request: HttpRequest, member: Member) -> FrameFilter:
    chosen = FrameFilter(request.GET, Frame.objects.filter(farm=member.farm), request=request)
    chosen.form.label_suffix = ""
    return chosen


def _picked(request: HttpRequest, member: Member) -> QuerySet[Frame]:
    chosen = _chosen(request, member)
    if "everything" in request.POST and chosen.is_valid():
        return chosen.qs
    ids = [text for text in request.POST.getlist("frames") if text.isdecimal() and len(text) <= ID_DIGITS]
    return Frame.objects.filter(farm=member.farm, pk__in=ids)
