"""What a format's reader hands over: shapes as their tool saved them, before the picture's size is known."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from inference import masks
from inference.errors import InputError
from inference.formats.labels import LabelledImage
from inference.masks import Box, Rle

ELLIPSE_CORNERS = 72

Figure = tuple[Box, Rle | None]
Point = Sequence[float]


@dataclass(slots=True)
class Sketch:
    where: str  # how a person finds it in the file, such as "line 3"
    category: object
    draw: Callable[[int, int], Figure]  # given the picture's width and height
    score: float | None = None
    attributes: dict[str, Any] = field(default_factory=dict)
    instance: object = None  # shapes of one class that share this are parts of one object


@dataclass(slots=True)
class Listing:
    """One image in a label file."""

    image: LabelledImage
    sketches: list[Sketch]
    names: Sequence[str] = ()  # what its picture may be called, likeliest first; else its file_name
    by_stem: bool = False  # its picture is named like the label file
    lone_picture: bool = False  # or else it is the only one in that folder


@dataclass
class LabelFile:
    format: str
    listings: list[Listing] = field(default_factory=list)
    class_ids: dict[str, int | str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)  # by what they are, in the plural
    notes: list[str] = field(default_factory=list)


def from_box(box: Sequence[float], width: int, height: int) -> Figure:
    return masks.clip_box(box, width=width, height=height), None


def around(points: Sequence[Point], width: int, height: int) -> Figure:
    """The box around some corners, in any order."""
    if len(points) < 2 or any(len(point) != 2 or not math.isfinite(sum(point)) for point in points):
        raise InputError("its corners are not pairs of numbers")
    xs, ys = zip(*points, strict=True)
    return from_box((min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)), width, height)


def from_mask(mask: Rle) -> Figure:
    if not masks.area(mask):
        raise InputError("its mask is empty")
    # Some tools leave the box at zero or stale, so the mask decides.
    return masks.bounding_box(mask), mask


def from_ring(points: Sequence[Point], width: int, height: int) -> Figure:
    if any(len(point) != 2 for point in points):
        raise InputError("its corners are not pairs of numbers")
    flat = [number for point in points for number in point]
    return from_mask(masks.from_polygons([flat], width=width, height=height))


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def ellipse(centre: Point, x_radius: float, y_radius: float) -> list[Point]:
    angles = (2 * math.pi * corner / ELLIPSE_CORNERS for corner in range(ELLIPSE_CORNERS))
    return [(centre[0] + x_radius * math.cos(at), centre[1] + y_radius * math.sin(at)) for at in angles]


def turned(points: Sequence[Point], about: Point, degrees: float) -> list[Point]:
    """Clockwise, as it looks on the screen."""
    if not math.isfinite(degrees):
        raise InputError("its rotation is not a number")
    pivot, turn = complex(*about), 1j ** (degrees % 360 / 90)
    moved = (pivot + (complex(*point) - pivot) * turn for point in points)
    return [(point.real, point.imag) for point in moved]


def joined(parts: Sequence[Figure], width: int, height: int) -> Figure:
    outlines = [mask for _box, mask in parts if mask]
    if outlines:
        # A box that is grouped with an outline is that outline's box.
        return from_mask(masks.union(outlines))
    corners = [corner for (x, y, w, h), _mask in parts for corner in ((x, y), (x + w, y + h))]
    return around(corners, width, height)


def whole_size(*sides: float | None) -> tuple[int, int] | tuple[None, None]:
    """Width and height, or neither where a tool left them at zero."""
    width, height = (side or 0 for side in sides)
    if not (0 <= width < 2**31 and 0 <= height < 2**31):
        raise InputError(f"an image's size is given as {width:g}x{height:g}")
    return (round(width), round(height)) if min(width, height) >= 1 else (None, None)
