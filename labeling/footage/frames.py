"""Correcting whose frame it is, and where and when it was taken."""

from datetime import datetime
from types import EllipsisType
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.index import index_renamed
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.herd.locks import current, share_farm_lock
from labeling.herd.models import Camera, Pig
from labeling.history.models import HistoryEntry
from labeling.history.services import apply_changes
from labeling.times import check_year
from labeling.video.cameras import settings_of
from labeling.vocabulary import Task


class FrameRemovedError(RefusedError):
    pass


def lock_frame(frame: Frame) -> Frame:
    """The frame as it is now, held until the transaction ends. The herd cannot change meanwhile."""
    share_farm_lock(frame.farm_id)
    try:
        return Frame.objects.select_for_update(no_key=True).get(pk=frame.pk)
    except Frame.DoesNotExist:
        raise FrameRemovedError(_("This frame has been removed.")) from None


def check_subject(task: str, pig: Pig | None, taken_at: datetime | None) -> None:
    if pig and task != Task.EYES:
        raise RefusedError(_("A pen's frame shows many pigs. Name each on its mask instead."), "pig")
    check_year(taken_at, "taken_at")
    if taken_at and taken_at > timezone.now():
        raise RefusedError(_("That time is in the future."), "taken_at")


@transaction.atomic
def correct_frame(
    member: Member,
    frame: Frame,
    *,
    pig: Pig | EllipsisType | None = ...,
    camera: Camera | EllipsisType | None = ...,
    taken_at: datetime | EllipsisType | None = ...,
) -> Frame:
    """Change what is given; None means that it is not known."""
    member.require(Action.LABEL, frame)
    frame = lock_frame(frame)
    values: dict[str, Any] = {}
    if pig is not ...:
        member.require(Action.LABEL, pig)
        check_subject(frame.task, pig, None)
        values["pig"] = pig and current(pig)
    if camera is not ... and camera != frame.camera:
        member.require(Action.LABEL, camera)
        values |= {"camera": camera, "pen": camera and camera.pen}
        values |= settings_of(member.farm, camera).details_of(frame)
    if taken_at is not ... and taken_at != frame.taken_at:
        check_subject(frame.task, None, taken_at)
        values |= {"taken_at": taken_at, "time_origin": Frame.TimeOrigin.USER if taken_at else ""}
    change_details(member, frame, **values)
    return frame


def change_details(member: Member, frame: Frame, **values: Any) -> None:
    change_many(member, [(frame, values)])


def change_many(member: Member, corrections: list[tuple[Frame, dict[str, Any]]]) -> None:
    """The caller has checked permission, and holds the frames' locks."""
    changed = {frame: changes for frame, values in corrections if (changes := _apply(frame, values))}
    if not changed:
        return
    Frame.objects.bulk_update(changed, {name for changes in changed.values() for name in changes})
    index_renamed(list(changed))
    entry = {"farm": member.farm, "actor": member.user, "action": "frame.corrected", "subject_type": "frame"}
    HistoryEntry.objects.bulk_create(
        HistoryEntry(**entry, subject_id=frame.pk, details=changes) for frame, changes in changed.items()
    )
    events.publish(member.farm_id, "frames")


def _apply(frame: Frame, values: dict[str, Any]) -> dict[str, list[Any]]:
    if "pig" in values and (values["pig"] or frame.pig_id):
        # Taking away a name that a person gave leaves it to the stall; taking away the stall's rules it out.
        ruled_out = frame.pig_from_stall and not values["pig"]
        values = values | {"pig_from_stall": False, "pig_ruled_out": ruled_out}
    changes = apply_changes(frame, **values)
    # They decide which hormones stand behind the label that the reviewer accepted.
    if frame.state == Frame.State.ACCEPTED and changes.keys() & {"pig", "taken_at"}:
        changes |= apply_changes(frame, state=Frame.State.LABELLED, review=None)
    return changes
