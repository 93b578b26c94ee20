"""CSV, a row for each object. YOLO and VOC have no place for pigs or times, so the table goes with them."""

import codecs
import csv
import json
import re
from typing import Any

from inference.formats.labels import LabelledImage
from inference.formats.writing.base import Header, Writer
from inference.formats.writing.coco import areas_of
from inference.formats.writing.notices import Notice
from inference.formats.writing.targets import Target

IMAGE_COLUMNS = ("file_name", "image_width", "image_height", "split", "simulated")
OBJECT_COLUMNS = ("object", "class", "class_id", "x", "y", "width", "height", "area", "score")
USUAL_DETAILS = ("pig", "taken_at", "group")
# Also after a separator, at which a spreadsheet set to another language would start a new cell.
FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-=+@])")
SIMULATED = "These pictures, labels and hormone stages are simulated. They show no real animal."


class CsvWriter(Writer):
    main_file = "objects.csv"
    holds_outlines = False

    def __init__(self, target: Target, header: Header) -> None:
        super().__init__(target, header)
        self.details = list(dict.fromkeys((*USUAL_DETAILS, *header.columns, "original_name")))
        own = (*IMAGE_COLUMNS, *OBJECT_COLUMNS)
        titles = (f"attribute_{name}" if name in own else name for name in self.details)
        # With a byte-order mark, or Excel misreads names that are not ASCII.
        text = codecs.getwriter("utf-8-sig")(self.files.enter_context(target.open(self.main_file)), "replace")
        self.table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        self.table.writerow(map(_cell, (*own, *titles)))

    def write(self, image: LabelledImage, subset: str, name: str, details: dict[str, Any]) -> str:
        path = self.write_labels(image, subset, name, details)
        about = [*map(_cell, (path, image.width, image.height, subset, self.header.simulated))]
        cells = {key: _cell(details.get(key)) for key in self.details}
        if not image.objects:
            self.table.writerow([*about, *[""] * len(OBJECT_COLUMNS), *cells.values()])
        for number, (found, area) in enumerate(zip(image.objects, areas_of(image.objects), strict=True), 1):
            own = cells | {key: _cell(value) for key, value in found.attributes.items() if key in cells}
            kind = _cell(found.category), self.class_id(found.category)
            self.table.writerow([*about, number, *kind, *found.box, area, found.score, *own.values()])
            self.noticed[Notice.ONLY_BOXES] += bool(found.mask) and not self.holds_outlines
        return path

    def write_labels(self, image: LabelledImage, subset: str, name: str, details: dict[str, Any]) -> str:
        """For formats that have files of their own beside the table."""
        return "/".join(filter(None, ["images", subset, name]))

    def class_id(self, category: str) -> int:
        return self.header.class_ids[category]

    def finish(self) -> None:
        self.put_lines("README.txt", [self.header.description, *self.notices])
        if self.header.simulated:
            self.put_lines("SIMULATED.txt", [SIMULATED])

    def put_lines(self, name: str, lines: list[str]) -> None:
        self.target.put(name, "".join(f"{line}\n" for line in lines).encode(errors="replace"))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _cell(value: Any) -> Any:
    if value is None or type(value) in {int, float}:
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return FORMULA_START.sub("'", as_text(value))
