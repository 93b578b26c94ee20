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
    # New arrays for each step would cost more than the arithmetic.
    maps = np.empty((5, min(rows + 2 * RADIUS, height), width), np.float32)
    strips = (slice(top, top + rows + 2 * RADIUS) for top in range(0, height - 2 * RADIUS, rows))
    total = sum(_strip_total(first[strip], second[strip], maps) for strip in strips)
    return total / ((height - 2 * RADIUS) * (width - 2 * RADIUS))


def _strip_total(first: np.ndarray, second: np.ndarray, maps: np.ndarray) -> float:
    """In terms of the pictures' sum and difference, the formula needs four blurs instead of five."""
    values, mean_both, spread_both, mean_apart, spread_apart = maps[:, : len(first)]
    _moments(cv2.add(first, second, values, dtype=cv2.CV_32F), mean_both, spread_both)
    _moments(cv2.subtract(first, second, values, dtype=cv2.CV_32F), mean_apart, spread_apart)
    mean_both += 2 * C1
    spread_both += 2 * C2
    alike = np.subtract(mean_both, mean_apart, out=values)
    mean_both += mean_apart
    alike *= np.subtract(spread_both, spread_apart, out=mean_apart)
    spread_both += spread_apart
    alike /= np.multiply(mean_both, spread_both, out=mean_both)
    return float(cv2.sumElems(alike[RADIUS:-RADIUS, RADIUS:-RADIUS])[0])


def _moments(values: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> None:
    """Writes each window's squared mean and its variance, and spoils `values`."""
    np.square(cv2.sepFilter2D(values, cv2.CV_32F, WINDOW, WINDOW, mean), out=mean)
    cv2.sepFilter2D(np.square(values, out=values), cv2.CV_32F, WINDOW, WINDOW, spread)
    spread -= mean
