from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.sample.cycles import hormones_at, stage_at
from labeling.staging.bands import bands_of
from labeling.staging.cycle import Cycle
from labeling.staging.evidence import CutOffs, Event, Result
from labeling.staging.sentences import explain

NOW = datetime(2026, 3, 29, 8, tzinfo=UTC)  # Europe's clocks went forward that night
UNITS = {"E2": "pg/mL", "P4": "ng/mL", "LH": "ng/mL"}
SURGE = {"E2": 30, "P4": 0.4, "LH": 7}
E2_HIGH = {"E2": 40, "P4": 0.4, "LH": 0.8}
LOW = {"E2": 5, "P4": 0.4, "LH": 0.8}
INTERMEDIATE = {"E2": 5, "P4": 3, "LH": 0.8}
LUTEAL = {"E2": 5, "P4": 25, "LH": 1.2}
seeded = settings(derandomize=True, max_examples=60, deadline=None)


def results(samples, time_known=True, assay="", units=UNITS):
    """A value is a number, a text such as "<0.2", or a list of wells."""
    return [
        Result(
            analyte,
            NOW + timedelta(hours=hours),
            time_known,
            assay,
            str(well)[0] if isinstance(well, str) else "",
            float(well[1:]) if isinstance(well, str) else well,
            units[analyte],
        )
        for hours, values in samples.items()
        for analyte, wells in values.items()
        for well in (wells if isinstance(wells, list) else [wells])
    ]


def event(kind, days, finding="", until=None):
    last = None if until is None else NOW + timedelta(days=until)
    return Event(kind, NOW + timedelta(days=days), finding=finding, until=last)


def verdict(samples, *events, cut_offs=None, **options):
    return Cycle(results(samples, **options), events, cut_offs).at(NOW)


def call(*evidence, **options):
    found = verdict(*evidence, **options)
    return found.stage, found.certainty if found.is_staged else found.reason


@pytest.mark.parametrize(
    ("samples", "stage", "certainty", "support"),
    [
        ({0: SURGE}, "mid-estrus", "firm", {"mid": 100}),
        ({0: E2_HIGH}, "pre-estrus", "probable", {"pre": 91, "mid": 9}),
        ({0: {"E2": 40, "P4": 0.4}}, "unknown", "unknown", {"pre": 77, "mid": 23}),
        ({0: LOW}, "unknown", "unknown", {"not": 42, "pre": 25, "mid": 21, "late": 12}),
        ({-24: E2_HIGH, 0: LOW}, "mid-estrus", "firm", {"mid": 100}),
        ({-24: SURGE, 0: LOW}, "mid-estrus", "firm", {"mid": 100}),
        ({0: INTERMEDIATE}, "unknown", "unknown", {"not": 69, "late": 31}),
        ({-48: E2_HIGH, 0: INTERMEDIATE}, "late-estrus", "firm", {"late": 100}),
        ({-48: SURGE, 0: INTERMEDIATE}, "late-estrus", "firm", {"late": 100}),
        ({-48: LUTEAL, 0: INTERMEDIATE}, "not-estrus", "firm", {"not": 100}),
        ({0: LUTEAL}, "not-estrus", "probable", {"not": 96, "late": 4}),
        ({-24: LUTEAL, 0: SURGE}, "conflict", "conflict", {}),
    ],
)
def test_the_worked_cases(samples, stage, certainty, support):
    found = verdict(samples)
    assert (found.stage, found.certainty) == (stage, certainty)
    assert {name.split("-")[0]: round(share * 100) for name, share in found.support.items()} == support


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        ({}, ("unknown", "no-sample")),
        ({-48: LUTEAL}, ("not-estrus", "probable")),
        ({-48.1: LUTEAL}, ("unknown", "no-sample")),
        ({-84: LUTEAL, 84: LUTEAL}, ("not-estrus", "firm")),
        ({-90: LUTEAL, 90: LUTEAL}, ("unknown", "no-sample")),
        ({0: {"E2": 40, "LH": 8}}, ("unknown", "no-p4")),
        ({0: SURGE | {"P4": None}}, ("unknown", "no-p4")),
        ({0: LUTEAL | {"LH": 9, "E2": 300}}, ("not-estrus", "probable")),
        # Censored values and wells count only when they are wholly on one side of the line.
        ({0: SURGE | {"P4": "<1.5"}}, ("mid-estrus", "firm")),
        ({0: SURGE | {"P4": "<2.5"}}, ("unknown", "straddles")),
        ({0: {"P4": ">2.5"}}, ("unknown", "straddles")),
        ({0: {"P4": ">5"}}, ("not-estrus", "probable")),
        ({0: {"P4": [4.8, 5.6]}}, ("unknown", "straddles")),
        ({0: E2_HIGH | {"LH": [2.9, 3.4]}}, ("unknown", "straddles")),
        ({-24: E2_HIGH, 0: LOW | {"E2": "<20"}}, ("unknown", "straddles")),
        ({-24: SURGE, 0: LOW | {"P4": "<2.5"}}, ("mid-estrus", "firm")),
        # The direction of an intermediate P4.
        ({-24: {"P4": 0.5}, 0: {"P4": 3}}, ("late-estrus", "firm")),
        ({0: {"P4": 3}, 24: {"P4": 0.5}}, ("not-estrus", "firm")),
        ({0: {"P4": 1.8}, 24: {"P4": 4}}, ("late-estrus", "firm")),
        ({0: {"P4": 3}, 24: {"P4": 3.2}}, ("unknown", "undecided")),
        # Low values alone.
        (dict.fromkeys(range(-120, 121, 24), LOW), ("unknown", "all-low")),
        (dict.fromkeys([-250, -82, 86], LOW), ("not-estrus", "probable")),
        (dict.fromkeys(range(-240, -23, 24), LOW) | {0: E2_HIGH}, ("pre-estrus", "firm")),
        # A rest ends in a heat, so it does not explain a low P4 beside luteal ones.
        ({-4: LOW, 0: LUTEAL, 72: LUTEAL}, ("conflict", "samples-disagree")),
        ({-116: LOW, -42: LUTEAL, 9: E2_HIGH}, ("conflict", "samples-disagree")),
        (dict.fromkeys(range(-200, -100, 24), LOW) | {0: LOW, 110: LUTEAL}, ("unknown", "undecided")),
        # Bled only in heat, her lowest value is no baseline.
        ({-48: E2_HIGH, -24: E2_HIGH, 0: SURGE}, ("mid-estrus", "firm")),
        ({-4: SURGE, 0: SURGE, 4: SURGE}, ("unknown", "straddles")),
        # No normal cycle.
        (
            dict.fromkeys(range(-96, 97, 48), E2_HIGH) | dict.fromkeys([-900, -700], LOW),
            ("unknown", "long-e2"),
        ),
        (dict.fromkeys(range(-72, 73, 48), INTERMEDIATE), ("unknown", "long-intermediate")),
        ({0: SURGE, 130: LOW}, ("unknown", "no-rise")),
        ({0: SURGE, 130: LUTEAL, 420: LOW, 504: SURGE}, ("mid-estrus", "firm")),
    ],
)
def test_what_samples_can_and_cannot_say(samples, expected):
    assert call(samples) == expected


def test_e2_and_lh_are_judged_against_her_own_baseline_on_that_assay():
    earlier = dict.fromkeys([-300, -280, -260], LUTEAL)
    assert call({0: E2_HIGH | {"E2": 18}}) == ("unknown", "straddles")
    assert call(earlier | {0: E2_HIGH | {"E2": 18}}) == ("pre-estrus", "probable")
    high_baseline = dict.fromkeys(earlier, LUTEAL | {"E2": 30})
    assert call(high_baseline | {0: E2_HIGH}) == ("unknown", "all-low")
    other_assay = results(high_baseline, assay="ELISA") + results({0: E2_HIGH})
    assert Cycle(other_assay).at(NOW).stage == "pre-estrus"


def test_lh_by_activity_needs_a_baseline():
    units, now = UNITS | {"LH": "mIU/mL"}, {0: {"P4": 0.4, "LH": 3.3}}
    assert call(now, units=units) == ("unknown", "all-low")
    earlier = dict.fromkeys([-300, -280], LUTEAL | {"LH": 1.1})
    assert call(earlier | now, units=units) == ("mid-estrus", "firm")


def test_a_date_without_a_time_is_the_whole_day():
    assert verdict({0: SURGE}, time_known=False).support == {"mid-estrus": 0.75, "pre-estrus": 0.25}


def test_each_assay_has_its_own_cut_offs():
    sample = {0: SURGE | {"P4": 2}}
    assert call(sample, assay="Kit  A", cut_offs={"kit a": CutOffs(p4_low=2.5)}) == ("mid-estrus", "firm")
    assert call(sample, assay="Kit B", cut_offs={"kit a": CutOffs(p4_low=2.5)})[0] == "unknown"
    assert call(sample, cut_offs={"": CutOffs(usable=False)}) == ("unknown", "no-cut-offs")


CONFIRMED = [event("insemination", -60), event("pregnancy-check", -35, "pregnant")]


@pytest.mark.parametrize(
    ("samples", "events", "stage", "reason"),
    [
        ({}, CONFIRMED, "not-estrus", "pregnant"),
        ({}, CONFIRMED[:1], "unknown", "no-sample"),
        ({0: LUTEAL | {"E2": 400}}, CONFIRMED, "not-estrus", "pregnant"),
        ({-10: SURGE}, CONFIRMED, "conflict", "against-record"),
        ({0: SURGE}, [*CONFIRMED, event("insemination", 0.5)], "mid-estrus", "samples-fit"),
        (
            {},
            [event("insemination", -130), event("pregnancy-check", -100, "pregnant")],
            "unknown",
            "no-sample",
        ),
        ({0: LOW}, [event("farrowing", -25), event("weaning", 3)], "not-estrus", "lactating"),
        ({}, [event("farrowing", -10)], "not-estrus", "lactating"),
        ({}, [event("farrowing", -30)], "unknown", "no-sample"),
        ({0: LOW}, [event("treatment", -10, "altrenogest", until=4)], "not-estrus", "altrenogest"),
        ({0: E2_HIGH}, [event("treatment", -2, "altrenogest", until=4)], "conflict", "against-record"),
        ({0: SURGE}, [event("treatment", -3, "induction")], "unknown", "induction"),
        ({0: SURGE}, [event("treatment", -8, "induction")], "mid-estrus", "samples-fit"),
        ({0: SURGE}, [event("pregnancy-check", -6, "cysts")], "unknown", "cysts"),
        ({0: SURGE}, [event("removal", -1)], "unknown", "removed"),
        ({-40: LUTEAL, 0: E2_HIGH}, [event("weaning", -1)], "pre-estrus", "samples-fit"),
        ({-48: LOW, 0: INTERMEDIATE}, [event("weaning", -1)], "unknown", "undecided"),
        ({0: LOW}, [event("back-pressure", -0.2, "standing")], "mid-estrus", "stood"),
        ({0: LOW}, [event("back-pressure", -0.3, "standing")], "unknown", "all-low"),
        ({0: LOW}, [event("back-pressure", 0, "not-standing")], "unknown", "all-low"),
        ({0: LUTEAL}, [event("back-pressure", 0.1, "standing")], "conflict", "stood-out-of-heat"),
        ({}, [*CONFIRMED, event("back-pressure", 0, "standing")], "conflict", "stood-out-of-heat"),
        (
            dict.fromkeys([-250, -82, 86], LOW),
            [event("back-pressure", -3, "standing")],
            "unknown",
            "no-sample",
        ),
    ],
)
def test_herd_records_come_first(samples, events, stage, reason):
    found = verdict(samples, *events)
    assert (found.stage, found.reason) == (stage, reason)
    assert len(explain(found)) > 15


@pytest.mark.parametrize(
    ("samples", "sentence"),
    [
        ({-70: E2_HIGH, -22: SURGE, 2: LOW}, "LH surge 22 h earlier, E2 down and P4 still low 2 h later."),
        (
            {0: {"E2": 40, "P4": 0.4}},
            "E2 high with P4 low at this time. Possible: pre-estrus 77%, mid-estrus 23%.",
        ),
        (
            {-24: LUTEAL, 0: SURGE},
            "P4 luteal 24 h earlier, LH surge at this time. No normal cycle fits these.",
        ),
    ],
)
def test_the_sentence_names_the_samples_that_decided(samples, sentence):
    assert explain(verdict(samples)).startswith(sentence)


bleedings = st.dictionaries(
    st.integers(-800, 800).map(lambda quarters: quarters / 4),
    st.sampled_from([SURGE, E2_HIGH, LOW, INTERMEDIATE, LUTEAL, {"P4": "<2.5"}, {"P4": [1.4, 2], "E2": 20}]),
    max_size=6,
)


@seeded
@given(bleedings, st.randoms(), st.sampled_from(["Europe/Berlin", "Asia/Kathmandu", "Pacific/Chatham"]))
def test_row_order_and_time_zone_change_nothing(samples, random, zone):
    rows = [row._replace(drawn_at=row.drawn_at.astimezone(ZoneInfo(zone))) for row in results(samples)]
    random.shuffle(rows)
    moved, plain = Cycle(rows).at(NOW.astimezone(ZoneInfo(zone))), verdict(samples)
    assert (moved, explain(moved)) == (plain, explain(plain))


@seeded
@given(bleedings)
def test_samples_agree_or_not_whatever_minute_a_frame_was_taken(samples):
    near = {hours / 2: values for hours, values in samples.items()}
    for drawn in (near, {0: SURGE, 23.6: SURGE}):
        cycle = Cycle(results(drawn))
        verdicts = [cycle.at(NOW + timedelta(minutes=minute)) for minute in range(0, 60, 5)]
        assert len({found.stage == "conflict" for found in verdicts if found.drawn}) <= 1


@pytest.mark.parametrize("every", [12, 24, 48])
def test_simulated_cycles_are_staged_as_they_were_drawn(every):
    random, calls = Random(every), []
    for phase in range(0, every, 5):
        cycle = Cycle(
            results({hours: hormones_at(hours, random) for hours in range(phase - 504, 504, every)})
        )
        for hours in range(-200, 200, 7):
            found = cycle.at(NOW + timedelta(hours=hours))
            calls.append((found.certainty, found.stage == stage_at(hours)))
    assert sum(right for _certainty, right in calls) > 0.75 * len(calls)
    assert calls.count(("firm", False)) <= 0.01 * len(calls)


def test_bands_say_what_each_moment_is_told():
    samples = {hours + 0.3: hormones_at(hours, Random(0)) for hours in range(-200, 200, 24)}
    cycle = Cycle(results(samples), [event("farrowing", -40), event("weaning", -14)])
    bands = bands_of(cycle)
    assert {band.stage for band in bands} == {"not-estrus", "pre-estrus", "mid-estrus", "late-estrus"}
    for hours in range(-1100, 400):
        moment = NOW + timedelta(hours=hours, minutes=40)
        banded = [(band.stage, band.certainty) for band in bands if band.since <= moment < band.until]
        found = cycle.at(moment)
        assert banded == ([] if found.stage == "unknown" else [(found.stage, found.certainty)])
