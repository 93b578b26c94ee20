"""Taking an upload back: all that it added, except what someone has built on since."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.index import index_frames
from labeling.annotations.models import Prediction, Revision
from labeling.errors import ConflictError
from labeling.footage.frames import change_many
from labeling.footage.inserting import as_json
from labeling.footage.models import Addition, Frame, Upload
from labeling.footage.removal import BATCH_SIZE, remove_untouched, untouched
from labeling.herd.models import Pig
from labeling.herd.provisional import remove_unused_pigs
from labeling.history.services import record
from labeling.training.services import request_prelabels

# Details that only make sense together. The first of each tells whether someone has changed them since.
_TOGETHER = [
    ("pig_id", "pig_from_stall"),
    ("taken_at", "time_origin", "clock_reading"),
    ("camera_id", "pen_id", "clock_mask"),
    ("group",),
]


@dataclass
class TakenBack:
    removed: int = 0  # frames that it added
    restored: int = 0  # frames that were here before, and are again as they were
    kept: int = 0  # of either kind
    pigs: int = 0


def may_take_back(member: Member, upload: Upload) -> bool:
    return member.may[Action.UPLOAD] and (
        upload.created_by_id == member.user_id or member.may[Action.EDIT_HERD]
    )


def take_back_upload(member: Member, upload: Upload) -> TakenBack:
    member.require(Action.UPLOAD, upload)
    if not may_take_back(member, upload):
        raise PermissionDenied(_("Only its uploader, a veterinarian or an admin can take an upload back."))
    if upload.is_open:
        raise ConflictError(_("This upload has not ended yet."))
    result = TakenBack()
    frame_ids = list(upload.additions.order_by("frame").values_list("frame", flat=True).distinct())
    for start in range(0, len(frame_ids), BATCH_SIZE):
        result.restored += _restore(member, upload, frame_ids[start : start + BATCH_SIZE])
    labelled_later = Addition.objects.filter(frame=OuterRef("pk")).exclude(
        revision_id=None, prediction_id=None
    )
    result.removed = remove_untouched(member, upload.frames.exclude(Exists(labelled_later)))
    result.kept = upload.frames.count() + upload.additions.values("frame").distinct().count()
    with transaction.atomic():
        if upload.added_pigs and member.may[Action.EDIT_HERD]:
            result.pigs = remove_unused_pigs(
                member, Pig.objects.filter(pk__in=upload.added_pigs, provisional=True)
            )
        Upload.objects.filter(pk=upload.pk).update(taken_back=True)
        record(member, "upload.taken_back", upload, **vars(result))
    return result


@transaction.atomic
def _restore(member: Member, upload: Upload, frame_ids: list[int]) -> int:
    member.farm.lock()
    locked = Frame.objects.filter(pk__in=frame_ids).order_by("pk").select_for_update(no_key=True)
    frames = {frame.pk: frame for frame in locked}
    free = set(untouched(member, Frame.objects.filter(pk__in=frame_ids)).values_list("pk", flat=True))
    additions = [
        addition
        for addition in upload.additions.filter(frame__in=frame_ids)
        if addition.frame_id in free
        # A wrong sow or time can still be taken off a frame that a person has labelled.
        or not (addition.revision_id or addition.prediction_id or frames[addition.frame_id].review_id)
    ]
    labelled = [addition.frame_id for addition in additions if addition.revision_id]
    Frame.objects.filter(pk__in=labelled).update(
        head=None, label=None, state=Frame.State.WAITING, wants_second_reading=False
    )
    Addition.objects.filter(pk__in=[addition.pk for addition in additions]).delete()
    Revision.objects.filter(pk__in=[one.revision_id for one in additions if one.revision_id]).delete()
    Prediction.objects.filter(pk__in=[one.prediction_id for one in additions if one.prediction_id]).delete()

    restored = Frame.objects.in_bulk({addition.frame_id for addition in additions})
    before: dict[Frame, dict[str, Any]] = {}
    for addition in additions:
        frame = restored[addition.frame_id]
        before.setdefault(frame, {}).update(_as_before(frame, addition.details or {}))
    change_many(member, list(before.items()))
    index_frames(list(restored.values()))
    request_prelabels(member.farm, upload.task)
    events.publish(member.farm_id, "frames")
    return len(restored)


def _as_before(frame: Frame, changes: dict[str, list[Any]]) -> dict[str, Any]:
    return {
        name: changes[name][0]
        for names in _TOGETHER
        if names[0] in changes and as_json(getattr(frame, names[0])) == as_json(changes[names[0]][1])
        for name in names
        if name in changes
    }
