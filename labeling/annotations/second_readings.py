"""Asking for a second opinion on a frame, and handing it to someone who has not labelled that frame."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.models import Revision, SecondReading
from labeling.footage.models import Frame
from labeling.history.services import record


@transaction.atomic
def ask_for_second_reading(member: Member, frame: Frame) -> bool:
    """Whether it is newly asked for. It is handed out once the frame has its first label."""
    member.require(Action.LABEL, frame)
    _reading, is_new = SecondReading.objects.get_or_create(farm=member.farm, frame=frame)
    if is_new:
        record(member, "frame.second_reading_asked", frame)
        events.publish(member.farm_id, "frames")
    return is_new


def readings_open_to(member: Member, frames: QuerySet[Frame]) -> QuerySet[SecondReading]:
    own = Revision.objects.filter(frame=OuterRef("frame"), author=member.user, source=Revision.Source.EDITOR)
    abandoned = Q(head=None, held_until__lt=timezone.now())
    return SecondReading.objects.filter(
        Exists(frames.filter(pk=OuterRef("frame"), state__in=Frame.FINISHED)),
        ~Exists(own.filter(second_reading=False)),
        Q(reader=None) | Q(reader=member.user) | abandoned,
        farm=member.farm,
        finished=False,
    )


def take_readings(member: Member, frames: QuerySet[Frame], count: int, *, until: datetime) -> list[int]:
    locked = readings_open_to(member, frames).select_for_update(skip_locked=True, no_key=True, of=["self"])
    taken = list(locked.order_by("frame").values_list("frame", flat=True)[:count])
    SecondReading.objects.filter(frame__in=taken).update(reader=member.user, held_until=until)
    return taken


def blind_reading(member: Member, frame: Frame) -> SecondReading | None:
    """The second reading that the member is in the middle of, and so may not see the first."""
    reading = getattr(frame, "second_reading", None)
    return reading if reading and reading.reader_id == member.user_id and not reading.finished else None


def revisions_seen_by(member: Member, frame: Frame) -> QuerySet[Revision]:
    revisions = frame.revisions.select_related("author", "based_on")
    return revisions.filter(second_reading=True) if blind_reading(member, frame) else revisions
