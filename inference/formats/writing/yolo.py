"""YOLO, laid out for Ultralytics: a line for each object, in fractions of the picture."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import yaml

from inference.formats.labels import Annotation, LabelledImage
from inference.formats.writing.base import Header, size_of
from inference.formats.writing.notices import Notice
from inference.formats.writing.table import CsvWriter
from inference.formats.writing.targets import Target

TRAIN, TEST = "train", "test"
VALIDATION = ("val", "valid", "validation")


class YoloBoxWriter(CsvWriter):
    names_labels_after_pictures = True

    def __init__(self, target: Target, header: Header) -> None:
        super().__init__(target, header)
        self.indexes = {name: index for index, name in enumerate(header.class_ids)}
        self.subsets: set[str] = set()

    def namespace(self, subset: str) -> str:
        return subset.lower() or TRAIN

    def class_id(self, category: str) -> int:
        return self.indexes[category]

    def write_labels(self, image: LabelledImage, subset: str, name: str, details: dict[str, Any]) -> str:
        size, folder, lines = size_of(image), self.namespace(subset), []
        for found in image.objects:
            numbers = (np.array(self.points(found)) / size).ravel().tolist()
            lines.append(str(self.class_id(found.category)) + " %.6f" * len(numbers) % tuple(numbers))
        self.put_lines(f"labels/{folder}/{PurePosixPath(name).stem}.txt", lines)
        self.subsets.add(folder)
        return f"images/{folder}/{name}"

    def points(self, found: Annotation) -> Iterable[Any]:
        x, y, width, height = found.box
        return [(x + width / 2, y + height / 2), (width, height)]

    def finish(self) -> None:
        held_back = [subset for subset in (*VALIDATION, TEST) if subset in self.subsets]
        training = [f"images/{subset}" for subset in sorted(self.subsets - set(held_back))]
        data: dict[str, Any] = {"train": training[0] if len(training) == 1 else training}
        data["val"] = f"images/{held_back[0]}" if held_back else data["train"]
        if TEST in held_back:
            data["test"] = f"images/{TEST}"
        data |= {"names": dict(enumerate(self.indexes)), "simulated": self.header.simulated}
        self.noticed[Notice.NO_SPLIT] += not held_back
        self.noticed[Notice.TEST_AS_VAL] += held_back == [TEST]
        self.target.put("data.yaml", yaml.safe_dump(data, sort_keys=False, allow_unicode=True).encode())
        super().finish()


class YoloSegmentWriter(YoloBoxWriter):
    holds_outlines = True

    def points(self, found: Annotation) -> Iterable[Any]:
        if not found.mask:
            # Ultralytics refuses a file in which boxes and polygons mix.
            self.noticed[Notice.NO_OUTLINE] += 1
            x, y, width, height = found.box
            return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        from inference.formats.writing.outlines import trace  # OpenCV is slow to import

        outline = trace(found.mask)
        self.noticed[Notice.POLYGONS] += 1
        self.noticed[Notice.HOLES] += outline.has_holes
        self.noticed[Notice.PARTS] += outline.has_parts
        return outline.points
