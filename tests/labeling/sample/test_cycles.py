from random import Random

import pytest

from labeling.sample.cycles import CYCLE_HOURS, hormones_at, stage_at


@pytest.mark.parametrize("cycle", [-2, 0, 3])
@pytest.mark.parametrize(
    ("edge", "before", "after"),
    [
        (-84, "not-estrus", "pre-estrus"),
        (-12, "pre-estrus", "mid-estrus"),
        (36, "mid-estrus", "late-estrus"),
        (84, "late-estrus", "not-estrus"),
    ],
)
def test_stages_change_at_the_same_hours_of_every_cycle(edge, before, after, cycle):
    hours = edge + cycle * CYCLE_HOURS
    assert (stage_at(hours - 0.01), stage_at(hours)) == (before, after)


def test_no_sample_rules_out_the_hour_at_which_it_was_drawn():
    random = Random(0)
    patterns = set()
    for hours in list(range(-216, CYCLE_HOURS - 216)) * 20:
        levels = hormones_at(hours + CYCLE_HOURS * random.randint(-2, 2), random)
        if levels["P4"] >= 5:
            pattern, possible = "luteal", not -96 <= hours <= 72
        elif levels["P4"] >= 1.5:
            pattern, possible = "intermediate", 40 <= hours <= 90 or -180 <= hours <= -90
        elif levels["LH"] >= 3:
            pattern, possible = "surge", -12 <= hours <= 12
        elif levels["E2"] >= 15:
            pattern, possible = "E2 high", -72 <= hours <= -6
        else:
            pattern, possible = "all low", -144 <= hours <= -48 or 6 <= hours <= 54
        assert possible, (hours, levels)
        patterns.add(pattern)
    assert len(patterns) == 5


def test_noise_comes_from_the_given_generator():
    assert hormones_at(0, Random(1)) == hormones_at(0, Random(1)) != hormones_at(0, Random(2))
