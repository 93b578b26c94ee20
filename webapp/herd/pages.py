from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.herd.models import Camera, Pen, Pig
from labeling.herd.pigs import find_pigs, save_pig
from labeling.herd.places import save_camera, save_pen
from webapp.access import farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.herd.forms import CameraForm, HerdForm, PenForm, PigForm
from webapp.paging import page_of

SUGGESTIONS = 12


@farm_page(Action.VIEW)
def pigs(request: HttpRequest, member: Member) -> HttpResponse:
    form = PigForm(member.farm, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            pig = save_pig(member, **form.cleaned_data)
            messages.success(request, _("%s has been added.") % pig.name)
            return redirect("pigs", member.farm_id)
    search = request.GET.get("search", "")
    page = page_of(request, find_pigs(member.farm, search))
    return render(request, "herd/pigs.html", {"form": form, "page": page, "search": search})


@farm_page(Action.VIEW)
def pig_options(request: HttpRequest, member: Member) -> HttpResponse:
    found = find_pigs(member.farm, request.GET.get("pig", "")).prefetch_related(None)[:SUGGESTIONS]
    return render(request, "herd/pig_options.html", {"pigs": found})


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
    context = {
        "pen_form": pen_form,
        "camera_form": camera_form,
        "pens": Pen.objects.filter(farm=member.farm).annotate(pigs=pigs_in_it).order_by("name"),
        "cameras": Camera.objects.filter(farm=member.farm).select_related("pen"),
    }
    return render(request, "herd/places.html", context)


@farm_page(Action.EDIT_HERD)
def edit_pig(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pig = get_object_or_404(Pig, farm=member.farm, pk=pk)
    return _edit(request, member, pig, PigForm, save_pig, reverse("pig", args=[member.farm_id, pk]))


@farm_page(Action.EDIT_HERD)
def edit_pen(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pen = get_object_or_404(Pen, farm=member.farm, pk=pk)
    return _edit(request, member, pen, PenForm, save_pen, reverse("places", args=[member.farm_id]))


@farm_page(Action.EDIT_HERD)
def edit_camera(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera, farm=member.farm, pk=pk)
    return _edit(request, member, camera, CameraForm, save_camera, reverse("places", args=[member.farm_id]))


def _edit(
    request: HttpRequest, member: Member, row: Any, kind: type[HerdForm], save: Callable[..., Any], back: str
) -> HttpResponse:
    form = kind(member.farm, posted(request), initial={name: getattr(row, name) for name in kind.base_fields})
    if form.is_valid():
        with refusals_shown_on(form):
            save(member, row, **form.cleaned_data)
            return redirect(back)
    return render(request, "herd/edit.html", {"form": form, "name": row.name, "back": back})
