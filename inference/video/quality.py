"""Telling frames that nobody could label."""

from enum import StrEnum

import cv2
import numpy as np

WORKING_WIDTH, LEAST_SIDE = 480, 16
BLACK_LEVEL, BLACK_SHARE = 16, 0.97  # the rest leaves room for a burnt-in clock and name
TILES = 6
FLAT_ENERGY = 0.02
MIN_SHARPNESS = 0.2


class Flaw(StrEnum):
    DAMAGED = "damaged"
    BLACK = "black"
    BLURRED = "blurred"


def flaw_of(grey: np.ndarray, whole_width: int) -> Flaw | None:
    """A region is judged at the scale of its whole picture: pixel for pixel, any large one is soft."""
    shrink = max(min(round(whole_width / WORKING_WIDTH), min(grey.shape) // LEAST_SIDE), 1)
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    if np.count_nonzero(small < BLACK_LEVEL) >= BLACK_SHARE * small.size:
        return Flaw.BLACK
    return Flaw.BLURRED if sharpness(small) < MIN_SHARPNESS else None


def sharpness(grey: np.ndarray) -> float:
    """The share of its edges' energy that a slight blur takes away: little, if it was blurred already.

    A share does not depend on the light. It is the median over tiles, which a crisp clock cannot sway.
    """
    picture = grey.astype(np.float32)
    before, after = _edge_energy(picture), _edge_energy(cv2.GaussianBlur(picture, (0, 0), 1.5))
    has_edges = before > FLAT_ENERGY
    return float(np.median(1 - after[has_edges] / before[has_edges])) if has_edges.any() else 0


def _edge_energy(picture: np.ndarray) -> np.ndarray:
    across, down = (cv2.Sobel(picture, cv2.CV_32F, *way, scale=1 / 8) for way in [(1, 0), (0, 1)])
    return cv2.resize(across * across + down * down, (TILES, TILES), interpolation=cv2.INTER_AREA)
