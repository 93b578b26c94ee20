"""Correcting whose frame it is and when it was taken."""

from datetime import datetime
from types import EllipsisType

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.index import index_frames
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.history.services import apply_changes, record
from labeling.times import check_year
from labeling.vocabulary import Task


def lock_frame(frame: Frame) -> Frame:
    """The frame as it is now, held until the transaction ends."""
    return Frame.objects.select_for_update(no_key=True).get(pk=frame.pk)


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
    taken_at: datetime | EllipsisType | None = ...,
) -> Frame:
    """Change what is given; None means that it is not known."""
    member.require(Action.LABEL, frame)
    frame = lock_frame(frame)
    changes: dict[str, list[object]] = {}
    if pig is not ...:
        member.require(Action.LABEL, pig)
        check_subject(frame.task, pig, None)
        changes |= apply_changes(frame, pig=pig)
    if taken_at is not ... and taken_at != frame.taken_at:
        check_subject(frame.task, None, taken_at)
        changes |= apply_changes(
            frame, taken_at=taken_at, time_origin=Frame.TimeOrigin.USER if taken_at else ""
        )
    if changes:
        frame.save(update_fields=changes)
        index_frames([frame])
        record(member, "frame.corrected", frame, **changes)
        events.publish(frame.farm_id, "frames")
    return frame
