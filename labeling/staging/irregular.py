"""Runs of samples that no normal cycle gives."""

from collections.abc import Callable, Iterator

from labeling.staging.evidence import DAY, Event
from labeling.staging.levels import P4, Sample
from labeling.staging.verdicts import Reason, Spell

LONGEST_GAP = 8 * DAY  # weekly bleeding makes a run; the next cycle's sample does not
LONGEST_HIGH_E2 = 6 * DAY
LONGEST_INTERMEDIATE = 5 * DAY
RISES_WITHIN = 5 * DAY
THREE_WEEKLY_SAMPLES = 13 * DAY


def irregular_spells(samples: list[Sample]) -> Iterator[Spell]:
    for run in _runs(samples, lambda sample: sample.shows_heat and bool(sample.e2_high)):
        if run[-1].at - run[0].at > LONGEST_HIGH_E2:
            yield Spell(Reason.LONG_E2, run[0].at, run[-1].at)
    for run in _runs(samples, lambda sample: sample.level is P4.INTERMEDIATE):
        if run[-1].at - run[0].at > LONGEST_INTERMEDIATE:
            yield Spell(Reason.LONG_INTERMEDIATE, run[0].at, run[-1].at)
    for run in _runs(samples, lambda sample: sample.level is P4.LOW):
        for surge in (sample for sample in run if sample.surge):
            if late := next((sample for sample in run if sample.at - surge.at >= RISES_WITHIN), None):
                yield Spell(Reason.NO_RISE, surge.at, late.at)


def acyclic_spells(samples: list[Sample], events: list[Event]) -> Iterator[Spell]:
    heats = [e.at.timestamp() for e in events if e.kind == "insemination" or e.finding == "standing"]
    for run in _runs(samples, lambda sample: sample.level is P4.LOW and sample.is_quiet):
        spell = Spell(Reason.ACYCLIC, run[0].at, run[-1].at)
        seen_in_heat = any(spell.covers(heat, 2 * DAY) for heat in heats)
        if spell.until - spell.since >= THREE_WEEKLY_SAMPLES and not seen_in_heat:
            yield spell


def _runs(samples: list[Sample], belongs: Callable[[Sample], bool]) -> Iterator[list[Sample]]:
    run: list[Sample] = []
    for sample in samples:
        if run and (not belongs(sample) or sample.at - run[-1].at > LONGEST_GAP):
            yield run
            run = []
        if belongs(sample):
            run.append(sample)
    if run:
        yield run
