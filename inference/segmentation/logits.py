"""SAM's small square of logits, positive where the object is."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy import ndimage

from inference.segmentation.embedding import MASK_SIDE
from inference.segmentation.repair import extent

SPECK_SHARE = 0.05  # of the mask's area
PINHOLE_SHARE = 0.01


def stability(logits: np.ndarray) -> float:
    """How little the mask changes with its threshold."""
    return int(np.count_nonzero(logits > 1)) / max(int(np.count_nonzero(logits > -1)), 1)


def tidy(logits: np.ndarray, clicked: Sequence[tuple[float, float]]) -> np.ndarray:
    """Without the specks and pinholes that nobody clicked on. `clicked` holds x, y from 0 to 1."""
    area = np.count_nonzero(logits > 0)
    columns, rows = np.minimum(np.reshape(clicked, (-1, 2)) * MASK_SIDE, MASK_SIDE - 1).astype(int).T
    for sign, share in ((1, SPECK_SHARE), (-1, PINHOLE_SHARE)):
        parts, count = ndimage.label(sign * logits > 0)
        if count > 1:
            sizes = np.bincount(parts.ravel())
            is_small = sizes < min(share * area, sizes[1:].max())
            is_small[0] = is_small[parts[rows, columns]] = False
            logits = np.where(is_small[parts], -logits, logits)
    return logits


def enlarge(logits: np.ndarray, width: int, height: int) -> np.ndarray:
    """Where the logits, stretched over the frame, are positive. Only the part that can be is worked out."""
    pixels = np.zeros((width, height), bool)
    if (inside := logits > 0).any():
        rows, columns = extent(inside)
        (left, right), (top, bottom) = _reach(columns, width), _reach(rows, height)
        source = np.array([top / height, left / width, bottom / height, right / width]) * MASK_SIDE
        part = Image.fromarray(logits.T).resize(
            (bottom - top, right - left), Image.Resampling.BILINEAR, box=tuple(source)
        )
        pixels[left:right, top:bottom] = np.asarray(part) > 0
    return pixels.T  # column by column, as run lengths are counted


def _reach(cells: slice, length: int) -> tuple[int, int]:
    scale = length / MASK_SIDE
    return max(math.floor((cells.start - 1) * scale), 0), min(math.ceil((cells.stop + 1) * scale), length)
