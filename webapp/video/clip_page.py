from datetime import datetime, timedelta
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.video import clips
from labeling.video.alignment import unfinished_alignments
from labeling.video.cameras import settings_of
from labeling.video.models import CameraSettings, Clip, SetAsideFrame
from labeling.video.sampling import bring_back
from labeling.video.setup import save_camera_settings
from webapp.access import farm_button, farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.paging import page_of
from webapp.video.forms import SamplingForm, SubjectForm, TimeForm
from webapp.video.serializers import preview_of

FRAMES_SHOWN = 15


@farm_page(Action.UPLOAD)
def clip(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    clip = _clip(member, pk)
    settings = settings_of(member.farm, clip.camera_id)
    on_its_clock = _on_its_clock(clip, settings)
    subject_form = SubjectForm(clip, posted(request, "correct_subject"))
    time_form = TimeForm(
        posted(request, "correct_time"), initial={"time": on_its_clock and on_its_clock.isoformat()}
    )
    for form in (subject_form, time_form):
        if form.is_valid():
            with refusals_shown_on(form):
                changed = {name: form.cleaned_data[name] for name in form.changed_data}
                clips.correct_clip(member, clip, **(time_form.correction() if form is time_form else changed))
                messages.success(request, _("Saved. Its frames follow."))
                return redirect("clip", member.farm_id, pk)
    context = {
        "clip": clip,
        "settings": settings,
        "on_its_clock": on_its_clock,
        "subject_form": subject_form,
        "time_form": time_form,
        "first_frames": clip.frames.select_related("pig").order_by("clip_seconds")[:FRAMES_SHOWN],
        "page": page_of(request, clip.set_aside.order_by("seconds"), size=24),
        "preview": _preview(clip, settings) if clip.state == Clip.State.READY else None,
        "alignments": unfinished_alignments(member).filter(params__clip=pk),
        "may_take_back": clips.may_take_back(member, clip),
    }
    return render(request, "video/clip.html", context)


@farm_button(Action.UPLOAD)
def preview(request: HttpRequest, member: Member, pk: int) -> None:
    clips.start_preview(member, _clip(member, pk), start=60 * (_choices(request)["minute"] or 0))


@farm_button(Action.UPLOAD)
@transaction.atomic
def sample(request: HttpRequest, member: Member, pk: int) -> None:
    clip, chosen = _clip(member, pk), _choices(request)
    if chosen["remember"] and clip.camera and chosen["threshold"] is not None:
        save_camera_settings(member, clip.camera, threshold=chosen["threshold"])
    clips.start_sampling(member, clip, threshold=chosen["threshold"])


@farm_button(Action.UPLOAD)
def take_back(request: HttpRequest, member: Member, pk: int) -> None:
    _take_back(request, member, _clip(member, pk), discard=False)


@farm_button(Action.UPLOAD)
def discard(request: HttpRequest, member: Member, pk: int) -> None:
    _take_back(request, member, _clip(member, pk), discard=True)


@farm_button(Action.UPLOAD)
def bring_frame_back(request: HttpRequest, member: Member, pk: int) -> None:
    bring_back(member, get_object_or_404(SetAsideFrame, farm=member.farm, pk=pk))


def _clip(member: Member, pk: int) -> Clip:
    rows = Clip.objects.select_related("farm", "camera", "pig", "job", "preview_job", "created_by")
    return get_object_or_404(clips.with_frame_counts(rows), farm=member.farm, pk=pk)


def _choices(request: HttpRequest) -> dict[str, Any]:
    if not (form := SamplingForm(request.POST)).is_valid():
        raise RefusedError(_("Enter a number."))
    return form.cleaned_data


def _take_back(request: HttpRequest, member: Member, clip: Clip, *, discard: bool) -> None:
    counts = {"removed": clips.take_back_clip(member, clip, discard=discard), "kept": clip.frames.count()}
    if any(counts.values()):
        message = _("Frames removed: %(removed)d. Kept, as they are in use: %(kept)d.")
        messages.success(request, message % counts)


def _on_its_clock(clip: Clip, settings: CameraSettings) -> datetime | None:
    """What a burnt-in clock should show in its first picture."""
    if clip.clock_reading:
        reading = datetime.fromisoformat(clip.clock_reading)
    elif clip.started_at:
        reading = clip.started_at + timedelta(seconds=settings.clock_ahead)
    else:
        return None
    return (reading.astimezone(settings.zone) if reading.tzinfo else reading).replace(
        tzinfo=None, microsecond=0
    )


def _preview(clip: Clip, settings: CameraSettings) -> dict[str, Any] | None:
    if not (preview := preview_of(clip))["samples"]:
        return None
    return preview | {
        "position": preview["thresholds"].index(settings.threshold),
        "kept": sum(settings.threshold in sample["kept_by"] for sample in preview["samples"]),
    }
