"""Who changed what on a frame, with a way back to any revision."""

from typing import Any

import numpy as np
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from inference import masks
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.changes import describe_changes
from labeling.annotations.labels import restore_revision
from labeling.annotations.second_readings import blind_reading, revisions_seen_by
from labeling.annotations.shapes import Shape
from labeling.footage.models import Frame
from labeling.history.models import HistoryEntry
from labeling.vocabulary import CLASSES
from webapp.access import farm_button, farm_page
from webapp.paging import page_of

PAGE_SIZE = 25
PREVIEW_ROWS = 360
EVENTS = {
    "frame.corrected": _("Corrected the frame's details"),
    "frame.flagged": _("Flagged it"),
    "frame.unflagged": _("Cleared its flag"),
    "frame.second_reading_asked": _("Asked for a second reading"),
    "label.reopened": _("Sent to review again, as the hormones no longer support its label"),
    "label.restored": _("Restored an earlier revision"),
}
DETAILS = {"pig": _("sow"), "camera": _("camera"), "taken_at": _("time"), "group": _("group")}


class RestoreForm(forms.Form):
    revision = forms.UUIDField()
    based_on = forms.UUIDField()


@farm_page(Action.VIEW)
def history(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    frame = get_object_or_404(Frame.objects.select_related("head"), farm=member.farm, pk=pk)
    revisions = revisions_seen_by(member, frame).prefetch_related("reviews__reviewer").order_by("-pk")
    page = page_of(request, revisions, PAGE_SIZE)
    asked_for = (revision for revision in page if str(revision.uuid) == request.GET.get("revision"))
    shown = next(asked_for, page[0] if page else None)
    entries = HistoryEntry.objects.filter(
        subject_type="frame", subject_id=pk, farm=member.farm, action__in=EVENTS
    )
    is_blind = blind_reading(member, frame) is not None
    if is_blind:  # a flag's comment is often an opinion
        entries = entries.filter(actor=member.user)
    context = {
        "frame": frame,
        "page": page,
        "rows": [(revision, describe_changes(revision)) for revision in page],
        "shown": shown,
        "may_restore": member.may[Action.LABEL] and not is_blind,
        "figures": [_figure(shape, frame) for shape in shown.shapes] if shown else [],
        "events": [
            (entry, _describe(entry)) for entry in entries.select_related("actor").order_by("-pk")[:50]
        ],
    }
    return render(request, "history/history.html", context)


@farm_button(Action.LABEL)
def restore(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    frame, form = get_object_or_404(Frame, farm=member.farm, pk=pk), RestoreForm(request.POST)
    if not form.is_valid():
        return HttpResponse(status=400)
    old = get_object_or_404(revisions_seen_by(member, frame), uuid=form.cleaned_data["revision"])
    restore_revision(member, old, based_on=form.cleaned_data["based_on"])
    messages.success(request, _("That revision is the frame's label again."))
    return redirect("frame-history", member.farm_id, pk)


def _describe(entry: HistoryEntry) -> str:
    names = (name.removesuffix("_id") for name in entry.details)
    note = entry.details.get("comment") or ", ".join(str(DETAILS[name]) for name in names if name in DETAILS)
    return f"{EVENTS[entry.action]}: {note}" if note else str(EVENTS[entry.action])


def _figure(shape: Shape, frame: Frame) -> dict[str, Any]:
    """An SVG path: a box's outline, or a mask as strips as fine as the preview can show."""
    x, y, width, height = shape["box"]
    path = f"M{x} {y}h{width}v{height}h{-width}z"
    if shape["mask"]:
        step = max(frame.height // PREVIEW_ROWS, 1)
        coarse = np.pad(masks.decode(shape["mask"])[::step, ::step], [(0, 0), (1, 1)])
        edges = (np.argwhere(np.diff(coarse)) * step).reshape(-1, 4).tolist()
        path = "".join(f"M{left} {top}H{right}v{step}H{left}z" for top, left, _top, right in edges)
    return {"path": path, "label": CLASSES[shape["label"]], "is_mask": bool(shape["mask"])}
