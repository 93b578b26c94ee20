import random

import pytest

from labeling.blind.statistics import Pair, interval_by_sow, score


def test_a_worked_table():
    rows = [
        ("mid-estrus", "mid-estrus", 20),
        ("mid-estrus", "not-estrus", 5),
        ("mid-estrus", "unreadable", 50),
    ]
    rows += [("not-estrus", "mid-estrus", 10), ("not-estrus", "not-estrus", 15)]
    scored = score([Pair(sow % 5, stage, read) for stage, read, count in rows for sow in range(count)])
    assert (scored.readings, scored.sows, scored.unreadable, scored.commonest) == (100, 5, 0.5, 0.5)
    assert (scored.agreement, scored.kappa) == pytest.approx((0.7, 0.4))
    assert scored.confusion["not-estrus"]["mid-estrus"] == 10


def test_nothing_readable_or_too_few_sows_gives_no_figure():
    assert score([Pair(1, "mid-estrus", "unreadable")]).agreement is None
    two_sows = score([Pair(sow, "mid-estrus", "mid-estrus") for sow in (1, 2)] * 100)
    assert (two_sows.interval, two_sows.kappa, two_sows.beats_guessing) == (None, None, False)


def test_a_clean_sweep_is_worth_only_as_much_as_its_sows():
    assert interval_by_sow([(100, 100)] * 5) == pytest.approx((0.025**0.2, 1))


def test_one_eye_a_sow_gives_the_exact_binomial_interval():
    assert interval_by_sow([(1, 1)] * 8 + [(0, 1)] * 2) == pytest.approx((0.4439, 0.9748), abs=1e-4)


@pytest.mark.parametrize("sows", [4, 10, 40])
@pytest.mark.parametrize("likeness", [0.05, 0.5])
def test_the_interval_holds_the_truth_when_one_sows_eyes_are_alike(sows, likeness):
    chance, truth, spread, held = random.Random(1), 0.7, 1 / likeness - 1, 0
    for _trial in range(400):
        herd = [
            (chance.betavariate(truth * spread, (1 - truth) * spread), chance.randint(1, 30))
            for _ in range(sows)
        ]
        low, high = interval_by_sow([(sum(chance.random() < own for _ in range(n)), n) for own, n in herd])
        held += low <= truth <= high
    assert held / 400 >= 0.93
