"""Mending a shape where it was clicked, and leaving the rest of it pixel for pixel."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from inference.segmentation.embedding import MASK_SIDE
from inference.segmentation.prompts import Click, Prompt

ANCHOR_GRID = 64  # samples along the shape's longer side


def is_fresh_start(shape: np.ndarray, prompt: Prompt) -> bool:
    """A box, or a first click that adds what the shape already has, asks for a whole new outline."""
    if prompt.box:
        return True
    first = prompt.clicks[0]
    return first.is_inside and bool(shape[_pixel(first, shape)])


def anchor_in(shape: np.ndarray, clicks: Sequence[Click]) -> Click:
    """A click that tells SAM which pig is meant: deep in the shape, and far from what is taken away."""
    rows, columns = extent(shape)
    step = math.ceil(max(shape[rows, columns].shape) / ANCHOR_GRID)
    if not shape[rows, columns][::step, ::step].any():  # too thin to sample
        step = 1
    kept = shape[rows, columns][::step, ::step].copy()
    down, across = np.nonzero(kept)
    ys, xs = rows.start + step * down + 0.5, columns.start + step * across + 0.5
    if away := [click for click in clicks if not click.is_inside]:
        distances = np.full(len(xs), np.inf)
        for click in away:
            distances = np.minimum(distances, np.hypot(xs - click.x, ys - click.y))
        kept[down, across] = distances >= np.median(distances)
    deepest = ndimage.distance_transform_edt(np.pad(kept, 1))[down + 1, across + 1].argmax()
    return Click(float(xs[deepest]), float(ys[deepest]), is_inside=True)


def patch(shape: np.ndarray, proposal: np.ndarray, clicks: Sequence[Click]) -> np.ndarray:
    """The shape, with those of the proposal's changes that a click lies on."""
    patched, window = shape.copy(order="F"), extent(shape | proposal)
    # Two outlines of one pig differ by slivers all round, which would join every change into one.
    sliver = 2 * math.ceil(max(shape.shape) / MASK_SIDE / 2) + 1
    for is_inside in {click.is_inside for click in clicks}:
        clicked = np.zeros_like(shape)
        for click in clicks:
            clicked[_pixel(click, shape)] |= click.is_inside == is_inside
        changed = (proposal[window] == is_inside) & (shape[window] != is_inside)
        broad = ndimage.maximum_filter(ndimage.minimum_filter(changed, sliver), sliver)
        parts, count = ndimage.label(broad | (clicked[window] & changed))
        is_chosen = np.zeros(count + 1, bool)
        is_chosen[parts[clicked[window] & changed]] = True
        patched[window][changed & ndimage.maximum_filter(is_chosen[parts], 3 * sliver)] = is_inside
    return patched


def _pixel(click: Click, shape: np.ndarray) -> tuple[int, int]:
    return min(int(click.y), shape.shape[0] - 1), min(int(click.x), shape.shape[1] - 1)


def extent(pixels: np.ndarray) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
