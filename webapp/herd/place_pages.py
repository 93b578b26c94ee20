"""Pens and who is in them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Count, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import ngettext

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.herd.models import Camera, CameraView, Pen, Pig
from labeling.herd.moves import Move, move_pigs
from labeling.herd.periods import When, this_minute
from labeling.herd.places import save_camera, save_pen, standing_in
from labeling.herd.wearers import Wearers
from webapp.access import farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.herd.editing import address, form_page
from webapp.herd.forms import CameraForm, HerdForm, MoveInForm, PenForm
from webapp.paging import page_of


@farm_page(Action.VIEW)
def places(request: HttpRequest, member: Member) -> HttpResponse:
    pen_form = PenForm(member.farm, posted(request, "add_pen"), prefix="pen")
    camera_form = CameraForm(member.farm, posted(request, "add_camera"), prefix="camera")
    forms: dict[HerdForm, Callable[..., Any]] = {pen_form: save_pen, camera_form: save_camera}
    for form, save in forms.items():
        if form.is_valid():
            with refusals_shown_on(form):
                save(member, **form.cleaned_data)
                return redirect("places", member.farm_id)
    pigs_in_it = Count("placements", filter=Q(placements__until=None))
    present_views = Prefetch("views", CameraView.objects.filter(until=None))
    context = {
        "pen_form": pen_form,
        "camera_form": camera_form,
        "pens": Pen.objects.filter(farm=member.farm).annotate(pigs=pigs_in_it).order_by("name"),
        "cameras": Camera.objects.filter(farm=member.farm)
        .select_related("pen")
        .prefetch_related(present_views),
    }
    return render(request, "herd/places.html", context)


@farm_page(Action.VIEW)
def pen(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pen = get_object_or_404(Pen, farm=member.farm, pk=pk)
    form = MoveInForm(posted(request), initial={"at": this_minute()})
    if form.is_valid():
        with refusals_shown_on(form):
            moves = _moves_into(pen, form.cleaned_data["pigs"], form.cleaned_data["at"])
            move_pigs(member, moves, at=form.cleaned_data["at"])
            moved = ngettext("%d pig has been moved.", "%d pigs have been moved.", len(moves))
            messages.success(request, moved % len(moves))
            return redirect("pen", member.farm_id, pk)
    present = standing_in(pen)
    shared = (
        present.exclude(stall="").order_by().values("stall").annotate(pigs=Count("pk")).filter(pigs__gt=1)
    )
    context = {"pen": pen, "form": form, "page": page_of(request, present, 100)}
    return render(
        request, "herd/pen.html", {**context, "shared": set(shared.values_list("stall", flat=True))}
    )


@farm_page(Action.EDIT_HERD)
def edit_pen(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pen = get_object_or_404(Pen, farm=member.farm, pk=pk)
    form = PenForm(member.farm, posted(request), initial={"name": pen.name})
    back = reverse("places", args=[member.farm_id])
    return form_page(request, form, partial(save_pen, member, pen), title=pen.name, back=back)


@farm_page(Action.EDIT_HERD)
def edit_camera(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera, farm=member.farm, pk=pk)
    form = CameraForm(member.farm, posted(request), initial={"name": camera.name, "pen": camera.pen_id})
    save = partial(save_camera, member, camera)
    return form_page(request, form, save, title=camera.name, back=address("camera", camera))


def _moves_into(pen: Pen, text: str, at: When) -> list[Move]:
    wearers = Wearers(pen.farm)
    lines = [re.split(r"[\t,;\uff0c]", line, maxsplit=1) for line in text.splitlines() if line.strip()]
    stalls = [(wearers.pig_id(tag, at), "".join(stall)) for tag, *stall in lines]
    pigs = Pig.objects.in_bulk([pig_id for pig_id, _stall in stalls])
    return [Move(pigs[pig_id], pen, stall) for pig_id, stall in stalls]
