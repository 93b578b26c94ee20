"""Handing out frames, so that two people are not given the same one."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.models import Frame

HOLD_FOR = timedelta(minutes=10)


def frames_to_label(member: Member, task: str) -> QuerySet[Frame]:
    return Frame.objects.filter(farm=member.farm, task=task, state__in=Frame.TO_LABEL)


@transaction.atomic
def take_frames_to_label(
    member: Member, task: str, *, count: int, exclude: Collection[int] = ()
) -> list[int]:
    """Frames that were sent back come first, then unfinished ones, then the oldest that wait."""
    member.require(Action.LABEL)
    taken: list[int] = []
    for state in (Frame.State.RETURNED, Frame.State.STARTED, Frame.State.WAITING):
        if len(taken) < count:
            frames = Frame.objects.filter(farm=member.farm, task=task, state=state)
            taken += hold_frames(member, frames, count=count - len(taken), exclude=exclude)
    return taken


def free_for(member: Member, frames: QuerySet[Frame]) -> QuerySet[Frame]:
    return frames.filter(Q(held_until=None) | Q(held_until__lt=timezone.now()) | Q(held_by=member.user))


def hold_frames(
    member: Member, frames: QuerySet[Frame], *, count: int, exclude: Collection[int]
) -> list[int]:
    free = free_for(member, frames).exclude(pk__in=exclude)
    locked = free.select_for_update(skip_locked=True, no_key=True, of=["self"])
    taken = list(locked.order_by("pk").values_list("pk", flat=True)[:count])
    until = timezone.now() + HOLD_FOR
    # A frame that was sent back is already held for longer.
    Frame.objects.filter(pk__in=taken).exclude(held_until__gt=until).update(
        held_by=member.user, held_until=until
    )
    return taken
