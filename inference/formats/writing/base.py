"""What the writers of all formats share."""

from abc import ABC, abstractmethod
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, Self

from inference.formats.labels import LabelledImage
from inference.formats.writing.names import Names, relative_folders, safe
from inference.formats.writing.notices import Notice
from inference.formats.writing.targets import Target
from inference.images import SUFFIXES


@dataclass(frozen=True)
class Header:
    """What is known of a dataset before its first image."""

    description: str
    class_ids: dict[str, int]  # COCO's; YOLO numbers the classes from 0 in this order
    simulated: bool = False
    info: dict[str, Any] = field(default_factory=dict)
    columns: tuple[str, ...] = ()  # the attributes of images and objects that a table shows


class Writer(ABC):
    """Use it in a `with` block. It writes the labels, and the pictures that it is given."""

    main_file: str
    names_labels_after_pictures = False

    def __init__(self, target: Target, header: Header) -> None:
        self.target, self.header = target, header
        self.files = ExitStack()
        self.images = self.objects = 0
        self.noticed: Counter[Notice] = Counter()
        self._names: dict[str, Names] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: Any) -> None:
        if kind:
            self.files.__exit__(kind, *details)
            return
        with self.files:
            self.finish()

    def add(self, image: LabelledImage, extension: str | None = None, picture: bytes | None = None) -> str:
        """Returns the path of its picture. `extension` is that picture's, if its name may be wrong."""
        subset, given = image.subset and safe(image.subset), PurePosixPath(image.file_name)
        flat = self.names_labels_after_pictures
        names = self._names.setdefault(self.namespace(subset), Names(by_stem=flat))
        has_suffix = extension is None or given.suffix.lower() in SUFFIXES  # and not "08.30.15"
        stem, suffix = given.stem if has_suffix else given.name, self.suffix(given.suffix, extension)
        name = names.claim([] if flat else relative_folders(given), stem, suffix)
        details = {
            "group": image.group or None,
            "pig": image.pig or None,
            "taken_at": image.taken_at and image.taken_at.isoformat(),
            **image.attributes,
        }
        if image.predicted:
            details["predicted"] = True
        if name.rpartition("/")[2] != given.name:
            details["original_name"] = image.file_name
            self.noticed[Notice.RENAMED] += 1
        self.images += 1
        path = self.write(image, subset, name, details)
        self.objects += len(image.objects)
        if picture:
            self.target.put(path, picture, compress=False)
        return path

    @property
    def notices(self) -> list[str]:
        return [notice.value.format(count=self.noticed[notice]) for notice in Notice if self.noticed[notice]]

    def namespace(self, subset: str) -> str:
        """Names need differ only within one."""
        return subset

    def suffix(self, given: str, extension: str | None) -> str:
        fits = extension is None or given.lower().replace("jpeg", "jpg") == f".{extension}"
        return given if fits else f".{extension}"

    @abstractmethod
    def write(self, image: LabelledImage, subset: str, name: str, details: dict[str, Any]) -> str:
        """Write one image's labels, and return the path for its picture."""

    @abstractmethod
    def finish(self) -> None:
        """Write what describes the whole."""


def size_of(image: LabelledImage) -> tuple[int, int]:
    if not (image.width and image.height):
        raise ValueError(f"{image.file_name} has no size")
    return image.width, image.height
