"""A simulated sow's cycle: plausible enough for a demonstration, and no reference range."""

from random import Random

import numpy as np

CYCLE_HOURS = 504
ASSAY_NOISE = 0.08  # standard deviation, as a share of the value

# Hours after the LH surge: level. E2 is in pg/mL, P4 and LH in ng/mL.
CURVES: dict[str, dict[int, float]] = {
    "E2": {-144: 6, -96: 8, -72: 12, -48: 30, -24: 42, -11: 48, 0: 28, 10: 9, 24: 6, 48: 5, 288: 5},
    "P4": {-168: 26, -144: 10, -120: 2, -96: 0.7, 0: 0.4, 34: 0.6, 48: 1.6, 72: 3.6, 96: 8, 168: 24, 288: 33},
    "LH": {-96: 0.7, -24: 0.7, -14: 1, -8: 4.5, 0: 8, 8: 4.5, 14: 1.5, 24: 1.2, 48: 0.9, 240: 1.1},
}


def stage_at(hours_after_surge: float) -> str:
    hours = (hours_after_surge + 84) % CYCLE_HOURS - 84
    for end, stage in ((-12, "pre-estrus"), (36, "mid-estrus"), (84, "late-estrus")):
        if hours < end:
            return stage
    return "not-estrus"


def hormones_at(hours_after_surge: float, random: Random) -> dict[str, float]:
    levels = {}
    for hormone, curve in CURVES.items():
        level = np.interp(hours_after_surge, list(curve), list(curve.values()), period=CYCLE_HOURS)
        # Bounded, so that no freak result contradicts the stage.
        error = min(max(random.gauss(0, 1), -2), 2) * ASSAY_NOISE
        levels[hormone] = round(float(level) * (1 + error), 1 if hormone == "E2" else 2)
    return levels
