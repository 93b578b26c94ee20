"""Writing datasets an image at a time, so that masks never pile up in memory."""

from inference.formats.writing.base import Writer
from inference.formats.writing.coco import CocoWriter
from inference.formats.writing.table import CsvWriter
from inference.formats.writing.voc import VocWriter
from inference.formats.writing.yolo import YoloBoxWriter, YoloSegmentWriter

WRITERS: dict[str, type[Writer]] = {
    "coco": CocoWriter,
    "yolo": YoloBoxWriter,
    "yolo-seg": YoloSegmentWriter,
    "voc": VocWriter,
    "csv": CsvWriter,
}
