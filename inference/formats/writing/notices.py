"""What a format could not hold, in words for whoever uses the dataset."""

from enum import Enum


class Notice(Enum):
    ONLY_BOXES = (
        "This format holds no outlines, holes or separate parts. Masks written as their boxes: {count:,}."
    )
    HOLES = "YOLO cannot hold holes. Masks whose holes are joined to the outline by a line: {count:,}."
    PARTS = "YOLO cannot hold separate parts. Masks whose parts are joined by a line: {count:,}."
    POLYGONS = "YOLO holds polygons, which follow each mask to within a pixel. COCO keeps masks exactly."
    NO_OUTLINE = "Objects that have only a box, written as rectangles: {count:,}."
    ROUNDED = "VOC holds whole pixels. Boxes that were rounded: {count:,}."
    NOT_JPEG = "Some VOC readers look only for .jpg files. Pictures of another kind: {count:,}."
    MADE_JPEG = "VOC holds only JPEG. Pictures of another kind, saved again at quality 95: {count:,}."
    NO_SPLIT = (
        "There is no split, so data.yaml validates on the training pictures. Those scores mean nothing."
    )
    TEST_AS_VAL = "data.yaml validates on the test pictures, so the score of best.pt on them is too high."
    RENAMED = "Pictures renamed, to be safe and distinct on any system (see original_name): {count:,}."
