"""A mask as one polygon, for formats that hold nothing else."""

from dataclasses import dataclass

import numpy as np

from inference import masks
from inference.masks import Rle
from inference.opencv import cv2

TOLERANCE = 0.9  # pixels
EXACT_UP_TO = 64  # corners; so short a ring gains little from being simplified, and could vanish
CANDIDATES = 200  # points of a ring that are tried as the end of a joining line


@dataclass(frozen=True)
class Outline:
    points: np.ndarray  # x, y, on the corners of pixels
    has_holes: bool
    has_parts: bool


def trace(mask: Rle) -> Outline:
    """Holes and further parts hang on lines that are walked there and back, and so enclose nothing."""
    left, top, width, height = map(int, masks.bounding_box(mask))
    inside = masks.decode_box(mask).astype(np.uint8, order="C")
    # OpenCV goes through the centres of pixels. At twice the size, those round to the corners.
    doubled = cv2.resize(inside, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
    contours, hierarchy = cv2.findContours(doubled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    rings = sorted((_simplified((contour[:, 0] + 1) // 2) for contour in contours), key=len, reverse=True)
    parts = int((hierarchy[0, :, 3] < 0).sum())
    points = np.add(_joined(rings), (left, top))
    return Outline(points, has_holes=len(rings) > parts, has_parts=parts > 1)


def _simplified(ring: np.ndarray) -> np.ndarray:
    ring = ring[(ring != np.roll(ring, 1, axis=0)).any(axis=1)]
    if len(ring) <= EXACT_UP_TO:
        return ring
    fewer = cv2.approxPolyDP(ring, TOLERANCE, closed=True)[:, 0]
    return fewer if len(fewer) >= 3 and cv2.contourArea(fewer) > cv2.arcLength(fewer, closed=True) else ring


def _joined(rings: list[np.ndarray]) -> np.ndarray:
    main, *others = rings
    detours = []
    for ring in others:
        step, ring_step = (len(points) // CANDIDATES + 1 for points in (main, ring))
        distances = np.abs(main[::step, None] - ring[None, ::ring_step]).sum(axis=2)
        start, entry = np.unravel_index(distances.argmin(), distances.shape)
        ring = np.roll(ring, -entry * ring_step, axis=0)
        detours.append((int(start) * step, np.vstack([main[start * step], ring, ring[0]])))
    places = [place for place, detour in detours for _point in detour]
    return np.insert(main, places, np.vstack([detour for _place, detour in detours]), 0) if others else main
