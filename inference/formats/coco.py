"""COCO, as CVAT, EISeg, Roboflow and Sowsight write it, and COCO results that name their images."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any

from msgspec import Struct

from inference import masks
from inference.errors import InputError
from inference.formats.labels import LabelledImage
from inference.formats.parsing import as_name, as_record, plain_values
from inference.formats.sketches import Figure, LabelFile, Listing, Sketch, from_box, from_mask, whole_size

EISEG = "COCO from EISeg"
Id = int | str  # numbers in some files and text in others


class _Category(Struct):
    id: Id
    name: Id


class _Image(Struct):
    id: Id
    file_name: str
    width: float | None = None
    height: float | None = None
    group: Id | None = None
    pig: Id | None = None
    taken_at: str | None = None
    predicted: Any = None  # as `sowsight convert` marks a model's answer


class _Drawn(Struct, kw_only=True):
    bbox: Any = None
    segmentation: Any = None
    score: float | None = None
    attributes: Any = None


class _Annotation(_Drawn):
    image_id: Id
    category_id: Id
    id: Any = None
    iscrowd: Any = None


class _Result(_Drawn):
    file_name: str
    category: str


class _Document(Struct):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]
    info: Any = None


class _Runs(Struct):
    size: list[int]
    counts: str | list[int]


_NOT_PASSED_ON = {*_Image.__struct_fields__, "license", "flickr_url", "coco_url", "date_captured"}


def read_coco(document: dict[str, Any], _path: str) -> LabelFile:
    coco = as_record(document, _Document)
    _check_ids(coco.categories, "categories")
    _check_ids(coco.images, "images")
    names = {str(category.id): as_name(category.name, "a class's name") for category in coco.categories}
    file = LabelFile(EISEG if coco.info == "" else "COCO")

    sketches = defaultdict(list)
    for number, found in enumerate(coco.annotations, start=1):
        where = f"annotation {found.id if isinstance(found.id, int) else number}"
        if (name := names.get(str(found.category_id))) is None:
            cause = f"it has category {found.category_id}, which the file does not list"
            sketch = Sketch(where, "?", partial(_refuse, cause))
        else:
            sketch = _sketch(where, name, found)
        sketches[str(found.image_id)].append(sketch)

    simulated = isinstance(coco.info, dict) and coco.info.get("simulated") is True
    for listed, record in zip(coco.images, document["images"], strict=True):
        image, drawn = _image(listed, record, file), sketches.pop(str(listed.id), [])
        image.simulated = simulated
        file.listings.append(Listing(image, drawn))
    file.skipped["annotations of images that it does not list"] = sum(map(len, sketches.values()))

    # Roboflow lists an unused parent category, at times under a real class's name: those in use win.
    used = {str(found.category_id) for found in coco.annotations}
    for category in coco.categories:
        name = names[str(category.id)]
        if name and (name not in file.class_ids or str(category.id) in used):
            file.class_ids[name] = category.id
    if crowds := sum(found.iscrowd in (1, "1") for found in coco.annotations):
        file.notes.append(
            f"masks marked iscrowd ({crowds}) were read as one object each, as CVAT marks every painted mask"
        )
    if file.format == EISEG:
        file.notes.append("EISeg saves each outline by itself, so an animal in two parts comes as two")
    return file


def read_results(document: list[Any], _path: str) -> LabelFile:
    """What `sowsight predict` writes."""
    listings: dict[str, Listing] = {}
    for number, found in enumerate(as_record(document, list[_Result]), start=1):
        name = as_name(found.file_name, "an image's name")
        listing = listings.setdefault(name, Listing(LabelledImage(name, predicted=True), []))
        listing.sketches.append(_sketch(f"result {number}", found.category, found))
    return LabelFile("COCO results", list(listings.values()))


def _check_ids(records: Sequence[_Category | _Image], key: str) -> None:
    for number, uses in Counter(str(record.id) for record in records).items():
        if uses > 1:
            raise InputError(f'it gives the id {number} to {uses} of its "{key}"')


def _image(listed: _Image, record: dict[str, Any], file: LabelFile) -> LabelledImage:
    width, height = whole_size(listed.width, listed.height)
    image = LabelledImage(
        as_name(listed.file_name, "an image's name"),
        width,
        height,
        group=as_name(listed.group, "a group"),
        pig=as_name(listed.pig, "a pig's tag"),
        predicted=listed.predicted is True,
        id=listed.id
        if isinstance(listed.id, int) and abs(listed.id) < 2**63
        else as_name(listed.id, "an id"),
    )
    if others := record.keys() - _NOT_PASSED_ON:
        image.attributes = plain_values({key: record[key] for key in sorted(others)})
    image.checked = "split_groups" in record  # Sowsight exports only finished labels
    # Not `date_captured`, in which Roboflow writes the time of the export.
    if listed.taken_at:
        image.taken_at = _moment(listed.taken_at)
        file.skipped["times that are not written like 2026-03-10T08:00"] += image.taken_at is None
    return image


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    is_only_a_day = len(text) <= len("2026-03-10")
    return moment if 1900 < moment.year < 9000 and not is_only_a_day else None


def _sketch(where: str, category: str, found: _Drawn) -> Sketch:
    attributes = plain_values(found.attributes) if isinstance(found.attributes, dict) else {}
    return Sketch(where, category, partial(_draw, found), found.score, attributes)


def _draw(found: _Drawn, width: int, height: int) -> Figure:
    outline = found.segmentation
    if not outline or outline == [[]]:
        return from_box(_checked(found.bbox, list[float], "bbox"), width, height)
    if isinstance(outline, dict):
        runs = _checked(outline, _Runs, "segmentation")
        return from_mask(masks.from_runs(runs.size, runs.counts, width=width, height=height))
    rings = _checked(outline, list[list[float]], "segmentation")
    return from_mask(masks.from_polygons(rings, width=width, height=height))


def _checked(value: Any, kind: Any, key: str) -> Any:
    try:
        return as_record(value, kind)
    except InputError:
        raise InputError(f'its "{key}" is {"missing" if value is None else "not valid"}') from None


def _refuse(cause: str, _width: int, _height: int) -> Figure:
    raise InputError(cause)
