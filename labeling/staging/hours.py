"""Where in the cycle a sample can have been drawn, in hours after the LH peak.

A set of hours is an integer with one bit for each, so that trying all of them at once is one AND.
"""

from collections.abc import Sequence
from functools import cache

from labeling.staging.evidence import HOUR
from labeling.staging.levels import P4, Sample

RULES_VERSION = 1  # of the edges and windows here; changing one means a migration that restages
CYCLE = 504
ANY_HOUR = (1 << CYCLE) - 1


def between(start: int, end: int) -> int:
    """The end is left out."""
    return shifted((1 << end - start) - 1, start)


def shifted(hours: int, by: int) -> int:
    by %= CYCLE
    return (hours << by | hours >> CYCLE - by) & ANY_HOUR


STAGES = {
    "not-estrus": between(84, CYCLE - 84),
    "pre-estrus": between(-84, -12),
    "mid-estrus": between(-12, 36),
    "late-estrus": between(36, 84),
}

_SURGE = between(-12, 12)
_E2_HIGH = between(-72, -6)
_E2_HIGH_WITHOUT_LH = between(-72, 6)
_ALL_LOW = between(-144, -48) | between(6, 54)
NOT_CYCLING_YET = between(-324, -144)
FIRST_HEAT = between(-84, 120)  # from its rise of E2 until P4 is well up
_RISING, _FALLING = between(40, 90), between(-180, -90)
_LUTEAL = between(72, CYCLE - 96)


def possible_hours(sample: Sample) -> int:
    hours = 0
    if P4.LOW in sample.p4:
        hours |= _with_low_p4(sample.e2_high, sample.surge)
    if P4.INTERMEDIATE in sample.p4:
        hours |= {True: _RISING, False: _FALLING, None: _RISING | _FALLING}[sample.rising]
    if P4.LUTEAL in sample.p4:
        hours |= _LUTEAL
    return hours if sample.time_known else _over_a_day(hours)


def fitting(moment: float, drawn: Sequence[tuple[Sample, int]]) -> int:
    """The hours that the moment can be at, given samples and their possible hours.

    Whole hours are counted from the first sample, so that a frame's minutes cannot make samples disagree.
    """
    first = min((sample.at for sample, _hours in drawn), default=moment)
    hours = ANY_HOUR
    for sample, possible in drawn:
        hours &= shifted(possible, -int((sample.at - first) // HOUR))
    return shifted(hours, -int((first - moment) // HOUR))


def support(hours: int) -> dict[str, float]:
    """Each stage's share of the hours, the largest first. It is not a calibrated probability."""
    counts = [(stage, (hours & own).bit_count()) for stage, own in STAGES.items() if hours & own]
    return {stage: count / hours.bit_count() for stage, count in sorted(counts, key=lambda one: -one[1])}


def _with_low_p4(e2_high: bool | None, surge: bool | None) -> int:
    if surge:
        return _SURGE
    if e2_high:
        return _E2_HIGH_WITHOUT_LH if surge is None else _E2_HIGH
    # What was not measured may have been either way.
    return _ALL_LOW | (_SURGE if surge is None else 0) | (_E2_HIGH if e2_high is None else 0)


@cache
def _over_a_day(hours: int) -> int:
    widened = 0
    for by in range(-12, 13):
        widened |= shifted(hours, by)
    return widened
