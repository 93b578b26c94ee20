"""Making, closing and deleting a batch."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.blind.choosing import Choice, choose_eyes, frames_being_read
from labeling.blind.models import BlindBatch, BlindItem, BlindReading
from labeling.errors import ConflictError, RefusedError
from labeling.footage.models import Frame
from labeling.history.services import record
from labeling.times import check_year

RUNS_BATCHES = Action.ENTER_RESULTS  # veterinarians and admins
LARGEST = 2000


def may_read_blind(member: Member) -> bool:
    return member.may[Action.LABEL] or member.may[Action.REVIEW]


def possible_readers(farm: Farm) -> list[Member]:
    members = Member.objects.filter(farm=farm).select_related("user").order_by("user__name")
    return [member for member in members if may_read_blind(member)]


def make_batch(
    member: Member, *, name: str, size: int, readers: Collection[Member], choice: Choice | None = None
) -> BlindBatch:
    """Of `size` eyes, or of as many as there are."""
    choice = choice or Choice()
    member.require(RUNS_BATCHES, choice.camera, choice.pen, *readers)
    check_year(choice.since, "since")
    check_year(choice.until, "until")
    if not 1 <= size <= LARGEST:
        raise RefusedError(_("A batch has from 1 to %d eyes.") % LARGEST, "size")
    if not readers or not all(map(may_read_blind, readers)):
        raise RefusedError(_("Choose at least one reader. Each must be able to label or review."), "readers")
    eyes, at_the_edge = choose_eyes(member.farm, choice, size)
    if at_the_edge and not eyes:
        raise RefusedError(
            _(
                "Every eye that fits lies at the top or bottom of its frame, which is blacked out in case "
                "a clock is there. Such eyes are drawn once their camera has a clock mask."
            )
        )
    with transaction.atomic():
        member.farm.lock()
        free = Frame.objects.filter(pk__in=[eye.frame_id for eye in eyes]).exclude(
            pk__in=frames_being_read(member.farm)
        )
        free_ids = set(free.values_list("pk", flat=True))
        if not (eyes := [eye for eye in eyes if eye.frame_id in free_ids and eye.pig_id]):
            raise RefusedError(
                _(
                    "No eye fits. It takes a labelled eye of a named sow, at a time for which her hormones "
                    "give a stage, that is in no open batch."
                )
            )
        described = {key: str(value) for key, value in vars(choice).items() if value}
        batch = BlindBatch.objects.create(
            farm=member.farm,
            name=name,
            size=len(eyes),
            choice=described | {"at_the_edge": at_the_edge},
            created_by=member.user,
        )
        batch.readers.set([reader.user_id for reader in readers])
        BlindItem.objects.bulk_create(
            BlindItem(
                batch=batch, frame_id=eye.frame_id, shape_id=eye.shape_id, box=eye.box, pig_id=eye.pig_id
            )
            for eye in eyes
        )
        record(member, "blind.made", batch)
        events.publish(member.farm_id, "blind")
    return batch


@transaction.atomic
def close_batch(member: Member, batch: BlindBatch) -> None:
    """For good: once its report can be seen, no reading of it is blind."""
    member.require(RUNS_BATCHES, batch)
    still_open = BlindBatch.objects.filter(pk=batch.pk, closed_at=None)
    if still_open.update(closed_at=timezone.now(), closed_by=member.user):
        record(member, "blind.closed", batch)
        events.publish(member.farm_id, "blind")


@transaction.atomic
def delete_batch(member: Member, batch: BlindBatch) -> None:
    member.require(RUNS_BATCHES, batch)
    locked = BlindBatch.objects.filter(pk=batch.pk)
    list(locked.select_for_update())
    if BlindReading.objects.filter(item__batch=batch).exists():
        raise ConflictError(_("This batch has readings, which are kept. Close it instead."))
    record(member, "blind.deleted", batch, name=batch.name)
    locked.delete()
    events.publish(member.farm_id, "blind")


def batches_of(farm: Farm) -> QuerySet[BlindBatch]:
    return BlindBatch.objects.filter(farm=farm).select_related("created_by").prefetch_related("readers")


def batches_left_to_read(member: Member) -> QuerySet[BlindBatch]:
    own = BlindReading.objects.filter(item=OuterRef("pk"), reader=member.user_id)
    unread = BlindItem.objects.filter(~Exists(own), batch=OuterRef("pk"))
    return BlindBatch.objects.filter(
        Exists(unread), farm=member.farm_id, closed_at=None, readers=member.user_id
    )


def progress_of(batches: Collection[BlindBatch]) -> dict[int, list[dict[str, object]]]:
    """How many eyes each reader has read, by batch. It is all that an open batch tells."""
    readings = BlindReading.objects.filter(item__batch__in=batches, late=False)
    counts = readings.values_list("item__batch", "reader").annotate(read=Count("item", distinct=True))
    read = {(batch, reader): count for batch, reader, count in counts}
    return {
        batch.pk: [
            {"user": reader.pk, "name": reader.name, "read": read.get((batch.pk, reader.pk), 0)}
            for reader in sorted(batch.readers.all(), key=lambda reader: reader.name)
        ]
        for batch in batches
    }
