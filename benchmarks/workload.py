"""The simulated records that both sides are loaded with."""

import math
from random import Random

WIDTH, HEIGHT = 1920, 1080
FRAMES_PER_PIG = 50
PAGE_SIZE = 30
EYE_BOX = (900.0, 500.0, 26.0, 14.0)
EXPORTED_FRAMES = 5000
PIGS_IN_A_PEN = (13, 14, 14, 13, 14)
EXPORTED_OUTLINES = EXPORTED_FRAMES // len(PIGS_IN_A_PEN) * sum(PIGS_IN_A_PEN)
CROWD = 20
CORNERS = 24


def pig_count(frames: int) -> int:
    return max(frames // FRAMES_PER_PIG, 1)


def outlines(frame: int, count: int | None = None) -> list[list[tuple[float, float]]]:
    chance = Random(frame)
    return [_oval(chance) for _ in range(count or PIGS_IN_A_PEN[frame % len(PIGS_IN_A_PEN)])]


def _oval(chance: Random) -> list[tuple[float, float]]:
    centre = complex(chance.uniform(200, WIDTH - 200), chance.uniform(200, HEIGHT - 200))
    heading = 1j ** chance.uniform(0, 4)
    angles = (2 * math.pi * corner / CORNERS for corner in range(CORNERS))
    points = (centre + heading * complex(150 * math.cos(angle), 55 * math.sin(angle)) for angle in angles)
    return [(point.real, point.imag) for point in points]
