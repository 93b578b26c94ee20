"""A sow's stage along time, for charts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from math import inf

from labeling.staging.cycle import NEARBY, Cycle
from labeling.staging.evidence import HOUR

STEP = 3 * HOUR
PRECISION = 60  # seconds


@dataclass
class Band:
    since: datetime
    until: datetime
    stage: str
    certainty: str


def bands_of(cycle: Cycle) -> list[Band]:
    """Time that no band covers is unknown."""
    edges = {edge for spell in cycle.recorded for edge in (spell.since, spell.until) if edge != inf}
    probes = {int(edge) + step for edge in edges for step in (-PRECISION, PRECISION)}
    for at in [
        *cycle.draws,
        *(event.at.timestamp() for event in cycle.events if event.finding == "standing"),
    ]:
        probes.update(range(int(at - NEARBY) // STEP * STEP, int(at + NEARBY) + 2 * STEP, STEP))
    called = [(probe, _call(cycle, probe)) for probe in sorted(probes)]
    changes = [change for start, end in pairwise(called) for change in _changes(cycle, start, end)]
    return [
        Band(datetime.fromtimestamp(since, UTC), datetime.fromtimestamp(until, UTC), *call)
        for (since, call), (until, _next) in pairwise(changes)
        if call[0] != "unknown"
    ]


_Called = tuple[int, tuple[str, str]]


def _call(cycle: Cycle, moment: int) -> tuple[str, str]:
    verdict = cycle.at_timestamp(moment)
    return verdict.stage, verdict.certainty


def _changes(cycle: Cycle, start: _Called, end: _Called) -> Iterator[_Called]:
    if start[1] == end[1]:
        return
    if end[0] - start[0] <= PRECISION:
        yield end
        return
    halfway = (start[0] + end[0]) // 2
    middle = halfway, _call(cycle, halfway)
    yield from _changes(cycle, start, middle)
    yield from _changes(cycle, middle, end)
