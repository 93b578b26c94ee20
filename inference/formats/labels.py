"""A labelled dataset in memory, whatever format it came in or goes to."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from inference.masks import Box, Rle


@dataclass(frozen=True, slots=True)
class Annotation:
    """One object, in pixels of the upright image. Where there is a mask, the box is the mask's."""

    category: str
    box: Box
    mask: Rle | None = None
    score: float | None = None
    attributes: dict[str, Any] = field(default_factory=dict)  # such as side, tag_point and pig


@dataclass(slots=True)
class LabelledImage:
    file_name: str  # as the labels give it, with forward slashes
    width: int | None = None  # None if neither the labels nor a picture give the size
    height: int | None = None
    objects: list[Annotation] = field(default_factory=list)
    group: str = ""
    pig: str = ""
    taken_at: datetime | None = None  # without a zone, if the file gives none
    attributes: dict[str, Any] = field(default_factory=dict)  # such as time_origin and author
    id: int | str | None = None  # in a COCO file
    subset: str = ""  # train, valid or test, if it was exported as one of them
    predicted: bool = False  # by a model, and confirmed by nobody
    checked: bool = False  # its format says that there is nothing else in it, even if it has no objects
    simulated: bool = False
    label_file: str = ""
    path: str | None = None  # of its picture in the source; None if that is not there
    embedded: bool = False  # the picture is inside the label file, which `path` then names
    fault: str = ""  # why `objects` lacks something that the labels hold


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that was skipped or that needs saying, as a whole sentence."""

    file: str
    message: str


@dataclass
class LabelledSet:
    images: list[LabelledImage] = field(default_factory=list)
    formats: list[str] = field(default_factory=list)  # as people call them
    class_ids: dict[str, int | str] = field(default_factory=dict)  # all that it lists, in its order
    unlabelled: list[str] = field(default_factory=list)  # pictures that no label file speaks of
    not_photographs: list[str] = field(default_factory=list)  # pictures of masks, which some tools save
    problems: list[Problem] = field(default_factory=list)  # the images' faults among them
    unreadable: list[Problem] = field(default_factory=list)  # those of them that cost a whole label file

    @property
    def classes(self) -> dict[str, int]:
        """The number of objects of each class in use, in the files' order."""
        counts = Counter(found.category for image in self.images for found in image.objects)
        return {name: counts[name] for name in (*self.class_ids, *counts) if counts[name]}
