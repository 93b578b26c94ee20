"""Reading COCO annotation files, as labelling tools really write them."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, FiniteFloat, NonNegativeInt, ValidationError

from inference import masks
from inference.errors import InputError
from inference.images import MAX_PIXELS
from inference.masks import Box, Rle

MAX_FILE_BYTES = 512 * 2**20


def _printable(text: str) -> str:
    # PostgreSQL refuses NUL, UTF-8 has no half surrogates, and terminals obey escape codes.
    if found := re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", text.strip()):
        raise ValueError(f"contains the unprintable character U+{ord(found[0]):04X}")
    return text.strip()


_Name = Annotated[str, AfterValidator(_printable)]


class _Record(BaseModel):
    # Ids and groups are numbers in some files and text in others.
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Category(_Record):
    id: str
    name: _Name


class _Image(_Record):
    id: str
    file_name: _Name
    width: NonNegativeInt | None = None
    height: NonNegativeInt | None = None
    group: _Name | None = None


class _Runs(_Record):
    size: list[int]
    counts: str | list[int]


class _Geometry(_Record):
    bbox: list[FiniteFloat] | None = None
    segmentation: _Runs | list[list[FiniteFloat]] | None = None


class _Link(_Record):
    image_id: str
    category_id: str


RecordT = TypeVar("RecordT", bound=_Record)


@dataclass(frozen=True)
class CocoObject:
    category: str
    box: Box
    mask: Rle | None


@dataclass
class CocoImage:
    file_name: str  # with forward slashes
    width: int | None
    height: int | None
    group: str
    record: dict[str, Any]
    annotations: list[tuple[str, dict[str, Any]]] = field(default_factory=list)  # class name, record

    def objects(self, width: int, height: int) -> list[CocoObject]:
        """This image's objects, checked against the size of its upright pixels."""
        if self.width and self.height and (self.width, self.height) != (width, height):
            raise InputError(
                f"{self.file_name} is {width}x{height} pixels, "
                f"but its labels were drawn on {self.width}x{self.height}."
            )
        if width * height > MAX_PIXELS:
            raise InputError(f"{self.file_name} is listed as {width}x{height} pixels, which is too large.")
        objects = []
        for category, record in self.annotations:
            try:
                objects.append(_read_object(category, record, width, height))
            except InputError as error:
                number = record.get("id", "without an id")
                raise InputError(f"Annotation {number} of {self.file_name} is unusable: {error}.") from None
        return objects


@dataclass(frozen=True)
class CocoFile:
    classes: dict[str, int]  # number of objects by class name, in the file's order, without unused classes
    images: list[CocoImage]
    info: dict[str, Any]


def read_coco(content: bytes, name: str) -> CocoFile:
    """Read the structure of a file. Geometry is checked per image, so one bad shape spoils one image."""
    document = _read_json(content, name)
    categories = _by_id(_read_list(_Category, document, "categories", name), "categories", name)
    listed = _read_list(_Image, document, "images", name)
    _by_id(listed, "images", name)

    annotations = defaultdict(list)
    counts: Counter[str] = Counter()
    links = _read_list(_Link, document, "annotations", name)
    for link, record in zip(links, document["annotations"], strict=True):
        if link.category_id not in categories:
            raise InputError(f"{name} uses category {link.category_id}, which it does not list.")
        category = categories[link.category_id].name
        if not category:
            raise InputError(f"{name} uses category {link.category_id}, which has an empty name.")
        annotations[link.image_id].append((category, record))
        counts[category] += 1

    images = [
        CocoImage(
            file_name=image.file_name.replace("\\", "/"),
            width=image.width,
            height=image.height,
            group=image.group or "",
            record=record,
            annotations=annotations.pop(image.id, []),
        )
        for image, record in zip(listed, document["images"], strict=True)
    ]
    if annotations:
        raise InputError(
            f"{name} has annotations for image {next(iter(annotations))}, which it does not list."
        )
    names = (category.name for category in categories.values())
    info = document.get("info")
    return CocoFile(
        classes={category: counts[category] for category in names if counts[category]},
        images=images,
        info=info if isinstance(info, dict) else {},
    )


def _read_json(content: bytes, name: str) -> dict[str, Any]:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    if not content.strip():
        raise InputError(f"{name} is empty.")
    try:
        document = json.loads(content)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a COCO file.") from None
    except ValueError as error:
        raise InputError(f"{name} is not valid JSON ({error}).") from None
    for key in ("images", "annotations", "categories"):
        if not isinstance(document, dict) or not isinstance(document.get(key), list):
            raise InputError(f'{name} is not a COCO file: it has no list of "{key}".')
    return document


def _read_list(kind: type[RecordT], document: dict[str, Any], key: str, name: str) -> list[RecordT]:
    records = []
    for position, record in enumerate(document[key], start=1):
        try:
            records.append(kind.model_validate(record))
        except ValidationError as error:
            raise InputError(f'{name}, entry {position} of "{key}": {_first_problem(error)}.') from None
    return records


def _by_id(records: list[Any], key: str, name: str) -> dict[str, Any]:
    for number, uses in Counter(record.id for record in records).items():
        if uses > 1:
            raise InputError(f'{name} gives the id {number} to {uses} of its "{key}".')
    return {record.id: record for record in records}


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    if not problem["loc"]:
        return "it is not a JSON object"
    if problem["type"] == "value_error":
        return f'"{problem["loc"][0]}" {problem["ctx"]["error"]}'
    return f'"{problem["loc"][0]}" is {"missing" if problem["type"] == "missing" else "not valid"}'


def _read_object(category: str, record: dict[str, Any], width: int, height: int) -> CocoObject:
    # `iscrowd` is ignored: CVAT sets it on every painted mask, and those are single animals.
    try:
        geometry = _Geometry.model_validate(record)
    except ValidationError as error:
        raise InputError(_first_problem(error)) from None
    outline = geometry.segmentation
    if isinstance(outline, _Runs):
        mask = masks.from_runs(outline.size, outline.counts, width=width, height=height)
    elif outline and any(outline):
        mask = masks.from_polygons(outline, width=width, height=height)
    else:
        box = masks.clip_box(geometry.bbox or [], width=width, height=height)
        return CocoObject(category, box, None)
    if not masks.area(mask):
        raise InputError("its mask is empty")
    # Some tools leave `bbox` at zero or stale, so the mask decides.
    return CocoObject(category, masks.bounding_box(mask), mask)
