"""Saving labels. Nothing is overwritten: each save is a new revision."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.flags import clear_flag
from labeling.annotations.index import index_frames
from labeling.annotations.models import Revision, SecondReading
from labeling.annotations.queue import HOLD_FOR
from labeling.annotations.second_readings import advance_reading, blind_reading
from labeling.annotations.shapes import Shape, check_shapes
from labeling.errors import ConflictError, RefusedError
from labeling.footage.frames import lock_frame
from labeling.footage.models import Frame
from labeling.history.services import record


@transaction.atomic
def save_label(
    member: Member,
    frame: Frame,
    *,
    uuid: UUID,
    based_on: UUID | None,
    finished: bool,
    shapes: list[dict[str, Any]],
    hormones_visible: bool = False,
    prelabels_visible: bool = False,
    seconds: float = 0,
) -> tuple[Revision, bool]:
    """Return the revision and whether it is new.

    One whose base is no longer the latest is kept too, marked `conflicted`, and the frame stays as it was.
    """
    member.require(Action.LABEL, frame)
    frame = lock_frame(frame)
    known = Revision.objects.in_bulk([key for key in (uuid, based_on) if key], field_name="uuid")
    if sent_before := known.get(uuid):
        if (sent_before.frame_id, sent_before.author_id) != (frame.pk, member.user_id):
            raise RefusedError(_("This id belongs to another save."), "id")
        return sent_before, False
    base = known.get(based_on)
    if based_on and (base is None or base.frame_id != frame.pk):
        raise RefusedError(_("This frame has no such revision."), "based_on")

    reading = _second_reading(member, frame, base) if frame.head_id else None
    checked, prediction_id = check_shapes(frame, shapes, base.shapes if base else [])
    shown_id = frame.prelabels_id if prelabels_visible else None
    revision = Revision.objects.create(
        uuid=uuid,
        farm=member.farm,
        frame=frame,
        author=member.user,
        based_on=base,
        conflicted=(base.pk if base else None) != (reading or frame).head_id,
        second_reading=reading is not None,
        # Otherwise a correction would look saved while training went on using the old label.
        finished=finished or (reading.finished if reading else frame.state in Frame.FINISHED),
        shapes=checked,
        prediction_id=prediction_id or (base and base.prediction_id) or shown_id,
        # What it builds on was judged with them in view.
        hormones_visible=hormones_visible or bool(base and base.hormones_visible),
        prelabels_visible=prelabels_visible,
        seconds=seconds,
    )
    if revision.conflicted:
        return revision, True
    if finished and frame.flagged_by_id:
        clear_flag(member, frame)
    if reading:
        advance_reading(frame, reading, revision)
    else:
        _advance(frame, revision)
    return revision, True


def latest_beside(revision: Revision) -> Revision | None:
    """The revision that a conflicted one clashes with."""
    if revision.second_reading:
        return SecondReading.objects.get(frame=revision.frame_id, reader=revision.author_id or 0).head
    return Frame.objects.get(pk=revision.frame_id).head


@transaction.atomic
def restore_revision(member: Member, old: Revision, *, based_on: UUID) -> Revision:
    """Make an earlier revision's shapes the frame's finished label, as a new revision."""
    member.require(Action.LABEL, old)
    frame = lock_frame(old.frame)
    if blind_reading(member, frame):
        raise RefusedError(_("Finish your second reading of this frame first."))
    if frame.head is None or frame.head.uuid != based_on:
        raise ConflictError(_("Someone has changed this frame since you opened its history. Look again."))
    revision = Revision.objects.create(
        farm=member.farm,
        frame=frame,
        author=member.user,
        based_on=frame.head,
        finished=True,
        shapes=old.shapes,
        prediction_id=old.prediction_id,
        hormones_visible=old.hormones_visible,
        prelabels_visible=old.prelabels_visible,
    )
    _advance(frame, revision)
    record(member, "label.restored", frame, revision=old.uuid)
    return revision


def revise_labels(member: Member, labels: list[tuple[Frame, list[Shape]]]) -> None:
    """Replace finished labels in bulk, with the hormones in view. The caller holds the frames' locks."""
    add_labels(
        Revision(
            farm_id=frame.farm_id,
            frame=frame,
            author_id=member.user_id,
            based_on_id=frame.head_id,
            finished=True,
            shapes=shapes,
            prediction_id=frame.label.prediction_id if frame.label else None,
            hormones_visible=True,
            prelabels_visible=bool(frame.label and frame.label.prelabels_visible),
        )
        for frame, shapes in labels
    )
    events.publish(member.farm_id, "frames")


def add_labels(unsaved: Iterable[Revision]) -> None:
    """Store finished revisions in bulk, each as its frame's label. The caller holds the frames' locks."""
    revisions = Revision.objects.bulk_create(unsaved)
    frames = [revision.frame for revision in revisions]
    for frame, revision in zip(frames, revisions, strict=True):
        frame.head, frame.label, frame.review, frame.state = revision, revision, None, Frame.State.LABELLED
    latest = Revision.objects.filter(frame=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    Frame.objects.filter(pk__in=[frame.pk for frame in frames]).update(
        head=latest, label=latest, review=None, state=Frame.State.LABELLED
    )
    index_frames(frames)


def _second_reading(member: Member, frame: Frame, base: Revision | None) -> SecondReading | None:
    if base and not base.second_reading:
        return None
    reading = (
        SecondReading.objects.select_for_update(no_key=True).filter(frame=frame, reader=member.user).first()
    )
    if base and not reading:
        raise RefusedError(_("That revision is part of someone else's second reading."), "based_on")
    return reading


def _advance(frame: Frame, revision: Revision) -> None:
    frame.head = revision
    if not revision.finished:
        until = timezone.now() + HOLD_FOR
        frame.held_by, frame.held_until = revision.author, max(until, frame.held_until or until)
        if frame.state == Frame.State.WAITING:
            frame.state = Frame.State.STARTED
    # Confirming a label unchanged neither undoes its review nor takes over its authorship.
    elif frame.label is None or frame.label.shapes != revision.shapes:
        frame.label, frame.review, frame.state = revision, None, Frame.State.LABELLED
        frame.held_by, frame.held_until = None, None
        index_frames([frame])
        events.publish(frame.farm_id, "frames")
    frame.save(update_fields=["head", "label", "review", "state", "held_by", "held_until"])
