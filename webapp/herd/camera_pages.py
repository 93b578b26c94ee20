"""Which stalls a camera shows, and drawing their regions on its picture."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.models import LabelledObject
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.herd import places
from labeling.herd.models import Camera, CameraView
from labeling.herd.periods import Span, this_minute
from labeling.herd.stalls import regions_on
from labeling.herd.stays import in_order
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.times import EARLIEST_YEAR
from labeling.vocabulary import Task
from webapp.access import farm_button, farm_page
from webapp.converters import MAX_ID
from webapp.forms import Form, posted, refusals_shown_on, typed_input
from webapp.herd.editing import address
from webapp.herd.fields import WhenField
from webapp.herd.forms import HerdForm, PenField
from webapp.herd.serializers import RegionSerializer

OFFERED_FRAMES = 6
SHOWS = {
    "stall": _("One stall"),
    "regions": _("Several stalls"),
    "pen": _("A pen with one pig"),
    "none": _("No stall"),
}


class ViewForm(HerdForm, Form):
    shows = forms.ChoiceField(label=_("The picture shows"), choices=SHOWS, widget=forms.RadioSelect)
    pen = PenField(required=False, empty_label=None)
    stall = forms.CharField(label=_("Stall"), max_length=20, required=False)
    since = WhenField(
        label=_("Since"), required=False, help_text=_("Leave it empty if it has always shown this.")
    )
    regions = forms.JSONField(required=False, widget=forms.HiddenInput)
    frame = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID, widget=forms.HiddenInput)

    def view(self, frames: QuerySet[Frame]) -> dict[str, Any]:
        """Only what belongs to the chosen kind of picture."""
        sent, shows = self.cleaned_data, self.cleaned_data["shows"]
        view = {"since": sent["since"], "pen": None if shows == "none" else sent["pen"]}
        if shows != "none" and not sent["pen"]:
            raise RefusedError(str(_("Add its pen first, under Pens and cameras.")), "pen")
        if shows == "stall":
            if not sent["stall"]:
                raise RefusedError(str(_("Name the stall.")), "stall")
            view["stall"] = sent["stall"]
        if shows == "regions":
            regions = RegionSerializer(data=sent["regions"], many=True, allow_empty=False)
            if not regions.is_valid():
                raise RefusedError(str(_("Draw a region for each stall, and give it the stall's name.")))
            view |= {"regions": regions.validated_data, "frame": frames.filter(pk=sent["frame"] or 0).first()}
        return view


class PictureForm(Form):
    day = forms.DateField(label=_("Frames up to"), required=False, widget=typed_input("date"))
    frame = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)


@farm_page(Action.VIEW)
def camera(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera, farm=member.farm, pk=pk)
    frames = camera.frame_set.filter(task=Task.EYES)
    named_eyes = LabelledObject.objects.filter(frame=OuterRef("pk"), pig__isnull=False)
    context = {
        "camera": camera,
        "views": in_order(camera.views.select_related("pen", "frame"))[::-1],
        "counts": frames.aggregate(all=Count("pk"), dated=Count("taken_at"), named=Count("pig"))
        | {"by_region": frames.filter(Exists(named_eyes), pig=None).count()},
        "is_naming": Job.objects.filter(farm=member.farm, kind=Kind.NAME_SOWS, state__in=Job.ACTIVE).exists(),
    }
    return render(request, "herd/camera.html", context)


@farm_page(Action.EDIT_HERD)
def add_view(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera, farm=member.farm, pk=pk)
    latest = max(camera.views.all(), key=lambda view: view.span, default=None)
    save = partial(places.set_view, member, camera)
    return _view_page(request, camera, latest, save, since=latest and this_minute())


@farm_page(Action.EDIT_HERD)
def edit_view(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    view = get_object_or_404(CameraView, farm=member.farm, pk=pk)
    save = partial(places.correct_view, member, view)
    return _view_page(
        request, view.camera, view, save, since=view.start.when(member.farm.zone), correcting=view
    )


@farm_button(Action.EDIT_HERD)
def delete_view(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    view = get_object_or_404(CameraView, farm=member.farm, pk=pk)
    places.delete_view(member, view)
    return redirect("camera", member.farm_id, view.camera_id)


def _view_page(
    request: HttpRequest,
    camera: Camera,
    like: CameraView | None,
    save: Callable[..., Any],
    *,
    since: Any,
    correcting: CameraView | None = None,
) -> HttpResponse:
    frames, picture = camera.frame_set.all(), PictureForm(request.GET)
    picture.is_valid()
    offered = _latest(frames, picture.cleaned_data.get("day"), camera)
    wanted = picture.cleaned_data.get("frame") or (correcting and correcting.frame_id)
    frame = frames.filter(pk=wanted or 0).first() or next(iter(offered), None)
    initial = {"shows": "regions" if request.GET else "stall", "pen": camera.pen_id, "since": since}
    if like:
        shows = "regions" if like.regions or request.GET else "stall" if like.stall else "pen"
        initial |= {"shows": shows, "pen": like.pen_id, "stall": like.stall}
    drawn = regions_on(like, frame) if like and frame else []
    initial |= {
        "frame": frame and frame.pk,
        "regions": [{"stall": stall, "box": box} for stall, box in drawn],
    }
    form = ViewForm(camera.farm, posted(request), initial=initial)
    if correcting:
        form.fields["shows"].choices = list(SHOWS.items())[:-1]  # type: ignore[attr-defined]
    if form.is_valid():
        with refusals_shown_on(form):
            save(**form.view(frames))
            return redirect(address("camera", camera))
        frame = frames.filter(pk=form.cleaned_data.get("frame") or 0).first() or frame
    context = {"camera": camera, "form": form, "frame": frame, "offered": offered, "picture": picture}
    return render(request, "herd/view.html", {**context, "correcting": correcting})


def _latest(frames: QuerySet[Frame], day: Any, camera: Camera) -> list[Frame]:
    dated = frames.filter(taken_at__isnull=False).order_by("-taken_at")
    if day and EARLIEST_YEAR <= day.year <= this_minute().year:
        dated = dated.filter(taken_at__lt=Span.of(day, camera.farm.zone).end)
    return list(dated[:OFFERED_FRAMES]) or list(frames.order_by("-pk")[:OFFERED_FRAMES])
