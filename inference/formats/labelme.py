"""LabelMe and its relatives, and EISeg's like form: one JSON file for each image."""

import base64
import io
import math
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct

from inference import masks
from inference.errors import InputError
from inference.formats import sketches
from inference.formats.labels import LabelledImage
from inference.formats.parsing import as_name, as_record, plain_values
from inference.formats.sketches import Figure, LabelFile, Listing, Sketch
from inference.images import read_image

_AREAS = {"polygon", "rectangle", "rotation", "oriented_rectangle", "circle", "mask"}
_LINES = {"point", "points", "line", "linestrip"}


class _Shape(Struct):
    label: str | int | None = None
    points: list[list[float]] = []
    shape_type: str | None = None
    group_id: int | str | None = None
    flags: dict[str, Any] | None = None
    attributes: dict[str, Any] | None = None
    score: float | None = None
    mask: str | None = None


class _Document(Struct, rename="camel"):
    shapes: list[_Shape]
    image_path: str | None = None
    image_data: str | None = None
    image_width: float | None = None
    image_height: float | None = None


class _EisegShape(Struct):
    name: str
    points: list[list[float]]


def read_labelme(document: dict[str, Any], _path: str) -> LabelFile:
    saved = as_record(document, _Document)
    image = LabelledImage(
        as_name(saved.image_path, "its image's name").replace("\\", "/").rpartition("/")[2],
        *sketches.whole_size(saved.image_width, saved.image_height),
    )
    image.embedded = bool(saved.image_data)
    listing = Listing(image, [], by_stem=True)
    file = LabelFile("LabelMe", [listing])
    for number, shape in enumerate(saved.shapes, start=1):
        shape.shape_type = (shape.shape_type or "polygon").strip().lower()
        if shape.label in ("__ignore__", "_background_"):
            file.skipped["regions to ignore"] += 1
        elif shape.shape_type in _LINES:
            file.skipped["points and lines"] += 1
        else:
            attributes = plain_values((shape.flags or {}) | (shape.attributes or {}))
            draw = partial(_draw, shape)
            listing.sketches.append(
                Sketch(f"shape {number}", shape.label, draw, shape.score, attributes, shape.group_id)
            )
    return file


def read_eiseg(document: list[Any], _path: str) -> LabelFile:
    drawn = [
        Sketch(f"shape {number}", shape.name, partial(sketches.from_ring, shape.points))
        for number, shape in enumerate(as_record(document, list[_EisegShape]), start=1)
    ]
    return LabelFile("EISeg", [Listing(LabelledImage(""), drawn, by_stem=True)])


def embedded_picture(document: dict[str, Any], path: str) -> bytes:
    return _decoded(document["imageData"], f"The picture inside {path} is damaged.")


def _decoded(text: str, refusal: str) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError:
        raise InputError(refusal) from None


def _draw(shape: _Shape, width: int, height: int) -> Figure:
    points = shape.points
    if shape.shape_type not in _AREAS:
        raise InputError(f"its shape_type is {str(shape.shape_type)[:30]!r}, which is not known")
    if shape.shape_type == "polygon":
        return sketches.from_ring(points, width, height)
    if shape.shape_type not in ("circle", "mask"):
        return sketches.around(points, width, height)
    if [len(point) for point in points] != [2, 2] or not math.isfinite(sum(map(sum, points))):
        raise InputError("it needs two points")
    if shape.shape_type == "circle":
        radius = math.dist(*points)
        return sketches.from_ring(sketches.ellipse(points[0], radius, radius), width, height)
    try:
        patch = read_image(io.BytesIO(_decoded(shape.mask or "", "")), "")
    except InputError:
        raise InputError("its mask is not a picture") from None
    left, top = (int(min(sides)) for sides in zip(*points, strict=True))
    # Its values are 0 and 1 in some versions, and 0 and 255 in others.
    pixels = np.asarray(patch.getchannel(0)) > 0
    return sketches.from_mask(masks.from_patch(pixels, left, top, width=width, height=height))
