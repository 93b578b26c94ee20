"""Setting a frame aside with a question."""

from django.db import transaction

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.models import Frame
from labeling.history.services import record


@transaction.atomic
def flag_frame(member: Member, frame: Frame, *, comment: str) -> None:
    _require(member, frame)
    Frame.objects.filter(pk=frame.pk).update(
        flagged_by=member.user, flag=comment, held_by=None, held_until=None
    )
    record(member, "frame.flagged", frame, comment=comment)
    events.publish(frame.farm_id, "frames")


@transaction.atomic
def clear_flag(member: Member, frame: Frame) -> bool:
    _require(member, frame)
    cleared = Frame.objects.filter(pk=frame.pk).exclude(flagged_by=None).update(flagged_by=None, flag="")
    if cleared:
        record(member, "frame.unflagged", frame)
        events.publish(frame.farm_id, "frames")
    return bool(cleared)


def _require(member: Member, frame: Frame) -> None:
    member.require(Action.REVIEW if member.may[Action.REVIEW] else Action.LABEL, frame)
