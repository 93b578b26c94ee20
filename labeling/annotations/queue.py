"""Handing out frames, so that two people are not given the same one."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.models import Presence
from labeling.annotations.second_readings import begin_readings, frames_to_read_again, readings_under_way
from labeling.footage.models import Frame

HOLD_FOR = timedelta(minutes=10)
PRESENT_FOR = timedelta(seconds=45)

# What a person has narrowed their queue to, if anything.
Among = QuerySet[Frame] | None


def frames_of_task(member: Member, task: str, among: Among = None) -> QuerySet[Frame]:
    """A flagged frame is in nobody's queue."""
    frames = Frame.objects.all() if among is None else among
    return frames.filter(farm=member.farm, task=task, flagged_by=None)


def count_frames_to_label(member: Member, task: str, among: Among = None) -> int:
    frames = frames_of_task(member, task, among)
    return frames.filter(state__in=Frame.TO_LABEL).count() + frames_to_read_again(member, frames).count()


@transaction.atomic
def take_frames_to_label(
    member: Member, task: str, *, count: int, exclude: Collection[int] = (), among: Among = None
) -> list[int]:
    """Frames that were sent back come first, then unfinished ones, second readings, and the oldest."""
    member.require(Action.LABEL)
    frames = frames_of_task(member, task, among).exclude(pk__in=exclude)
    taken: list[int] = []
    for state in (Frame.State.RETURNED, Frame.State.STARTED):
        if len(taken) < count:
            taken += hold_frames(member, frames.filter(state=state), count - len(taken))
    if len(taken) < count:
        again = hold_frames(member, frames_to_read_again(member, frames), count - len(taken))
        begin_readings(member, again, until=timezone.now() + HOLD_FOR)
        taken += again
    if len(taken) < count:
        taken += hold_frames(member, frames.filter(state=Frame.State.WAITING), count - len(taken))
    return taken


@transaction.atomic
def take_frames_to_revisit(member: Member, frames: QuerySet[Frame], *, count: int) -> list[int]:
    """For going through frames that no queue would offer, such as finished or flagged ones."""
    member.require(Action.LABEL)
    return hold_frames(member, frames.filter(farm=member.farm), count)


def free_for(member: Member, frames: QuerySet[Frame]) -> QuerySet[Frame]:
    return frames.filter(Q(held_until=None) | Q(held_until__lt=timezone.now()) | Q(held_by=member.user))


def hold_frames(member: Member, frames: QuerySet[Frame], count: int) -> list[int]:
    locked = free_for(member, frames).select_for_update(skip_locked=True, no_key=True, of=["self"])
    taken = list(locked.order_by("pk").values_list("pk", flat=True)[:count])
    until = timezone.now() + HOLD_FOR
    # A frame that was sent back is already held for longer.
    extended = Frame.objects.filter(pk__in=taken).exclude(held_until__gt=until)
    extended.update(held_by=member.user, held_until=until)
    return taken


@transaction.atomic
def note_presence(member: Member, frame: Frame) -> list[str]:
    """Say that the member has the frame open, keep it out of others' queues, and return who else has."""
    member.require(Action.VIEW, frame)
    now = timezone.now()
    if member.may[Action.LABEL]:
        _renew_holds(member, frame)
    Presence.objects.bulk_create(
        [Presence(member=member, frame=frame, seen_at=now)],
        update_conflicts=True,
        unique_fields=["member"],
        update_fields=["frame", "seen_at"],
    )
    others = Presence.objects.filter(frame=frame, seen_at__gt=now - PRESENT_FOR).exclude(member=member)
    return sorted(others.values_list("member__user__name", flat=True))


def _renew_holds(member: Member, frame: Frame) -> None:
    """Also on the frames that the editor has loaded ahead: one crowded pen can outlast a hold."""
    now = timezone.now()
    until = now + HOLD_FOR
    running_out = Q(held_until__range=(now, until))
    frames = Frame.objects.filter(farm=member.farm, state__in=Frame.TO_LABEL).exclude(held_until__gt=until)
    own = free_for(member, frames).filter(Q(pk=frame.pk) | Q(running_out, held_by=member.user))
    Frame.objects.filter(pk__in=own.select_for_update(skip_locked=True, no_key=True)).update(
        held_by=member.user, held_until=until
    )
    readings_under_way().filter(running_out, farm=member.farm, reader=member.user).update(held_until=until)
