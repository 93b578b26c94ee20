"""What a reader is given, and what they answer."""

from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.blind.batches import may_read_blind
from labeling.blind.models import BlindBatch, BlindItem, BlindReading
from labeling.errors import ConflictError, RefusedError
from labeling.vocabulary import Task, classes_of


@dataclass(frozen=True)
class Answer:
    id: UUID
    eye: UUID
    stage: str
    seconds: float = 0


def require_reader(member: Member, batch: BlindBatch) -> None:
    member.require(Action.VIEW, batch)
    if not may_read_blind(member) or member.user not in batch.readers.all():
        raise PermissionDenied(_("You are not one of this batch's readers."))


def eyes_for(member: Member, batch: BlindBatch) -> dict[UUID, str | None]:
    """Each eye's key with the reader's own answer, in an order that is theirs alone and never changes."""
    require_reader(member, batch)
    own = BlindReading.objects.filter(item__batch=batch, reader=member.user, late=False).order_by("pk")
    answers = dict(own.values_list("item__key", "stage"))
    keys = batch.items.values_list("key", flat=True)
    shuffled = sorted(keys, key=lambda key: sha256(f"{key}{member.user_id}".encode()).digest())
    return {key: answers.get(key) for key in shuffled}


def item_for(member: Member, batch: BlindBatch, key: UUID) -> BlindItem:
    require_reader(member, batch)
    if item := batch.items.select_related("frame").filter(key=key).first():
        return item
    raise RefusedError(_("This batch has no such eye."), "eye")


@transaction.atomic
def record_readings(member: Member, batch: BlindBatch, answers: list[Answer]) -> bool:
    """In the order given. Returns whether the batch is still open: if not, they are kept but do not count."""
    require_reader(member, batch)
    # Closing waits for this lock, so a reading is wholly before it or after it.
    locked = BlindBatch.objects.select_for_update(no_key=True).filter(pk=batch.pk).first()
    if not locked:
        raise ConflictError(_("This batch has been deleted."))
    items = dict(batch.items.filter(key__in=[answer.eye for answer in answers]).values_list("key", "pk"))
    if any(answer.eye not in items for answer in answers):
        raise RefusedError(_("This batch has no such eye."), "eye")
    if any(answer.stage not in classes_of(Task.EYES) for answer in answers):
        raise RefusedError(_("That is not a stage."), "stage")
    stored = BlindReading.objects.filter(uuid__in=[answer.id for answer in answers])
    known = {uuid: tuple(rest) for uuid, *rest in stored.values_list("uuid", "item", "reader", "stage")}
    new = []
    for answer in answers:
        content = items[answer.eye], member.user_id, answer.stage
        if answer.id not in known:
            known[answer.id] = content
            new.append(answer)
        elif known[answer.id] != content:
            raise ConflictError(_("Another reading already has this id."), "id")
    BlindReading.objects.bulk_create(
        BlindReading(
            farm_id=member.farm_id,
            uuid=answer.id,
            item_id=items[answer.eye],
            reader_id=member.user_id,
            stage=answer.stage,
            seconds=answer.seconds,
            late=locked.closed_at is not None,
        )
        for answer in new
    )
    events.publish(member.farm_id, "blind")
    return locked.closed_at is None
