"""Writing labels as COCO, a frame at a time, so that masks never pile up in memory."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO, Any

from django.utils import timezone

from inference import masks
from labeling.accounts.models import Farm
from labeling.annotations.models import Revision
from labeling.annotations.shapes import Shape
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.vocabulary import CLASSES, classes_of

MAX_STEM_BYTES = 200


@dataclass(frozen=True)
class Entry:
    frame: Frame
    revision: Revision
    groups: list[str]


def write_coco(path: Path, farm: Farm, task: str, entries: Iterable[Entry]) -> dict[str, str]:
    """Write the annotation file, and return the storage key of each image by its `file_name`."""
    pig_names = dict(Pig.objects.filter(farm=farm).values_list("pk", "name"))
    files: dict[str, str] = {}
    taken: set[str] = set()
    numbers = count(1)
    with path.open("w") as file, tempfile.TemporaryFile("w+", dir=path.parent) as annotations:
        file.write(json.dumps(_header(farm, task)).removesuffix("}") + ', "images": [')
        for entry in entries:
            file_name = _free_name(entry.frame, taken)
            _append(file, _image(entry, file_name, farm, pig_names), first=not files)
            files[file_name] = entry.frame.image_key
            for shape in entry.revision.shapes:
                number = next(numbers)
                _append(annotations, _annotation(number, entry.frame, shape, pig_names), first=number == 1)
        file.write('], "annotations": [')
        annotations.seek(0)
        shutil.copyfileobj(annotations, file)
        file.write("]}\n")
    return files


def _append(file: IO[str], record: dict[str, Any], *, first: bool) -> None:
    file.write(("\n" if first else ",\n") + json.dumps(record))


def _free_name(frame: Frame, taken: set[str]) -> str:
    """The name it was uploaded under, made safe on any system and unique whatever its case."""
    original = PurePosixPath(frame.name)
    stem = (
        re.sub(r'[\x00-\x1f<>:"|?*\\]|^\.', "_", original.stem)
        .encode()[:MAX_STEM_BYTES]
        .decode(errors="ignore")
    )
    fits = original.suffix.lower().replace("jpeg", "jpg") == f".{frame.extension}"
    suffix = original.suffix if fits else f".{frame.extension}"
    while (stem + suffix).casefold() in taken:
        stem += f"-{frame.pk}"
    taken.add((stem + suffix).casefold())
    return stem + suffix


def _header(farm: Farm, task: str) -> dict[str, Any]:
    return {
        "info": {
            "description": "Simulated sample herd, drawn by Sowsight" if farm.simulated else farm.name,
            "date_created": timezone.now().isoformat(timespec="seconds"),
            "task": task,
            "simulated": farm.simulated,
        },
        "licenses": [],
        "categories": [
            {"id": label.number, "name": key, "supercategory": task}
            for key, label in classes_of(task).items()
        ],
    }


def _image(entry: Entry, file_name: str, farm: Farm, pig_names: dict[int, str]) -> dict[str, Any]:
    frame, revision = entry.frame, entry.revision
    return {
        "id": frame.pk,
        "file_name": file_name,
        "width": frame.width,
        "height": frame.height,
        "group": frame.group or entry.groups[0],
        "split_groups": entry.groups,
        "pig": pig_names.get(frame.pig_id or 0),
        "taken_at": frame.taken_at.astimezone(farm.zone).isoformat() if frame.taken_at else None,
        "time_origin": frame.time_origin or None,
        "author": revision.author.name if revision.author else None,
        "source": revision.source,
        "accepted": frame.state == Frame.State.ACCEPTED and frame.label_id == revision.pk,
    }


def _annotation(number: int, frame: Frame, shape: Shape, pig_names: dict[int, str]) -> dict[str, Any]:
    mask = shape["mask"]
    return {
        "id": number,
        "image_id": frame.pk,
        "category_id": CLASSES[shape["label"]].number,
        "bbox": shape["box"],
        "area": masks.area(mask) if mask else round(shape["box"][2] * shape["box"][3], 2),
        "segmentation": mask or [],
        "iscrowd": 0,
        "attributes": {
            "pig": pig_names.get(shape["pig"] or frame.pig_id or 0),
            "side": None if mask else shape["side"],
            "tag_point": shape["tag_point"],
            "model": shape["model"],
            "touches_edge": shape["touches_edge"],
            "provenance": shape["provenance"],
            "origin": shape["origin"],
        },
    }
