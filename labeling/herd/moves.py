"""The dated history of where each pig stood."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd import stays
from labeling.herd.locks import current
from labeling.herd.models import Pen, Pig, Placement
from labeling.herd.periods import Boundary, When
from labeling.herd.removal import check_before_removal, last_end
from labeling.herd.renaming import renaming_frames
from labeling.history.services import record

MAX_MOVES = 500


class Move(NamedTuple):
    pig: Pig
    pen: Pen | None  # None: where she went is not known
    stall: str = ""


@transaction.atomic
def move_pigs(member: Member, moves: Sequence[Move], *, at: When) -> None:
    """All or none. A move on a past date holds until her next move on record."""
    member.require(Action.EDIT_HERD, *(row for move in moves for row in (move.pig, move.pen)))
    if not 0 < len(moves) <= MAX_MOVES:
        raise RefusedError(_("Move from 1 to %d pigs at a time.") % MAX_MOVES)
    if len({move.pig.pk for move in moves}) < len(moves):
        raise RefusedError(_("A pig is listed twice."))
    start = Boundary.at(at, member.farm.zone, "at")
    member.farm.lock()
    with renaming_frames(member, Placement.objects.filter(pig__in=[move.pig for move in moves])):
        for pig, pen, stall in moves:
            place(current(pig), pen, stall, start)
            record(member, "pig.moved", pig, pen=pen and pen.pk, stall=stall, at=at)
    events.publish(member.farm_id, "herd")


@transaction.atomic
def correct_placement(
    member: Member, placement: Placement, *, pen: Pen, stall: str, since: When | None
) -> Placement:
    member.require(Action.EDIT_HERD, placement, pen)
    history, placement = _lock(member, placement)
    before, hers = _describe(placement), Placement.objects.filter(pig=placement.pig_id)
    with renaming_frames(member, hers):
        stays.restart(history, placement, placement.start.changed_to(since, member.farm.zone, "since"))
        placement.pen, placement.stall = pen, stays.read_stall(stall)
        stays.store(hers, history)
    record(member, "placement.corrected", placement.pig, **_describe(placement), before=before)
    events.publish(member.farm_id, "herd", pig=placement.pig_id)
    return placement


@transaction.atomic
def delete_placement(member: Member, placement: Placement) -> None:
    """For a move that was never made: she stayed where she was."""
    member.require(Action.EDIT_HERD, placement)
    history, placement = _lock(member, placement)
    hers = Placement.objects.filter(pig=placement.pig_id)
    with renaming_frames(member, hers):
        stays.store(hers, stays.without(history, placement))
    record(member, "placement.deleted", placement.pig, **_describe(placement))
    events.publish(member.farm_id, "herd", pig=placement.pig_id)


def place(pig: Pig, pen: Pen | None, stall: str, start: Boundary) -> None:
    """The caller holds the farm's lock, and renames the frames."""
    stall = stays.read_stall(stall)
    if stall and not pen:
        raise RefusedError(_("Choose the pen that this stall is in."), "pen")
    check_before_removal(pig, start, "at")
    hers = Placement.objects.filter(pig=pig)
    new = Placement(farm_id=pig.farm_id, pig=pig, pen=pen, stall=stall) if pen else None
    stays.store(hers, stays.moved(stays.in_order(hers.all()), new, start, last_end(pig)))


def _lock(member: Member, placement: Placement) -> tuple[list[Placement], Placement]:
    member.farm.lock()
    history = stays.in_order(Placement.objects.filter(pig=current(placement).pig_id))
    return history, history[history.index(placement)]


def _describe(placement: Placement) -> dict[str, Any]:
    return {name: placement.serializable_value(name) for name in ("pen", "stall", "since", "until")}
