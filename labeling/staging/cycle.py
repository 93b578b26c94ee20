"""Inferring where a sow is in her cycle from all her nearby samples, never from one tube alone."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import groupby, takewhile
from math import inf

from labeling.staging import hours
from labeling.staging.context import OUT_OF_HEAT, fresh_starts, recorded_spells
from labeling.staging.evidence import DAY, HOUR, CutOffs, Event, Result, assay_key
from labeling.staging.irregular import acyclic_spells, irregular_spells
from labeling.staging.levels import LITERATURE, P4, Sample, find_directions, read_samples
from labeling.staging.verdicts import Certainty, Reason, Spell, Verdict

NEARBY = 5 * DAY
NEAREST_WITHIN = 48 * HOUR
LUTEAL_PAIR_WITHIN = 7 * DAY
STANDING_WITHIN = 6 * HOUR
LUTEAL_BESIDE_STANDING = 24 * HOUR
RESTING_AFTER = 10 * DAY  # without a raised P4
PROBABLE_FROM = 0.8

Drawn = list[tuple[Sample, int]]  # each with its possible hours


class Cycle:
    """One sow's evidence, read once, to be asked about any number of moments."""

    def __init__(
        self,
        results: Iterable[Result],
        events: Iterable[Event] = (),
        cut_offs: Mapping[str, CutOffs] | None = None,
    ) -> None:
        results, cut_offs = list(results), cut_offs or {}
        self.events = sorted(events, key=lambda event: (event.at.timestamp(), event.kind, event.finding))
        self.recorded = recorded_spells(self.events)
        self.samples = read_samples(results, cut_offs)
        self.draws = sorted({result.drawn_at.timestamp() for result in results})
        self._with_p4 = {sample.at for sample in self.samples if sample.p4}
        self._without_cut_offs = [
            result.drawn_at.timestamp()
            for result in results
            if result.analyte == "P4" and not cut_offs.get(assay_key(result.assay), LITERATURE).usable
        ]
        self._stood = [e.at.timestamp() for e in self.events if e.finding == "standing" and e.time_known]
        self._starts = [-inf, *fresh_starts(self.recorded), inf]

        held = [spell for spell in self.recorded if spell.reason is not Reason.PREGNANT]
        usable = [s for s in self.samples if s.p4 and not any(spell.covers(s.at) for spell in held)]
        for _stretch, samples in groupby(usable, lambda sample: bisect_left(self._starts, sample.at)):
            find_directions([sample for sample in samples if sample.level is not None])
        self._drawn = [(sample, hours.possible_hours(sample)) for sample in usable]
        self._times = [sample.at for sample in usable]
        self._irregular = list(irregular_spells(usable))
        self._acyclic = list(acyclic_spells(usable, self.events))

    def at(self, moment: datetime) -> Verdict:
        return self.at_timestamp(moment.timestamp())

    def at_timestamp(self, moment: float) -> Verdict:
        spell = next((spell for spell in self.recorded if spell.covers(moment)), None)
        verdict = self._by_record(moment, spell) if spell else self._by_hormones(moment)
        stood = [at for at in self._stood if abs(at - moment) <= STANDING_WITHIN]
        if stood and (not spell or spell.reason in OUT_OF_HEAT):
            verdict.stood_at = min(stood, key=lambda at: abs(at - moment))
            return _with_standing(verdict, verdict.stood_at)
        return verdict

    def is_pregnant(self, moment: datetime) -> bool:
        return any(s.reason is Reason.PREGNANT and s.covers(moment.timestamp()) for s in self.recorded)

    def hours_to_nearest_draw(self, moment: datetime) -> float | None:
        """Negative if it was earlier."""
        return min(((at - moment.timestamp()) / HOUR for at in self.draws), key=abs, default=None)

    def _by_record(self, moment: float, spell: Spell) -> Verdict:
        verdict = Verdict(moment, spell.reason, spell=spell)
        if spell.reason not in OUT_OF_HEAT:
            return verdict
        first = bisect_left(self.samples, max(moment - NEAREST_WITHIN, spell.since), key=lambda s: s.at)
        last = bisect_right(self.samples, min(moment + NEAREST_WITHIN, spell.until), key=lambda s: s.at)
        for sample in sorted(self.samples[first:last], key=lambda sample: abs(sample.at - moment)):
            if sample.shows_heat or (spell.reason is Reason.PREGNANT and sample.level is P4.LOW):
                verdict.drawn = [(sample, 0)]
                return verdict.as_conflict(Reason.AGAINST_RECORD)
        return verdict.as_stage("not-estrus", Certainty.FIRM)

    def _by_hormones(self, moment: float) -> Verdict:
        if spell := next((spell for spell in self._irregular if spell.covers(moment, NEARBY)), None):
            return Verdict(moment, spell.reason, spell=spell)
        drawn = self._nearby(moment)
        all_quiet = all(sample.is_quiet for sample, _hours in drawn)
        if all_quiet and (spell := next((spell for spell in self._acyclic if spell.covers(moment)), None)):
            # Not firm: her first heat could begin between two samples and show only after the last.
            return Verdict(moment, spell.reason, spell=spell).as_stage("not-estrus", Certainty.PROBABLE)
        if not _is_near(moment, [sample for sample, _hours in drawn]):
            return Verdict(moment, self._why_none_is_near(moment))

        fitting = hours.fitting(moment, drawn)
        if not fitting and not all_quiet:
            drawn = self._allowing_for_rest(drawn)
            fitting = hours.fitting(moment, drawn)
        verdict = Verdict(moment, Reason.SAMPLES_FIT, support=hours.support(fitting), drawn=drawn)
        if not fitting and not all_quiet:
            return verdict.as_conflict(Reason.SAMPLES_DISAGREE)
        return _decide(verdict, all_quiet)

    def _nearby(self, moment: float) -> Drawn:
        following = bisect_left(self._starts, moment)
        since, until = self._starts[following - 1 : following + 1]
        first = bisect_left(self._times, max(moment - NEARBY, since))
        return self._drawn[first : bisect_right(self._times, min(moment + NEARBY, until))]

    def _why_none_is_near(self, moment: float) -> Reason:
        if any(abs(at - moment) <= NEAREST_WITHIN for at in self._without_cut_offs):
            return Reason.NO_CUT_OFFS
        first, last = bisect_left(self.draws, moment - NEAREST_WITHIN), moment + NEAREST_WITHIN
        near = self.draws[first : bisect_right(self.draws, last)]
        return Reason.NO_P4 if near and self._with_p4.isdisjoint(near) else Reason.NO_SAMPLE

    def _allowing_for_rest(self, drawn: Drawn) -> Drawn:
        """A gilt before her first heat, or a sow slow to return, reads low for longer than a cycle allows."""
        start = drawn[0][0].at
        earlier = self._drawn[
            bisect_left(self._times, start - RESTING_AFTER) : bisect_left(self._times, start)
        ]
        if not all(sample.is_quiet for sample, _hours in earlier):
            return drawn
        quiet = takewhile(lambda one: one[0].is_quiet, drawn)
        resting = [(sample, possible | hours.NOT_CYCLING_YET) for sample, possible in quiet]
        # Rest ends in a heat. Otherwise a low P4 could stand anywhere among luteal ones.
        (woken, possible), *later = drawn[len(resting) :]
        return [*resting, (woken, possible & hours.FIRST_HEAT), *later] if resting else drawn


def _is_near(moment: float, samples: list[Sample]) -> bool:
    if any(abs(sample.at - moment) <= NEAREST_WITHIN for sample in samples):
        return True
    luteal = [sample.at for sample in samples if sample.level is P4.LUTEAL]
    after = bisect_left(luteal, moment)
    return 0 < after < len(luteal) and luteal[after] - luteal[after - 1] <= LUTEAL_PAIR_WITHIN


def _decide(verdict: Verdict, all_quiet: bool) -> Verdict:
    stage, share = next(iter(verdict.support.items()), ("", 0))
    if not all_quiet:
        if share == 1:
            return verdict.as_stage(stage, Certainty.FIRM)
        # Short of certainty, a P4 that straddles a line cannot carry the answer.
        clear = [sample for sample, _hours in verdict.drawn if sample.level is not None]
        if share >= PROBABLE_FROM and _is_near(verdict.moment, clear):
            return verdict.as_stage(stage, Certainty.PROBABLE)
    nearest = min((sample for sample, _hours in verdict.drawn), key=lambda s: abs(s.at - verdict.moment))
    verdict.reason = (
        Reason.STRADDLES if nearest.straddles else Reason.ALL_LOW if all_quiet else Reason.UNDECIDED
    )
    return verdict


def _with_standing(verdict: Verdict, stood_at: float) -> Verdict:
    """A back-pressure test is separate evidence. It can make mid-estrus probable, and never firm."""
    if verdict.certainty == Certainty.CONFLICT:
        return verdict
    luteal = [
        (sample, possible)
        for sample, possible in verdict.drawn
        if sample.level is P4.LUTEAL and abs(sample.at - stood_at) <= LUTEAL_BESIDE_STANDING
    ]
    if luteal or (verdict.stage == "not-estrus" and verdict.certainty == Certainty.FIRM):
        verdict.drawn = luteal or verdict.drawn
        return verdict.as_conflict(Reason.STOOD_OUT_OF_HEAT)
    may_be_mid = "mid-estrus" in verdict.support or not verdict.support
    if verdict.stage in ("unknown", "not-estrus") and may_be_mid and not verdict.spell:
        verdict.reason = Reason.STOOD
        return verdict.as_stage("mid-estrus", Certainty.PROBABLE)
    if verdict.stage == "not-estrus":
        return verdict.as_conflict(Reason.STOOD_OUT_OF_HEAT)
    return verdict
