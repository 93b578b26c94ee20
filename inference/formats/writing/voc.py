"""Pascal VOC, with coordinates as LabelImg writes them: whole pixels, and no 1 added."""

import io
import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from inference.formats.labels import Annotation, LabelledImage
from inference.formats.writing.base import Header, size_of
from inference.formats.writing.notices import Notice
from inference.formats.writing.table import CsvWriter, as_text
from inference.formats.writing.targets import Target
from inference.images import encoded, read_image

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class VocWriter(CsvWriter):
    names_labels_after_pictures = True

    def __init__(self, target: Target, header: Header) -> None:
        super().__init__(target, header)
        self.stems: dict[str, list[str]] = defaultdict(list)

    def add(self, image: LabelledImage, extension: str | None = None, picture: bytes | None = None) -> str:
        if picture and extension != "jpg":  # MMDetection and torchvision look for no other kind
            extension, picture = "jpg", encoded(read_image(io.BytesIO(picture), image.file_name), "jpg")
            self.noticed[Notice.MADE_JPEG] += 1
        return super().add(image, extension, picture)

    def namespace(self, subset: str) -> str:
        return ""

    def suffix(self, given: str, extension: str | None) -> str:
        return f".{extension}" if extension else given

    def write_labels(self, image: LabelledImage, subset: str, name: str, details: dict[str, Any]) -> str:
        (width, height), stem = size_of(image), PurePosixPath(name).stem
        root = Element("annotation")
        _add(root, folder="JPEGImages", filename=name)
        _add(SubElement(root, "source"), database=self.header.description)
        _add(SubElement(root, "size"), width=width, height=height, depth=3)
        _add(root, segmented=0)
        _add_attributes(root, details | {"simulated": self.header.simulated or None})
        for found in image.objects:
            self._add_object(root, found, width, height)
        indent(root, "\t")
        self.target.put(f"Annotations/{stem}.xml", tostring(root, "us-ascii") + b"\n")
        self.stems[subset or "all"].append(stem)
        self.noticed[Notice.NOT_JPEG] += not name.endswith(".jpg")
        return f"JPEGImages/{name}"

    def finish(self) -> None:
        for subset, stems in self.stems.items():
            self.put_lines(f"ImageSets/Main/{subset}.txt", stems)
        self.put_lines("labels.txt", list(self.header.class_ids))
        super().finish()

    def _add_object(self, root: Element, found: Annotation, width: int, height: int) -> None:
        x, y, box_width, box_height = found.box
        left, top = min(round(x), width - 1), min(round(y), height - 1)
        right, bottom = max(round(x + box_width), left + 1), max(round(y + box_height), top + 1)
        self.noticed[Notice.ROUNDED] += (left, top, right - left, bottom - top) != tuple(found.box)
        element = SubElement(root, "object")
        at_edge = min(left, top, width - right, height - bottom) <= 0
        difficult = bool(found.attributes.get("difficult"))
        _add(
            element, name=found.category, pose="Unspecified", truncated=int(at_edge), difficult=int(difficult)
        )
        _add(SubElement(element, "bndbox"), xmin=left, ymin=top, xmax=right, ymax=bottom)
        _add_attributes(element, found.attributes | {"difficult": None})


def _add(parent: Element, **children: Any) -> None:
    for tag, value in children.items():
        SubElement(parent, tag).text = NOT_IN_XML.sub("\ufffd", as_text(value))


def _add_attributes(parent: Element, attributes: dict[str, Any]) -> None:
    """As CVAT adds them to VOC."""
    if known := {name: value for name, value in attributes.items() if value is not None}:
        element = SubElement(parent, "attributes")
        for name, value in known.items():
            _add(SubElement(element, "attribute"), name=name, value=value)
