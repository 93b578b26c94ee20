"""Asking for a second opinion on a frame, from someone who has neither labelled nor reviewed it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member, User
from labeling.accounts.roles import Action
from labeling.annotations.models import Revision, SecondReading
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.history.services import record

DRAFT_KEPT_FOR = timedelta(days=1)


@transaction.atomic
def ask_for_second_reading(member: Member, frame: Frame) -> bool:
    """Whether it is newly asked for. It is handed out once the frame has its first label."""
    member.require(Action.LABEL, frame)
    is_new = Frame.objects.filter(pk=frame.pk, wants_second_reading=False).update(wants_second_reading=True)
    if is_new:
        record(member, "frame.second_reading_asked", frame)
        events.publish(member.farm_id, "frames")
    return bool(is_new)


def readings_under_way() -> QuerySet[SecondReading]:
    return SecondReading.objects.filter(finished=False, held_until__gt=timezone.now())


def frames_to_read_again(member: Member, frames: QuerySet[Frame]) -> QuerySet[Frame]:
    has_an_opinion = Q(author=member.user, source=Revision.Source.EDITOR) & (
        Q(second_reading=False) | Q(finished=True)
    ) | Q(reviews__reviewer=member.user)
    return frames.filter(
        ~Exists(Revision.objects.filter(has_an_opinion, frame=OuterRef("pk"))),
        ~Exists(readings_under_way().filter(frame=OuterRef("pk")).exclude(reader=member.user)),
        wants_second_reading=True,
        state__in=Frame.FINISHED,
    )


def begin_readings(member: Member, frame_ids: list[int], *, until: datetime) -> None:
    """A reading that lapsed stays its reader's own, so a late save can never reach the first label."""
    for frame_id in frame_ids:
        SecondReading.objects.get_or_create(
            farm=member.farm, frame_id=frame_id, reader=member.user, defaults={"held_until": until}
        )
    own = SecondReading.objects.filter(frame__in=frame_ids, reader=member.user)
    own.filter(held_until__lt=until).update(held_until=until)


def advance_reading(frame: Frame, reading: SecondReading, revision: Revision) -> None:
    """The caller holds the frame's lock."""
    reading.head, reading.finished = revision, revision.finished
    reading.held_until = timezone.now() + DRAFT_KEPT_FOR
    reading.save(update_fields=["head", "finished", "held_until"])
    if reading.finished:
        # A late save must not uncover the label to whoever took the reading over.
        frame.wants_second_reading = readings_under_way().filter(frame=frame).exists()
        frame.held_by, frame.held_until = None, None
        frame.save(update_fields=["wants_second_reading", "held_by", "held_until"])
        events.publish(frame.farm_id, "frames")


def _blind_readings(user: User) -> QuerySet[SecondReading]:
    """Lapsed ones too: their reader may come back to them."""
    return SecondReading.objects.filter(reader=user, finished=False, frame__wants_second_reading=True)


def blind_reading(member: Member, frame: Frame) -> SecondReading | None:
    """The second reading that the member is in the middle of, and so may not see the first."""
    return _blind_readings(member.user).filter(frame=frame).first() if frame.wants_second_reading else None


def frames_hidden_from(user: User) -> QuerySet[SecondReading, dict[str, int]]:
    """A subquery of the frames on which this person must be shown nobody's opinion, nor a model's."""
    return _blind_readings(user).values("frame")  # type: ignore[return-value]


def require_no_blind_reading(member: Member, task: str) -> None:
    """For what holds all of a task's labels, such as an export."""
    if reading := _blind_readings(member.user).filter(farm=member.farm, frame__task=task).first():
        raise RefusedError(
            _("This would show you the first label of %s. Finish your second reading of that frame first.")
            % reading.frame.name
        )


def revisions_seen_by(member: Member, frame: Frame) -> QuerySet[Revision]:
    revisions = frame.revisions.select_related("author", "based_on")
    return (
        revisions.filter(second_reading=True, author=member.user)
        if blind_reading(member, frame)
        else revisions
    )
