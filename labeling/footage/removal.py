"""Removing frames that were a mistake, such as an upload for the wrong task or with classes mixed up."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.models import CropVerdict, Revision
from labeling.errors import ConflictError
from labeling.footage.models import Frame, Upload
from labeling.history.services import record
from labeling.training.models import DatasetItem

BATCH_SIZE = 200


def may_take_back(member: Member, upload: Upload) -> bool:
    return member.may[Action.UPLOAD] and (
        upload.created_by_id == member.user_id or member.may[Action.EDIT_HERD]
    )


def take_back_upload(member: Member, upload: Upload) -> int:
    """Remove its frames that nobody has worked on and no model has learnt from, and return how many."""
    member.require(Action.UPLOAD, upload)
    if not may_take_back(member, upload):
        raise PermissionDenied(_("Only its uploader, a veterinarian or an admin can take an upload back."))
    if upload.is_open:
        raise ConflictError(_("This upload has not ended yet."))
    return remove_untouched(member, upload.frames.all())


def remove_untouched(member: Member, frames: QuerySet[Frame]) -> int:
    member.require(Action.UPLOAD)
    if not member.may[Action.EDIT_HERD]:
        frames = frames.filter(upload__created_by=member.user)
    removed = 0
    while count := _remove_batch(member, frames.filter(farm=member.farm)):
        removed += count
    return removed


@transaction.atomic
def _remove_batch(member: Member, frames: QuerySet[Frame]) -> int:
    member.farm.lock()
    locking = _untouched(member, frames).select_for_update(of=["self"])
    locked = list(locking.values_list("pk", flat=True)[:BATCH_SIZE])
    # Asked again, now that no save can be under way.
    batch = _untouched(member, Frame.objects.filter(pk__in=locked))
    if names := list(batch.values_list("name", flat=True)):
        record(member, "frames.removed", member.farm, frames=names)
        batch.delete()
        events.publish(member.farm_id, "frames")
    return len(names)


def _untouched(member: Member, frames: QuerySet[Frame]) -> QuerySet[Frame]:
    worked_on = Revision.objects.filter(Q(source=Revision.Source.EDITOR) | Q(reviews__isnull=False))
    in_anothers_editor = Q(held_until__gt=timezone.now()) & ~Q(held_by=member.user)
    return frames.exclude(
        Exists(worked_on.filter(frame=OuterRef("pk")))
        | Exists(CropVerdict.objects.filter(predicted__frame=OuterRef("pk")))
        | Exists(DatasetItem.objects.filter(frame=OuterRef("pk")))
        | Q(flagged_by__isnull=False) & ~Q(flagged_by=member.user)
        | in_anothers_editor
    )
