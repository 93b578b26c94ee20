"""A folder of images with a COCO file, wherever the labelling tool put that file."""

import json
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from inference.coco import MAX_FILE_BYTES, CocoFile, CocoImage, CocoObject, read_coco
from inference.coco_paths import match_images
from inference.errors import InputError
from inference.images import SUFFIXES, read_image

USUAL_NAME = "annotations.json"


@dataclass(frozen=True)
class Frame:
    path: Path
    labels: CocoImage

    def read(self) -> tuple[Image.Image, list[CocoObject]]:
        image = read_image(self.path, self.labels.file_name)
        return image, self.labels.objects(*image.size)

    def size(self) -> tuple[int, int]:
        if self.labels.width and self.labels.height:
            return self.labels.width, self.labels.height
        return read_image(self.path, self.labels.file_name).size

    def objects(self) -> list[CocoObject]:
        return self.labels.objects(*self.size())


@dataclass(frozen=True)
class Dataset:
    coco_path: Path
    coco: CocoFile
    frames: list[Frame]  # those whose image was found


def read_dataset(folder: Path) -> Dataset:
    """A folder in which every listed image is present."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder." if folder.exists() else f"{folder} does not exist.")
    dataset = find_dataset(folder)
    if dataset is None:
        raise InputError(f"{folder} has no COCO file, such as {USUAL_NAME}.")
    found = {frame.labels.file_name for frame in dataset.frames}
    missing = [image.file_name for image in dataset.coco.images if image.file_name not in found]
    if missing:
        others = f" (and {len(missing) - 1} more)" if len(missing) > 1 else ""
        raise InputError(f"{dataset.coco_path} lists {missing[0]}{others}, which is not in {folder}.")
    if not dataset.frames:
        raise InputError(f"{dataset.coco_path} lists no images.")
    return dataset


def find_dataset(folder: Path) -> Dataset | None:
    path = _find_coco_file(folder)
    if path is None:
        return None
    coco = read_coco(path.read_bytes(), str(path))
    matches = match_images(
        path.relative_to(folder).as_posix(), [image.file_name for image in coco.images], list_images(folder)
    )
    frames = [
        Frame(folder / matches[image.file_name], image) for image in coco.images if image.file_name in matches
    ]
    return Dataset(path, coco, frames)


def list_images(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in _files(folder) if path.suffix.lower() in SUFFIXES]


def _files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def _find_coco_file(folder: Path) -> Path | None:
    if (folder / USUAL_NAME).is_file():
        return folder / USUAL_NAME
    found = [path for path in _files(folder) if path.suffix.lower() == ".json" and _may_be_coco(path)]
    if len(found) > 1:
        names = ", ".join(path.relative_to(folder).as_posix() for path in found[:4])
        raise InputError(f"{folder} has {len(found)} COCO files ({names}); name a folder that has just one.")
    return found[0] if found else None


def _may_be_coco(path: Path) -> bool:
    """A damaged COCO file counts too, so that the message names its damage and not its absence."""
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        return b'"images"' in content or b'"annotations"' in content
    return isinstance(document, dict) and "images" in document and "annotations" in document
