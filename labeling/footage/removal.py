"""Removing frames that were a mistake, such as an upload for the wrong task or with classes mixed up."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.models import CropVerdict, Revision
from labeling.blind.models import BlindItem
from labeling.footage.models import Frame
from labeling.history.services import record
from labeling.training.models import DatasetItem

BATCH_SIZE = 200


def remove_untouched(member: Member, frames: QuerySet[Frame]) -> int:
    member.require(Action.UPLOAD)
    if not member.may[Action.EDIT_HERD]:
        frames = frames.filter(Q(upload__created_by=member.user) | Q(clip__created_by=member.user))
    removed = 0
    while count := _remove_batch(member, frames.filter(farm=member.farm)):
        removed += count
    return removed


@transaction.atomic
def _remove_batch(member: Member, frames: QuerySet[Frame]) -> int:
    member.farm.lock()
    locking = untouched(member, frames).select_for_update(of=["self"])
    locked = list(locking.values_list("pk", flat=True)[:BATCH_SIZE])
    # Asked again, now that no save can be under way.
    batch = untouched(member, Frame.objects.filter(pk__in=locked))
    if names := list(batch.values_list("name", flat=True)):
        record(member, "frames.removed", member.farm, frames=names)
        batch.delete()
        events.publish(member.farm_id, "frames")
    return len(names)


def untouched(member: Member, frames: QuerySet[Frame]) -> QuerySet[Frame]:
    worked_on = Revision.objects.filter(
        Q(source=Revision.Source.EDITOR) | Q(based_on__isnull=False) | Q(reviews__isnull=False)
    )
    in_anothers_editor = Q(held_until__gt=timezone.now()) & ~Q(held_by=member.user)
    return frames.exclude(
        Exists(worked_on.filter(frame=OuterRef("pk")))
        | Exists(CropVerdict.objects.filter(predicted__frame=OuterRef("pk")))
        | Exists(BlindItem.objects.filter(frame=OuterRef("pk")))
        | Exists(DatasetItem.objects.filter(frame=OuterRef("pk")))
        | Q(flagged_by__isnull=False) & ~Q(flagged_by=member.user)
        | in_anothers_editor
    )
