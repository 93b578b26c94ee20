"""What people do with a video that has arrived: preview it, take its frames, correct it, take it back."""

from dataclasses import asdict
from datetime import UTC, datetime
from types import EllipsisType
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from inference.video.clocks import if_set
from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import ConflictError, RefusedError
from labeling.footage.frames import check_subject
from labeling.footage.models import Frame
from labeling.footage.removal import remove_untouched
from labeling.herd.models import Camera, Pig
from labeling.history.services import apply_changes, record
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.jobs.services import end_job, enqueue
from labeling.storage import delete_folder
from labeling.video.alignment import start_alignment
from labeling.video.cameras import settings_of
from labeling.video.models import Clip
from labeling.video.setup import check_threshold

_NOT_SAMPLED = {
    **dict.fromkeys(["sampling", "reached", "broke_at", "sampled_at", "file_expires_at", "job"]),
    **dict.fromkeys(["looked_at", "alike", "flawed", "duplicates"], 0),
}


def lock_clip(clip: Clip, *states: str) -> Clip:
    """The clip as it is now, held until the transaction ends. It must be in one of the states, if any."""
    clip = Clip.objects.select_for_update(no_key=True).get(pk=clip.pk)
    if states and clip.state not in states:
        raise ConflictError(_("That step does not fit this video now (%s).") % clip.get_state_display())
    return clip


def with_frame_counts(clips: QuerySet[Clip]) -> QuerySet[Clip]:
    frames = Frame.objects.filter(clip=OuterRef("pk")).values(count=Func("pk", function="COUNT"))
    return clips.annotate(kept=Subquery(frames, output_field=IntegerField()))


@transaction.atomic
def start_preview(member: Member, clip: Clip, *, start: float = 0) -> Clip:
    """Find what each threshold would keep of a stretch of it, which begins `start` seconds in."""
    member.require(Action.UPLOAD, clip)
    _cancel(clip.preview_job)
    clip = _with_its_file(lock_clip(clip, *Clip.OPENED))
    if start < 0 or (start and clip.seconds and start >= clip.seconds):
        raise RefusedError(_("The video is not that long."), "start")
    clip.preview_job = enqueue(
        clip.farm, Kind.PREVIEW_CLIP, by=member.user, task=clip.task, clip=clip.pk, start=start
    )
    clip.save(update_fields=["preview_job"])
    return clip


@transaction.atomic
def start_sampling(member: Member, clip: Clip, *, threshold: float | None = None) -> Clip:
    """Take its frames, with its camera's settings unless a threshold is given."""
    member.require(Action.UPLOAD, clip)
    if threshold is not None:
        check_threshold(threshold)
    clip = lock_clip(clip, Clip.State.READY)
    queue_sampling(member, clip, threshold)
    return clip


def queue_sampling(member: Member, clip: Clip, threshold: float | None = None) -> None:
    """The caller has checked permission, and holds the clip's lock."""
    sampling = settings_of(clip.farm, clip.camera_id).sampling_for(clip, threshold)
    clip.state, clip.sampling = Clip.State.SAMPLING, asdict(sampling)
    clip.job = enqueue(clip.farm, Kind.SAMPLE_CLIP, by=member.user, task=clip.task, clip=clip.pk)
    clip.save()
    record(member, "clip.sampled", clip, **clip.sampling)


@transaction.atomic
def correct_clip(
    member: Member,
    clip: Clip,
    *,
    camera: Camera | EllipsisType | None = ...,
    pig: Pig | EllipsisType | None = ...,
    started_at: datetime | EllipsisType | None = ...,
    clock_reading: datetime | EllipsisType = ...,
) -> Clip:
    """Change what is given, and its frames with it; None means that it is not known.

    Its start is given either as the true time, or as a reading of its camera's clock.
    """
    member.require(Action.UPLOAD, clip)
    member.farm.lock()
    clip = lock_clip(clip, *Clip.OPENED)
    values: dict[str, Any] = {}
    if camera is not ...:
        member.require(Action.UPLOAD, camera)
        values["camera"] = camera
    if pig is not ...:
        member.require(Action.UPLOAD, pig)
        check_subject(clip.task, pig, None)
        values["pig"] = pig
    settings = settings_of(member.farm, values.get("camera", clip.camera_id))
    if started_at is not ... and clock_reading is not ...:
        raise RefusedError(_("Give either the true time or the clock's reading, not both."))
    if started_at is not ...:
        check_subject(clip.task, None, started_at)
        values |= {"clock_reading": "", "started_at": started_at and started_at.astimezone(UTC)}
        values["time_origin"] = Frame.TimeOrigin.CLIP if started_at else ""
    elif clock_reading is not ...:
        if not if_set(clock_reading):
            raise RefusedError(_("That is the year of a clock that was never set."), "clock_reading")
        if not (instant := settings.instant_of(clock_reading.isoformat())):
            message = _("The clocks changed in that hour, so it could be either of two times.")
            raise RefusedError(message, "clock_reading")
        check_subject(clip.task, None, instant)
        values |= {"clock_reading": clock_reading.isoformat(), "started_at": instant}
        values["time_origin"] = Frame.TimeOrigin.CLIP
    elif clip.clock_reading and settings.camera_id != clip.camera_id:
        values["started_at"] = settings.instant_of(clip.clock_reading)
    if changes := apply_changes(clip, **values):
        clip.save()
        record(member, "clip.corrected", clip, **changes)
        had = {name: changes[name][0] for name in ("camera", "pig") if name in changes}
        times = bool(changes.keys() & {"started_at", "time_origin"})
        start_alignment(member, clip=clip.pk, had=had, times=times)
        events.publish(member.farm_id, "clips")
    return clip


def may_take_back(member: Member, clip: Clip) -> bool:
    return member.may[Action.UPLOAD] and (
        clip.created_by_id == member.user_id or member.may[Action.EDIT_HERD]
    )


def take_back_clip(member: Member, clip: Clip, *, discard: bool = False) -> int:
    """Remove its frames that nobody has worked on and no model has learnt from, and return how many.

    Its frames can then be taken again, unless it is discarded or its file is gone.
    """
    member.require(Action.UPLOAD, clip)
    if not may_take_back(member, clip):
        raise PermissionDenied(_("Only its uploader, a veterinarian or an admin can take a video back."))
    with transaction.atomic():
        # The jobs' rows first, in the order that their workers lock them.
        _cancel(clip.job)
        _cancel(clip.preview_job)
        current = lock_clip(clip, *([] if discard else Clip.OPENED))
        if current.job_id != clip.job_id:
            raise ConflictError(_("This video has moved on. Look at it again."))
        current.set_aside.all().delete()
        apply_changes(current, **_NOT_SAMPLED, state=Clip.State.READY, preview_job=None)
        if discard or not current.has_file:
            close_clip(current, Clip.State.DISCARDED)
        else:
            current.save()
            transaction.on_commit(lambda: delete_folder(clip.key("set-aside", clip.job_id or 0)))
        record(member, "clip.discarded" if discard else "clip.taken_back", current)
        events.publish(member.farm_id, "clips")
    return remove_untouched(member, clip.frames.all())


def close_clip(clip: Clip, state: str, **values: Any) -> None:
    """End a clip that will give no frames. The caller holds its lock."""
    apply_changes(clip, state=state, has_file=False, file_expires_at=None, preview=None, **values)
    clip.save()
    transaction.on_commit(lambda: delete_folder(clip.key()))


def _cancel(job: Job | None) -> None:
    if job:
        end_job(job, Job.State.CANCELLED)


def _with_its_file(clip: Clip) -> Clip:
    if not clip.has_file:
        raise RefusedError(_("This video's file is no longer kept."))
    return clip
