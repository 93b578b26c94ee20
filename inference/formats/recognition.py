"""Telling from a file's content which tool wrote it."""

from collections.abc import Callable
from typing import Any

from inference.errors import InputError
from inference.formats import coco, cvat, label_studio, labelme, voc, yolo
from inference.formats.parsing import parse_json, parse_text, parse_xml
from inference.formats.sketches import LabelFile
from inference.formats.sources import Source, suffix_of

SUFFIXES = frozenset({".json", ".xml", ".txt", ".yaml", ".yml", ".names"})
FORMAT_NAMES = "COCO, Pascal VOC, YOLO, LabelMe, CVAT XML or Label Studio JSON"

Reader = Callable[[Any, str], LabelFile]


def read_label_file(source: Source, path: str, class_lists: yolo.ClassLists) -> LabelFile | None:
    """None for a file that holds no labels, such as a README."""
    content, suffix = source.read(path), suffix_of(path)
    document: Any
    reader: Reader | None
    if suffix == ".json":
        document = parse_json(content, path)
        reader = _json_reader(document)
    elif suffix == ".xml":
        document = parse_xml(content, path)
        reader = {"annotation": voc.read_voc, "annotations": cvat.read_cvat}.get(document.tag)
    else:
        document = parse_text(content, path)
        reader = (
            (lambda text, path: yolo.read_yolo(text, path, class_lists)) if yolo.is_yolo(document) else None
        )
    try:
        return reader and reader(document, path)
    except InputError as error:
        raise InputError(f"{path} cannot be read: {error}.") from None


def _json_reader(document: Any) -> Reader | None:
    is_list = isinstance(document, list)
    first = document[0] if is_list and document else document
    keys = first.keys() if isinstance(first, dict) else set()
    if "data" in keys and keys & {"annotations", "completions", "predictions"}:
        return label_studio.read_label_studio
    if not is_list:
        if "shapes" in keys:
            return labelme.read_labelme
        return coco.read_coco if keys & {"images", "annotations"} else None
    if keys >= {"file_name", "category"}:
        return coco.read_results
    if keys >= {"labelIdx", "points"}:
        return labelme.read_eiseg
    if keys >= {"annotation_id", "annotator"}:
        return _refuse_json_min
    return label_studio.read_predictions if "result" in keys else None


def _refuse_json_min(_document: Any, _path: str) -> LabelFile:
    raise InputError("it is Label Studio's JSON-MIN. Export the project as JSON instead")
