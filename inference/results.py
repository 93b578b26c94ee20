"""Predictions for a folder of images, in the COCO results format."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inference.dataset import Dataset, find_dataset, list_images
from inference.errors import InputError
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
    names = list_images(source)
    if not names:
        raise InputError(f"{source} has no JPEG, PNG, BMP, TIFF or WebP images.")
    dataset = find_dataset(source)
    listed = {frame.path: frame.labels for frame in dataset.frames} if dataset else {}
    next_id = _next_id([image.record["id"] for image in dataset.coco.images] if dataset else [])
    pictures = []
    for name in names:
        if labels := listed.get(source / name):
            pictures.append(Picture(source / name, labels.file_name, labels.record["id"]))
        else:
            pictures.append(Picture(source / name, name, next_id))
            next_id += 1
    return pictures, _category_ids(dataset) if dataset else {}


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


def _category_ids(dataset: Dataset) -> dict[str, Any]:
    # Roboflow lists an unused parent category, at times under a real class's name: those in use win.
    listed = json.loads(dataset.coco_path.read_bytes())["categories"]
    used = {
        name: record["category_id"] for image in dataset.coco.images for name, record in image.annotations
    }
    return {str(category["name"]).strip(): category["id"] for category in listed} | used


def _next_id(ids: list[Any]) -> int:
    return max((int(number) for number in ids if str(number).isdecimal()), default=0) + 1
