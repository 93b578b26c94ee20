"""From a lab's numbers to what each blood sample shows: P4's level, and whether E2 is high or LH surges."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from math import inf, nextafter
from statistics import fmean
from typing import NamedTuple

from labeling.staging.evidence import HOUR, CutOffs, Result, assay_key

SAMPLES_FOR_BASELINE = 3
RAISED_FOR = {"E2": 84 * HOUR, "LH": 28 * HOUR}  # in one heat
DIRECTION_SHOWN_WITHIN = 72 * HOUR
CLEAR_CHANGE = 1.5  # between two intermediate values; assays vary by a tenth between runs
LITERATURE = CutOffs()


class P4(Enum):
    LOW = 0
    INTERMEDIATE = 1
    LUTEAL = 2


class Range(NamedTuple):
    """Where a value lies, ends included. It is on one side of a line only if all of it is."""

    least: float
    most: float


@dataclass(slots=True)
class Sample:
    at: float
    time_known: bool
    # The levels that it may be at: none if unmeasured, several if it straddles a line.
    p4: tuple[P4, ...] = ()
    p4_value: tuple[str, Range] | None = None  # with its assay
    rising: bool | None = None
    e2_high: bool | None = None
    surge: bool | None = None
    straddles: bool = False

    @property
    def level(self) -> P4 | None:
        return self.p4[0] if len(self.p4) == 1 else None

    @property
    def shows_heat(self) -> bool:
        return self.level is P4.LOW and bool(self.e2_high or self.surge)

    @property
    def is_quiet(self) -> bool:
        """Also how a sow reads who is not cycling."""
        return P4.LOW in self.p4 and not (self.e2_high or self.surge)


class _Series(NamedTuple):
    """Values that can be compared with one another."""

    analyte: str
    assay: str
    unit: str


_Draw = tuple[float, bool]


def read_samples(results: Iterable[Result], cut_offs: Mapping[str, CutOffs]) -> list[Sample]:
    """In order of time. `cut_offs` is by `assay_key`."""
    wells: dict[_Series, dict[_Draw, list[Range]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        if result.value is not None:
            series = _Series(result.analyte, assay_key(result.assay), result.unit)
            draw = result.drawn_at.timestamp(), result.time_known
            wells[series][draw].append(_range(result.comparator, result.value))

    samples: dict[_Draw, Sample] = {}
    calls: dict[tuple[_Draw, str], set[bool | None]] = defaultdict(set)
    for series, draws in sorted(wells.items()):
        lines = cut_offs.get(series.assay, LITERATURE)
        if not lines.usable:
            continue
        line = None if series.analyte == "P4" else _line(series, _baseline(series, draws), lines)
        for draw, ranges in draws.items():
            sample = samples.get(draw) or samples.setdefault(draw, Sample(*draw))
            value = Range(min(one.least for one in ranges), max(one.most for one in ranges))
            if series.analyte == "P4":
                _add_p4(sample, series.assay, value, lines)
            elif line:
                call = True if value.least >= line.most else False if value.most < line.least else None
                calls[draw, series.analyte].add(call)

    for (draw, analyte), said in calls.items():
        clear = said - {None}
        call = clear.pop() if len(clear) == 1 else None
        if analyte == "E2":
            samples[draw].e2_high = call
        else:
            samples[draw].surge = call
        samples[draw].straddles |= call is None
    return [samples[draw] for draw in sorted(samples)]


def _range(comparator: str, value: float) -> Range:
    match comparator:
        case "<":
            return Range(0, nextafter(value, 0))
        case "≤":
            return Range(0, value)
        case ">" | "≥":
            return Range(value, inf)
    return Range(value, value)


def _baseline(series: _Series, draws: dict[_Draw, list[Range]]) -> Range | None:
    """The lower quartile by nearest rank, since interpolating among three values would take in a peak."""
    means = [[fmean(ends) for ends in zip(*wells, strict=True)] for wells in draws.values()]
    if len(means) < SAMPLES_FOR_BASELINE:
        return None
    least, most = (sorted(ends)[(len(means) - 1) // 4] for ends in zip(*means, strict=True))
    # If she was bled only round one heat, every value may be a raised one, and her baseline lies lower.
    within_one_heat = max(draws)[0] - min(draws)[0] <= RAISED_FOR[series.analyte]
    return Range(0 if within_one_heat else least, most)


def _line(series: _Series, baseline: Range | None, lines: CutOffs) -> Range | None:
    """Where high begins. It is a range when her baseline is censored or not known."""
    if series.analyte == "E2":
        if not baseline:
            return Range(lines.e2_low_without_baseline, lines.e2_high_without_baseline)
        return _above(baseline, lines.e2_times_baseline, lines.e2_least)
    if series.unit == "ng/mL":
        return _above(baseline or Range(0, 0), lines.lh_times_baseline, lines.lh_least)
    return _above(baseline, lines.lh_times_baseline, 0) if baseline and baseline.most else None


def _above(baseline: Range, times: float, least: float) -> Range:
    # Rounded, or 3.3 would be less than three times 1.1.
    return Range(*(max(round(end * times, 9), least) for end in baseline))


def _add_p4(sample: Sample, assay: str, value: Range, lines: CutOffs) -> None:
    levels = [(end >= lines.p4_low) + (end >= lines.p4_luteal) for end in value]
    levels += [level.value for level in sample.p4]
    sample.p4 = tuple(P4(level) for level in range(min(levels), max(levels) + 1))
    sample.p4_value = assay, value
    sample.straddles |= sample.level is None


def find_directions(samples: list[Sample]) -> None:
    """Mark each intermediate P4 as rising or falling, where its neighbours show which."""
    for index, sample in enumerate(samples):
        if sample.level is P4.INTERMEDIATE:
            before = _compare_with_nearest(sample, (samples[i] for i in range(index - 1, -1, -1)))
            after = _compare_with_nearest(sample, (samples[i] for i in range(index + 1, len(samples))))
            trend = after - before
            sample.rising = trend > 0 if trend else None


def _compare_with_nearest(sample: Sample, others: Iterable[Sample]) -> int:
    """1 if the nearest clearly different P4 is higher, -1 if it is lower, 0 if none is near."""
    for other in others:
        if abs(other.at - sample.at) > DIRECTION_SHOWN_WITHIN:
            break
        if other.level is not P4.INTERMEDIATE:
            return 1 if other.level is P4.LUTEAL else -1
        assert sample.p4_value
        assert other.p4_value
        (assay, own), (other_assay, theirs) = sample.p4_value, other.p4_value
        if assay == other_assay and theirs.least >= own.most * CLEAR_CHANGE:
            return 1
        if assay == other_assay and own.least >= theirs.most * CLEAR_CHANGE:
            return -1
    return 0
