"""Bringing frames in line with their video and camera, after either was corrected."""

from functools import cache, partial
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.footage.frames import change_many
from labeling.footage.models import Frame
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.jobs.runner import Run
from labeling.jobs.services import enqueue
from labeling.video.cameras import settings_of
from labeling.video.models import Clip

BATCH_SIZE = 500
_SET_BY_HAND = (Frame.TimeOrigin.USER, Frame.TimeOrigin.TABLE)


def start_alignment(member: Member, **params: Any) -> None:
    """One batch is done in the caller's transaction, which has locked the farm. More are left to a job.

    `params` name a `clip` or a `camera`. With `times`, the frames are timed again. `had` gives the clip's
    former camera or pig: frames that still have it take the new one.
    """
    frames = _frames(member, params)
    if frames.count() > BATCH_SIZE:
        enqueue(member.farm, Kind.ALIGN_FRAMES, by=member.user, **params)
    else:
        _align(member, frames, params)


def align_frames(run: Run) -> None:
    job = run.job
    member = Member(farm=job.farm, user_id=job.created_by_id)
    frames = _frames(member, job.params)
    ids = list(frames.values_list("pk", flat=True))
    for done in range(0, len(ids), BATCH_SIZE):
        run.count(_("Correcting frames"), done, len(ids))
        with run.writing():
            job.farm.lock()
            _align(member, frames.filter(pk__in=ids[done : done + BATCH_SIZE]), job.params)
    with run.finishing():
        pass


def unfinished_alignments(member: Member) -> QuerySet[Job]:
    return Job.objects.filter(farm=member.farm, kind=Kind.ALIGN_FRAMES).exclude(state=Job.State.DONE)


def _frames(member: Member, params: dict[str, Any]) -> QuerySet[Frame]:
    if "clip" in params:
        chosen = Q(clip=params["clip"])
    else:
        chosen = Q(camera=params["camera"]) | Q(clip__in=Clip.objects.filter(camera=params["camera"]))
    return Frame.objects.filter(chosen, farm=member.farm).order_by("pk")


def _align(member: Member, batch: QuerySet[Frame], params: dict[str, Any]) -> None:
    """It reads the clips and cameras as they are now, so it can be repeated, in any order."""
    frames = list(batch.select_for_update(no_key=True).prefetch_related("label"))
    clips = (
        Clip.objects.select_related("camera__pen", "pig")
        .defer("preview")
        .in_bulk({frame.clip_id for frame in frames})
    )
    settings_for = cache(partial(settings_of, member.farm))
    changes = []
    for frame in frames:
        clip = clips.get(frame.clip_id)
        values = _from_clip(frame, clip, params.get("had", {})) if clip else {}
        settings = settings_for(values.get("camera", frame.camera_id))
        values["clock_mask"] = settings.mask_in(frame)
        if params["times"] and frame.time_origin not in _SET_BY_HAND:
            values |= clip.time_at(frame.clip_seconds or 0) if clip else settings.time_of_photo(frame)
        changes.append((frame, values))
    change_many(member, changes)


def _from_clip(frame: Frame, clip: Clip, had: dict[str, int | None]) -> dict[str, Any]:
    """What someone has corrected on the frame itself stays."""
    values: dict[str, Any] = {}
    if "camera" in had and frame.camera_id == had["camera"]:
        values |= {"camera": clip.camera, "pen": clip.camera and clip.camera.pen}
    if "pig" in had and (None if frame.pig_from_stall else frame.pig_id) == had["pig"]:
        values["pig"] = clip.pig
    return values
