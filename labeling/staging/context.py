"""What the herd's records say of a sow, before any hormone is looked at."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf

from labeling.staging.evidence import DAY, Event
from labeling.staging.verdicts import Reason, Spell

# An open state ends by itself at the earliest time that it plausibly could, in case a record is missing.
GESTATION = 114 * DAY
LONGEST_GESTATION = 125 * DAY
PREGNANCY_WITHOUT_A_SERVICE = 30 * DAY
SHORTEST_LACTATION = 21 * DAY
LONGEST_LACTATION = 70 * DAY
SUCKLED_BEFORE_WEANING = 7 * DAY
DOSE_LASTS = 1.25 * DAY  # so that daily doses join up
UNSETTLED_FOR = 7 * DAY

OUT_OF_HEAT = (Reason.PREGNANT, Reason.LACTATING, Reason.ALTRENOGEST)


def recorded_spells(events: list[Event]) -> list[Spell]:
    """`events` are in order of time. Where spells overlap, the first in the list holds."""
    spells = [*_pregnancies(events), *_lactations(events)]
    for event in events:
        at, last = event.at.timestamp(), (event.until or event.at).timestamp()
        if event.kind == "removal":
            spells.insert(0, Spell(Reason.REMOVED, at if event.time_known else at + DAY / 2, inf))
        elif event.finding == "altrenogest":
            spells.append(Spell(Reason.ALTRENOGEST, at, last + DOSE_LASTS))
        elif event.finding in ("cysts", "induction"):
            since = at if event.time_known else at - DAY / 2
            spells.append(Spell(Reason(event.finding), since, last + UNSETTLED_FOR))
    return sorted(spells, key=lambda spell: spell.reason in (Reason.CYSTS, Reason.INDUCTION))


def fresh_starts(spells: list[Spell]) -> list[float]:
    """Weanings and ends of a course. A sample on one side of these says nothing of the other."""
    return sorted(spell.until for spell in spells if spell.reason in (Reason.LACTATING, Reason.ALTRENOGEST))


def _pregnancies(events: list[Event]) -> Iterator[Spell]:
    """A service proves nothing, so a pregnancy runs from its confirmation."""
    served = -inf
    telling = [e for e in events if e.kind in ("insemination", "pregnancy-check", "farrowing", "weaning")]
    for event, following in pairwise([*telling, None]):
        assert event
        at = event.at.timestamp()
        if event.kind == "insemination":
            served = at
        elif event.finding == "pregnant":
            due = served + GESTATION if at - served < LONGEST_GESTATION else at + PREGNANCY_WITHOUT_A_SERVICE
            next_at = following.at.timestamp() if following else inf
            if next_at - at > LONGEST_GESTATION or (following and following.kind == "weaning"):
                yield Spell(Reason.PREGNANT, at, min(due, next_at))
            elif following and (following.kind == "farrowing" or following.finding == "pregnant"):
                yield Spell(Reason.PREGNANT, at, next_at)
            # Otherwise she lost the litter, and nobody knows when.


def _lactations(events: list[Event]) -> Iterator[Spell]:
    farrowed = -inf
    telling = [event for event in events if event.kind in ("farrowing", "weaning", "insemination")]
    for event, following in pairwise([*telling, None]):
        assert event
        at, next_at = event.at.timestamp(), following.at.timestamp() if following else inf
        if event.kind == "weaning":
            since = farrowed if at - farrowed <= LONGEST_LACTATION else at - SUCKLED_BEFORE_WEANING
            yield Spell(Reason.LACTATING, since, at)
        farrowed = at if event.kind == "farrowing" else -inf
        is_weaned = following and following.kind == "weaning" and next_at - at <= LONGEST_LACTATION
        if event.kind == "farrowing" and not is_weaned:
            yield Spell(Reason.LACTATING, at, min(at + SHORTEST_LACTATION, next_at - UNSETTLED_FOR))
