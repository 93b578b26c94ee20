"""COCO, with masks as run-length encodings, so that holes and separate parts survive."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import msgspec
from pycocotools import mask as coco_mask

from inference.formats.labels import Annotation, LabelledImage
from inference.formats.writing.base import Header, Writer
from inference.formats.writing.targets import BLOCK_BYTES, Target

AREAS_AT_ONCE = 255  # pycocotools counts them in a byte


@dataclass
class _Document:
    file: IO[bytes]
    annotations: IO[bytes]  # they come after the images
    has_images: bool = False


class CocoWriter(Writer):
    """One file for each subset, in a folder with its pictures."""

    main_file = "annotations.json"

    def __init__(self, target: Target, header: Header) -> None:
        super().__init__(target, header)
        self.documents: dict[str, _Document] = {}

    def write(self, image: LabelledImage, subset: str, name: str, details: dict[str, Any]) -> str:
        folder = subset and f"{subset}/"
        document = self.documents.get(folder) or self._start(folder)
        number = self.images if image.id is None else image.id
        own = {"id": number, "file_name": name, "width": image.width, "height": image.height}
        document.file.write((b",\n" if document.has_images else b"\n") + _encode(own | details | own))
        document.has_images = True
        class_ids = self.header.class_ids
        records: list[dict[str, Any]] = []
        for found, area in zip(image.objects, areas_of(image.objects), strict=True):
            record: dict[str, Any] = {
                "id": self.objects + len(records) + 1,
                "image_id": number,
                "category_id": class_ids[found.category],
                "bbox": found.box,
                "area": area,
                "segmentation": found.mask or [],
                "iscrowd": 0,
                "attributes": found.attributes,
            }
            if found.score is not None:
                record["score"] = found.score
            records.append(record)
        if records:
            document.annotations.write(b",\n" if document.annotations.tell() else b"\n")
            document.annotations.write(_encode(records)[1:-1])
        return folder + name

    def finish(self) -> None:
        for document in list(self.documents.values()) or [self._start("")]:
            document.file.write(b'],\n"annotations":[')
            document.annotations.seek(0)
            shutil.copyfileobj(document.annotations, document.file, BLOCK_BYTES)
            document.file.write(b"]}\n")

    def _start(self, folder: str) -> _Document:
        header = self.header
        start = {
            "info": {"description": header.description, **header.info, "simulated": header.simulated},
            "licenses": [],
            "categories": [
                {"id": number, "name": name, "supercategory": header.info.get("task", "")}
                for name, number in header.class_ids.items()
            ],
        }
        file = self.files.enter_context(self.target.open(folder + self.main_file))
        file.write(_encode(start)[:-1] + b',\n"images":[')
        self.documents[folder] = _Document(file, self.files.enter_context(self.target.spool()))
        return self.documents[folder]


def _encode(value: Any) -> bytes:
    """In ASCII, because pycocotools reads in the system's encoding, which on Windows is not UTF-8."""
    with suppress(UnicodeEncodeError):  # from a file name that is not UTF-8
        if (encoded := msgspec.json.encode(value)).isascii():
            return encoded
    return json.dumps(value, separators=(",", ":")).encode()


def areas_of(objects: list[Annotation]) -> list[float]:
    """Of its mask, or else of its box."""
    masks = [found.mask for found in objects if found.mask]
    batches = (masks[start : start + AREAS_AT_ONCE] for start in range(0, len(masks), AREAS_AT_ONCE))
    areas = (area for batch in batches for area in coco_mask.area(batch).tolist())
    return [next(areas) if found.mask else round(found.box[2] * found.box[3], 2) for found in objects]
