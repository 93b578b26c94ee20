"""Editing a history of places in memory, so that its periods never overlap, and storing it."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from labeling.errors import RefusedError
from labeling.herd.models import Period, Stay
from labeling.herd.numbers import tidy
from labeling.herd.periods import ALWAYS_BEFORE, Boundary

Dated = TypeVar("Dated", bound=Period)
Row = TypeVar("Row", bound=Stay)

MAX_STALL_LENGTH = 20


def read_stall(text: str, field: str = "stall") -> str:
    if len(stall := tidy(text)) > MAX_STALL_LENGTH:
        raise RefusedError(_("A stall's name has at most %d characters.") % MAX_STALL_LENGTH, field)
    return stall


def in_order(periods: Iterable[Dated]) -> list[Dated]:
    return sorted(periods, key=lambda period: period.span)


def moved(history: list[Row], new: Row | None, start: Boundary, last_end: Boundary) -> list[Row]:
    """From `start` until the next change on record, the place is `new`; None means that it is unknown."""
    moment = start.moment or ALWAYS_BEFORE
    held = next((stay for stay in history if stay.span.holds(moment)), None)
    if new and held and new.place == held.place:
        return history
    if new:
        next_start = next((stay.start for stay in history if stay.span.start > moment), last_end)
        new.start, new.end = start, held.end if held else next_start
    kept = [stay for stay in history if stay is not held or stay.span.start < moment]
    if held:
        held.end = start
    return _joined(in_order([*kept, new] if new else kept))


def restart(history: list[Row], stay: Row, start: Boundary) -> None:
    """Correct when a stay began. The one that it followed ends there instead."""
    earlier = _before(history, stay)
    span = stay.span._replace(start=start.moment or ALWAYS_BEFORE)
    if span.start >= span.end or (earlier and span.start <= earlier.span.start):
        raise RefusedError(
            _("That time is beyond the move before or after. Correct that one first."), "since"
        )
    if earlier and (earlier.until == stay.since or earlier.span.overlaps(span)):
        earlier.end = start
    stay.start = start


def without(history: list[Row], mistake: Row) -> list[Row]:
    """As if that move had never been made."""
    earlier = _before(history, mistake)
    if earlier and earlier.until == mistake.since:
        earlier.end = mistake.end
    return _joined([stay for stay in history if stay is not mistake])


def interleaved(stays: Iterable[Row]) -> list[Row]:
    """Several histories as one: a stay ends when the next begins. In a tie, the first given is kept."""
    by_start: dict[object, Row] = {}
    for stay in stays:
        by_start.setdefault(stay.since, stay)
    history = in_order(by_start.values())
    for stay, following in pairwise(history):
        if stay.span.overlaps(following.span):
            stay.end = following.start
    return history


def store(stored: QuerySet[Row], history: list[Row]) -> None:
    """In order of time, so that the database never sees two open stays."""
    stored.exclude(pk__in=[stay.pk for stay in history if stay.pk]).delete()
    before = stored.in_bulk()
    for stay in history:
        if stay.pk not in before or _values(before[stay.pk]) != _values(stay):
            stay.save()


def _values(stay: Stay) -> list[object]:
    return [field.value_from_object(stay) for field in stay._meta.fields]


def _before(history: list[Row], stay: Row) -> Row | None:
    position = history.index(stay)
    return history[position - 1] if position else None


def _joined(history: list[Row]) -> list[Row]:
    joined = history[:1]
    for stay in history[1:]:
        if (joined[-1].until, joined[-1].place) == (stay.since, stay.place):
            joined[-1].end = stay.end
        else:
            joined.append(stay)
    return joined
