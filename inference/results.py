"""Predictions for a folder of images, in the COCO results format."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from inference.errors import InputError
from inference.formats.reading import read_labels
from inference.formats.sources import Folder
from inference.spec import Detection


@dataclass(frozen=True)
class Picture:
    path: Path
    file_name: str
    image_id: int | str


def list_pictures(source: Path) -> tuple[list[Picture], dict[str, Any]]:
    """The images, and class ids by name. Ids are those of the folder's COCO file, where it has them."""
    if source.is_file():
        return [Picture(source, source.name, 1)], {}
    if not source.is_dir():
        raise InputError(f"{source} does not exist.")
    folder = Folder(source, source.rglob("*"))
    if not folder.pictures:
        raise InputError(f"{source} has no JPEG, PNG, BMP, TIFF or WebP images.")
    labelled = read_labels(folder)
    numbered = [image for image in labelled.images if image.id is not None]
    if len({image.label_file for image in numbered}) > 1:
        raise InputError(
            f"{source} has several COCO files, whose ids clash; name a folder that has just one."
        )
    listed = {image.path: (image.file_name, image.id) for image in numbered if image.id is not None}
    new_ids = count(_next_id([image.id for image in numbered]))
    pictures = [
        Picture(source / name, *(listed.get(name) or (name, next(new_ids))))
        for name in folder.pictures
        if name not in labelled.not_photographs
    ]
    return pictures, labelled.class_ids


def number_classes(classes: list[str], known: dict[str, Any]) -> dict[str, Any]:
    new = [name for name in classes if name not in known]
    return known | {name: number for number, name in enumerate(new, start=_next_id(list(known.values())))}


def as_result(detection: Detection, picture: Picture, category_ids: dict[str, Any]) -> dict[str, Any]:
    return {
        "image_id": picture.image_id,
        "file_name": picture.file_name,
        "category_id": category_ids[detection.category],
        "category": detection.category,
        "score": detection.score,
        "probabilities": detection.probabilities,
        "bbox": list(detection.box),
        **({"segmentation": detection.mask} if detection.mask else {}),
    }


def _next_id(ids: list[Any]) -> int:
    return max((int(number) for number in ids if str(number).isdecimal()), default=0) + 1
