"""Images with labels to learn from or score on: all there, and none of their labels in doubt."""

import io
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from inference.errors import InputError
from inference.formats.labels import Annotation, LabelledImage
from inference.formats.reading import read_labels, read_picture
from inference.formats.recognition import FORMAT_NAMES
from inference.formats.sources import Folder, Source
from inference.images import read_image


@dataclass(frozen=True)
class Frame:
    source: Source
    labels: LabelledImage

    @property
    def path(self) -> Path:
        return self.source.root / (self.labels.path or "")

    def read(self) -> tuple[Image.Image, list[Annotation]]:
        picture = io.BytesIO(read_picture(self.source, self.labels))
        return read_image(picture, self.labels.file_name), self.objects()

    def size(self) -> tuple[int, int]:
        return self.labels.width or 0, self.labels.height or 0

    def objects(self) -> list[Annotation]:
        return self.labels.objects


@dataclass(frozen=True)
class Dataset:
    classes: dict[str, int]  # the number of objects of each
    frames: list[Frame]


def read_dataset(folder: Path) -> Dataset:
    return load_dataset(Folder(folder, folder.rglob("*")), folder)


def load_dataset(source: Source, name: Path, *, side: str = "train") -> Dataset:
    """Of an export that is already split, one side is taken, so that its test images are never learnt."""
    labelled = read_labels(source)
    if labelled.unreadable:
        raise InputError(labelled.unreadable[0].message)
    images = [image for image in labelled.images if not image.predicted]
    if not images:
        raise InputError(f"{name} has no labelled images. Labels can be {FORMAT_NAMES}.")
    if len(sides := {image.subset for image in images} - {""}) > 1:
        if side not in sides:
            raise InputError(
                f"{name} has no {side} side, only {' and '.join(sorted(sides))}; name one of them."
            )
        images = [image for image in images if (image.subset or "train") == side]
    if missing := [image for image in images if image.path is None]:
        first, others = missing[0], f" (and {len(missing) - 1} more)" if len(missing) > 1 else ""
        raise InputError(f"{first.label_file} lists {first.file_name}{others}, which is not in {name}.")
    if fault := next((image.fault for image in images if image.fault), None):
        raise InputError(fault)
    return Dataset(replace(labelled, images=images).classes, [Frame(source, image) for image in images])
