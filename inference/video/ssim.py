"""Structural similarity (Wang et al., 2004), with an 11 by 11 Gaussian window of sigma 1.5."""

import cv2
import numpy as np

RADIUS = 5
WINDOW = cv2.getGaussianKernel(2 * RADIUS + 1, 1.5, cv2.CV_32F)
C1, C2 = (0.01 * 255) ** 2, (0.03 * 255) ** 2
STRIP_PIXELS = 60_000  # so that a strip's maps stay in the processor's cache


def ssim(first: np.ndarray, second: np.ndarray) -> float:
    """Of two 8-bit grey pictures, over every window that lies wholly inside them."""
    height, width = first.shape
    rows = max(STRIP_PIXELS // width, 8 * RADIUS)
    strips = (slice(top, top + rows + 2 * RADIUS) for top in range(0, height - 2 * RADIUS, rows))
    total = sum(_strip_total(first[strip], second[strip]) for strip in strips)
    return total / ((height - 2 * RADIUS) * (width - 2 * RADIUS))


def _strip_total(first: np.ndarray, second: np.ndarray) -> float:
    # In terms of the sum and the difference, the formula needs four blurs instead of five.
    both, apart = np.add(first, second, dtype=np.float32), np.subtract(first, second, dtype=np.float32)
    mean_both, mean_apart = np.square(_blur(both)), np.square(_blur(apart))
    spread_both, spread_apart = _blur(np.square(both)) - mean_both, _blur(np.square(apart)) - mean_apart
    mean_both += 2 * C1
    spread_both += 2 * C2
    alike = (mean_both - mean_apart) * (spread_both - spread_apart)
    alike /= (mean_both + mean_apart) * (spread_both + spread_apart)
    return float(cv2.sumElems(alike[:, RADIUS:-RADIUS])[0])


def _blur(values: np.ndarray) -> np.ndarray:
    return cv2.sepFilter2D(values, cv2.CV_32F, WINDOW, WINDOW)[RADIUS:-RADIUS]
