from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.index import index_frames
from labeling.annotations.models import Revision
from labeling.annotations.queue import Among, frames_of_task, hold_frames
from labeling.annotations.second_readings import frames_hidden_from
from labeling.errors import ConflictError, RefusedError
from labeling.footage.frames import lock_frame
from labeling.footage.models import Frame
from labeling.history.services import record
from labeling.review.models import Review
from labeling.staging.agreement import against_hormones
from labeling.vocabulary import Task

KEPT_FOR_AUTHOR = timedelta(days=1)


def can_review(member: Member, label: Revision | None) -> bool:
    if label is None or not member.may[Action.REVIEW]:
        return False
    # An imported label is not the importer's own judgement.
    is_own = label.author_id == member.user_id and label.source == Revision.Source.EDITOR
    return member.farm.works_alone or not is_own


def frames_to_review(member: Member, task: str, among: Among = None) -> QuerySet[Frame]:
    labelled = frames_of_task(member, task, among).filter(state=Frame.State.LABELLED)
    frames = labelled.exclude(pk__in=frames_hidden_from(member.user))
    if member.farm.works_alone:
        return frames
    return frames.exclude(label__author=member.user, label__source=Revision.Source.EDITOR)


@transaction.atomic
def take_frames_to_review(
    member: Member, task: str, *, count: int, exclude: Collection[int] = (), among: Among = None
) -> list[int]:
    """Those that go against the hormones come first."""
    member.require(Action.REVIEW)
    frames = frames_to_review(member, task, among).exclude(pk__in=exclude)
    held = hold_frames(member, against_hormones(member.user, frames), count) if task == Task.EYES else []
    if len(held) < count:
        held += hold_frames(member, frames.exclude(pk__in=held), count - len(held))
    return held


@transaction.atomic
def review_label(member: Member, frame: Frame, *, revision: UUID, verdict: str, comment: str = "") -> Review:
    """A label that is sent back leaves training and exports until it is finished again."""
    member.require(Action.REVIEW, frame)
    frame = lock_frame(frame)
    label = frame.label
    if label is None or frame.head is None or revision not in {label.uuid, frame.head.uuid}:
        raise ConflictError(_("This label has changed since you opened it. Look at it again."))
    if not can_review(member, label):
        raise PermissionDenied(_("Someone else has to review your label."))
    if verdict == Review.Verdict.RETURNED and not comment:
        raise RefusedError(_("Say what should be changed."), "comment")

    frame.review = Review.objects.create(
        farm=member.farm, revision=label, reviewer=member.user, verdict=verdict, comment=comment
    )
    frame.state, frame.held_by, frame.held_until = Frame.State.ACCEPTED, None, None
    if verdict == Review.Verdict.RETURNED:
        frame.state, frame.label = Frame.State.RETURNED, None
        if label.source == Revision.Source.EDITOR:
            frame.held_by, frame.held_until = label.author, timezone.now() + KEPT_FOR_AUTHOR
        index_frames([frame])
    frame.save(update_fields=["review", "state", "label", "held_by", "held_until"])
    record(member, f"label.{verdict}", frame, revision=label.uuid)
    events.publish(frame.farm_id, "frames")
    return frame.review
