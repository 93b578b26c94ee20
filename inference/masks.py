"""Masks as COCO run-length encodings (RLE), checked before pycocotools' C code trusts them."""

import math
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from pycocotools import mask as coco_mask

from inference.errors import InputError

# x, y, width, height, in pixels
Box = tuple[float, float, float, float]

MAX_OUTLINE_LENGTH = 2_000_000  # pixels; pycocotools allocates in proportion to it
MAX_RLE_LENGTH = 4_000_000  # characters; an animal takes a few thousand


class Rle(TypedDict):
    size: list[int]  # height, width
    counts: str


def encode(pixels: np.ndarray) -> Rle:
    return _as_text(coco_mask.encode(np.asfortranarray(pixels, dtype=np.uint8)))


def decode(mask: Rle) -> np.ndarray:
    runs = runs_of(mask["counts"])
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(mask["size"], order="F")


def decode_box(mask: Rle) -> np.ndarray:
    """Only the pixels of its bounding box."""
    left, top, width, height = map(int, bounding_box(mask))
    rows = mask["size"][0]
    edges = np.cumsum(runs_of(mask["counts"])).clip(left * rows, (left + width) * rows)
    columns = np.repeat(np.arange(len(edges)) % 2 == 1, np.diff(edges, prepend=left * rows))
    return columns.reshape((rows, width), order="F")[top : top + height]


def area(mask: Rle) -> int:
    return int(coco_mask.area(mask))


def bounding_box(mask: Rle) -> Box:
    x, y, width, height = coco_mask.toBbox(mask).tolist()
    return x, y, width, height


def from_runs(size: Sequence[int], counts: str | Sequence[int], *, width: int, height: int) -> Rle:
    """Check an RLE, compressed or not, and return the one spelling that equal masks share."""
    if list(size) != [height, width]:
        raise InputError(f"its mask has the size {list(size)}, but the image has [{height}, {width}]")
    runs = runs_of(counts).tolist() if isinstance(counts, str) else list(counts)
    if min(runs, default=0) < 0 or sum(runs) != width * height:
        raise InputError("its mask's run lengths do not add up to the image")
    merged = _without_empty_runs(runs) if 0 in runs[1:] else runs
    return _as_text(coco_mask.frPyObjects({"size": [height, width], "counts": merged}, height, width))


def from_polygons(polygons: Sequence[Sequence[float]], *, width: int, height: int) -> Rle:
    """One mask from all the parts of an outline, each a flat list of x, y."""
    # pycocotools would take a list of four numbers for a box.
    rings = [list(ring) for ring in polygons if len(ring) >= 6]
    if not rings or any(len(ring) % 2 for ring in rings):
        raise InputError("its outline is not a list of at least three x, y points")
    points = [np.reshape(ring, (-1, 2)) for ring in rings]
    if not all(np.abs(ring).max() <= 4 * max(width, height) for ring in points):
        raise InputError("its outline lies far outside the image")
    if sum(np.abs(np.diff(ring, axis=0)).sum() for ring in points) > MAX_OUTLINE_LENGTH:
        raise InputError(f"its outline is longer than the limit of {MAX_OUTLINE_LENGTH:,} pixels")
    return _as_text(coco_mask.merge(coco_mask.frPyObjects(rings, height, width)))


def from_patch(pixels: np.ndarray, left: int, top: int, *, width: int, height: int) -> Rle:
    """A mask from a small picture of it, without making a picture of the whole image."""
    inside = pixels[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
    edges = np.diff(inside.T.astype(bool), axis=1, prepend=False, append=False) if inside.size else inside.T
    columns, rows = np.nonzero(edges)
    places = (columns + min(max(left, 0), width)) * height + rows + min(max(top, 0), height)
    runs = np.diff(places, prepend=0, append=width * height)
    return from_runs([height, width], runs.tolist(), width=width, height=height)


def union(parts: Sequence[Rle]) -> Rle:
    return _as_text(coco_mask.merge(list(parts)))


def clip_box(box: Sequence[float], *, width: int, height: int) -> Box:
    """The part of a box that lies in the image."""
    if len(box) != 4 or not all(math.isfinite(number) for number in box):
        raise InputError("its box is not four numbers")
    left, top = max(box[0], 0), max(box[1], 0)
    right, bottom = min(box[0] + box[2], width), min(box[1] + box[3], height)
    clipped = round(left, 2), round(top, 2), round(right - left, 2), round(bottom - top, 2)
    if clipped[2] <= 0 or clipped[3] <= 0:
        raise InputError("its box is empty or outside the image")
    return clipped


def _as_text(mask: dict) -> Rle:
    return {"size": [int(side) for side in mask["size"]], "counts": mask["counts"].decode("ascii")}


def runs_of(counts: str) -> np.ndarray:
    """Five bits a character, low bits first; from the fourth on, a run is relative to the last but one."""
    invalid = InputError("its mask is not a valid run-length encoding")
    if not counts:
        return np.zeros(0, np.int64)
    if len(counts) > MAX_RLE_LENGTH:
        raise InputError(f"its mask is longer than the limit of {MAX_RLE_LENGTH:,} characters")
    if not counts.isascii():
        raise invalid
    codes = np.frombuffer(counts.encode(), np.uint8) - np.uint8(48)
    if codes.max() >= 64 or codes[-1] & 0x20:
        raise invalid
    ends = np.flatnonzero(codes < 0x20) + 1
    starts = np.concatenate(([0], ends[:-1]))
    lengths = ends - starts
    if lengths.max() > 7:
        raise invalid
    shifts = 5 * (np.arange(len(codes)) - np.repeat(starts, lengths))
    runs = np.add.reduceat((codes & 0x1F).astype(np.int64) << shifts, starts)
    runs -= (codes[ends - 1] >= 0x10).astype(np.int64) << 5 * lengths
    runs[1::2], runs[2::2] = runs[1::2].cumsum(), runs[2::2].cumsum()
    return runs


def _without_empty_runs(runs: list[int]) -> list[int]:
    merged = [0]
    for index, run in enumerate(runs):
        if run and index % 2 == len(merged) % 2:
            merged.append(run)
        else:
            merged[-1] += run
    return merged
