"""Click-to-mask. Workers embed frames; the click itself is answered in the process that receives it."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from inference.masks import Rle
from inference.segmentation.outline import outline
from inference.segmentation.prompts import check_prompt
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.jobs.models import Job
from labeling.jobs.scheduler import has_no_worker
from labeling.jobs.services import requeue
from labeling.segmentation import cache
from labeling.segmentation.wishes import MAX_FRAMES, add_job, changing_wishes, job_of
from labeling.vocabulary import shape_of

TRY_AGAIN_AFTER = timedelta(seconds=10)


class State(models.TextChoices):
    READY = "ready"
    PREPARING = "preparing"
    UNAVAILABLE = "unavailable"


class Readiness(NamedTuple):
    state: State
    detail: str = ""


class Segment(NamedTuple):
    mask: Rle
    score: float


def prepare_frames(farm: Farm, frame_ids: Sequence[int]) -> None:
    """Have frames embedded before anyone clicks on them, on a farm that uses click-to-mask."""
    job = job_of(farm)
    if not job or job.state in Job.STOPPED:
        return
    frames = (
        farm.frame_set.filter(state__in=Frame.TO_LABEL)
        .only("farm", "sha256", "clock_mask")
        .in_bulk(frame_ids)
    )
    if missing := [pk for pk in frame_ids if pk in frames and not cache.keep_embedding(frames[pk])]:
        with changing_wishes(job) as wishes:
            wishes.ahead = [*wishes.ahead, *(pk for pk in missing if pk not in wishes.ahead)][-MAX_FRAMES:]
            requeue(job, attempts=0, state=Job.State.DONE)


def ask_for_frame(member: Member, frame: Frame) -> Readiness:
    """Whether clicks on a frame can be answered. If not, it is the next to be embedded."""
    _check_use(member, frame)
    return Readiness(State.READY) if cache.load(frame) else _await(member, frame)


def segment_frame(
    member: Member,
    frame: Frame,
    *,
    points: Sequence[Sequence[float]] = (),
    box: Sequence[float] | None = None,
    mask: Rle | None = None,
) -> Segment | Readiness:
    """The mask that the clicks and box point at, or why there is none yet. Nothing is saved."""
    _check_use(member, frame)
    prompt = check_prompt(points, box, mask, width=frame.width, height=frame.height)
    if loaded := cache.load(frame):
        return Segment(*outline(*loaded, prompt))
    return _await(member, frame)


def _check_use(member: Member, frame: Frame) -> None:
    member.require(Action.LABEL, frame)
    if shape_of(frame.task) != "mask":
        raise RefusedError(_("This frame is labelled with boxes, not masks."))


def _await(member: Member, frame: Frame) -> Readiness:
    job = job_of(member.farm) or add_job(member.farm)
    with changing_wishes(job) as wishes:
        just_ended = job.finished_at and timezone.now() - job.finished_at < TRY_AGAIN_AFTER
        if job.state == Job.State.FAILED and just_ended:
            return Readiness(State.UNAVAILABLE, job.error)
        if frame.pk in wishes.unreadable:
            wishes.drop(frame.pk)
            return Readiness(State.UNAVAILABLE, _("This frame's picture is damaged or missing."))
        wishes.awaited.insert(0, frame.pk)
        is_starting = not job.is_active and requeue(job, attempts=0)
    if is_starting:  # their next frames may have been handed out before click-to-mask was in use
        held = member.farm.frame_set.filter(task=frame.task, state__in=Frame.TO_LABEL, held_by=member.user)
        upcoming = held.filter(held_until__gt=timezone.now()).order_by("pk").values_list("pk", flat=True)
        prepare_frames(member.farm, list(upcoming[:MAX_FRAMES]))
    if has_no_worker(job):
        return Readiness(State.PREPARING, _("Waiting for a worker on the “embed” queue; none is running."))
    if not cache.has_decoder():
        return Readiness(State.PREPARING, _("Fetching and setting up the model. This is needed only once."))
    return Readiness(State.PREPARING, _("Getting this frame ready."))
