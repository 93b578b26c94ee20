"""Label Studio's JSON export: tasks with annotations and predictions, in percent of the image."""

import re
from functools import partial
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from inference import masks
from inference.errors import InputError
from inference.formats import sketches
from inference.formats.brush import decode_brush
from inference.formats.labels import LabelledImage
from inference.formats.parsing import as_name, as_record
from inference.formats.sketches import Figure, LabelFile, Listing, Sketch
from inference.formats.sources import is_picture

_AREAS = {"rectangle", "polygon", "ellipse", "brush", "magicwand"}
_UPLOAD_PREFIX = re.compile(r"(^|/)[0-9a-f]{8}-(?=[^/]+$)")


class _Result(Struct):
    type: str = ""
    id: str | int | None = None
    value: dict[str, Any] = {}
    original_width: float | None = None
    original_height: float | None = None
    score: float | None = None


class _Reading(Struct):
    result: list[_Result] | None = None
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class _Task(Struct):
    data: dict[str, Any]
    annotations: list[_Reading] = []
    completions: list[_Reading] = []
    predictions: list[_Reading | int] = []  # an export may give only their ids
    file_upload: Any = None


class _Value(Struct):
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    radiusX: float = 0  # noqa: N815
    radiusY: float = 0  # noqa: N815
    rotation: float = 0
    points: list[tuple[float, float]] = []
    rle: list[int] = []


def read_label_studio(document: Any, _path: str) -> LabelFile:
    file = LabelFile("Label Studio")
    for task in as_record(document if isinstance(document, list) else [document], list[_Task]):
        finished = [one for one in task.annotations + task.completions if not one.was_cancelled]
        readings = finished or [one for one in task.predictions if isinstance(one, _Reading)]
        if not readings:
            file.skipped["tasks that nobody has labelled"] += 1
            continue
        file.skipped["further readings of a task (its ground truth or latest is used)"] += len(readings) - 1
        chosen = max(reversed(readings), key=lambda one: (one.ground_truth, one.updated_at or ""))
        names = _picture_names(task)
        listing = Listing(LabelledImage(names[0].rpartition("/")[2], predicted=not finished), [], names)
        listing.image.pig = as_name(task.data.get("pig") or task.data.get("pig_id"), "a pig's tag")
        _add_results(file, listing, chosen.result or [])
        file.listings.append(listing)
    return file


def read_predictions(document: list[Any], _path: str) -> LabelFile:
    """A model's answer, which names no image: that is taken to be the one picture beside it."""
    readings = as_record(document, list[_Reading])
    if len(readings) > 1:
        raise InputError("it holds several predictions from Label Studio, but not which image each is for")
    listing = Listing(LabelledImage("", predicted=True), [], by_stem=True, lone_picture=True)
    file = LabelFile("Label Studio", [listing])
    _add_results(file, listing, readings[0].result or [])
    return file


def _picture_names(task: _Task) -> list[str]:
    texts = [value for value in ({"image": None} | task.data).values() if isinstance(value, str)]
    paths = [unquote(text.partition("?d=")[2] or text.partition("?")[0]) for text in texts]
    if isinstance(task.file_upload, str) and is_picture(task.file_upload):
        paths.append(task.file_upload)
    if not paths:
        raise InputError("one of its tasks names no image")
    path = as_name(next(filter(is_picture, paths), paths[0]), "an image's name").replace("\\", "/")
    # A file that was uploaded to Label Studio gained a prefix, which the user's own copy lacks.
    return list(dict.fromkeys([_UPLOAD_PREFIX.sub(r"\1", path), path]))


def _add_results(file: LabelFile, listing: Listing, results: list[_Result]) -> None:
    # A region's shape and its class may be two results that share an id.
    regions: dict[object, list[_Result]] = {}
    for number, result in enumerate(results):
        regions.setdefault((number,) if result.id is None else result.id, []).append(result)
    for number, parts in enumerate(regions.values(), start=1):
        shape = next((part for part in parts if part.type.removesuffix("labels") in _AREAS), None)
        category = next(filter(None, map(_class_of, parts)), None)
        if shape is None:
            file.skipped["results that are not boxes or outlines"] += 1
        elif category is None:
            file.skipped["shapes without a class"] += 1
        else:
            image = listing.image
            if image.width is None:
                image.width, image.height = sketches.whole_size(shape.original_width, shape.original_height)
            listing.sketches.append(Sketch(f"region {number}", category, partial(_draw, shape), shape.score))


def _class_of(result: _Result) -> object:
    chosen = result.value.get(result.type) if result.type.endswith("labels") else None
    return chosen[0] if isinstance(chosen, list) and chosen else None


def _draw(result: _Result, width: int, height: int) -> Figure:
    value, kind = as_record(result.value, _Value), result.type.removesuffix("labels")
    across, down = width / 100, height / 100
    x, y = value.x * across, value.y * down
    if kind == "rectangle" and not value.rotation and min(value.width, value.height) > 0:
        return sketches.from_box((x, y, value.width * across, value.height * down), width, height)
    if kind == "rectangle":
        corners = sketches.rectangle(x, y, x + value.width * across, y + value.height * down)
        return sketches.around(sketches.turned(corners, (x, y), value.rotation), width, height)
    if kind == "ellipse":
        ring = sketches.ellipse((x, y), value.radiusX * across, value.radiusY * down)
        return sketches.from_ring(sketches.turned(ring, (x, y), value.rotation), width, height)
    if kind == "polygon":
        return sketches.from_ring([(x * across, y * down) for x, y in value.points], width, height)
    return sketches.from_mask(masks.encode(decode_brush(value.rle, width, height)))
