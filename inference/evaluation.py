"""Scoring any family's predictions with pycocotools."""

import io
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from inference.dataset import Frame
from inference.families import Predictor
from inference.formats.labels import Annotation
from inference.spec import SCORING_MIN_SCORE, Detection, Shape

Objects = Sequence[Sequence[Annotation | Detection]]  # by frame


def evaluate(predictor: Predictor, frames: list[Frame], expect: Callable[[float], None]) -> dict[str, Any]:
    """`expect` is told the seconds left after each frame."""
    truths, detections = [], []
    started = time.monotonic()
    for done, frame in enumerate(frames, start=1):
        image, objects = frame.read()
        truths.append(objects)
        detections.append(predictor.predict(image, min(SCORING_MIN_SCORE, predictor.min_score)))
        expect((time.monotonic() - started) / done * (len(frames) - done))
    return score(truths, detections, predictor.classes, predictor.shape, predictor.min_score)


def score(
    truths: Sequence[Sequence[Annotation]],
    detections: Sequence[Sequence[Detection]],
    classes: list[str],
    shape: Shape,
    min_score: float,
) -> dict[str, Any]:
    """What is undefined, such as the AP of a class with no objects, is None."""
    counts = Counter(item.category for frame in truths for item in frame)
    names = list(dict.fromkeys([*classes, *counts]))
    # Masks cannot be judged against labels that are boxes.
    outlined = shape == "mask" and all(item.mask for frame in truths for item in frame)
    iou_type = "segm" if outlined else "bbox"
    truth, found = _as_coco(truths, names), _as_coco(detections, names)
    agnostic = _run(truth, found, iou_type, by_class=False)
    by_class = _run(truth, found, iou_type, by_class=True).eval["precision"]

    confusion = {name: dict.fromkeys(names, 0) for name in names}
    matched = 0
    for frame in filter(None, agnostic.evalImgs):
        for found_id, truth_id in zip(frame["dtIds"], frame["dtMatches"][0], strict=True):
            if truth_id and found.anns[found_id]["score"] >= min_score:
                confusion[truth.anns[int(truth_id)]["name"]][found.anns[found_id]["name"]] += 1
                matched += 1
    shown = sum(item.score >= min_score for frame in detections for item in frame)
    return {
        "frames": len(truths),
        "objects": counts.total(),
        "iou_type": iou_type,
        **_average_precision(agnostic.eval["precision"]),
        "recall50": matched / counts.total() if counts else None,
        "precision50": matched / shown if shown else None,
        **{f"class_{key}": value for key, value in _average_precision(by_class).items()},
        "classes": {
            name: {"objects": counts[name], **_average_precision(by_class[:, :, index])}
            for index, name in enumerate(names)
        },
        "confusion": confusion,
    }


def _as_coco(frames: Objects, names: list[str]) -> COCO:
    annotations: list[dict[str, Any]] = []
    images = []
    for image_id, objects in enumerate(frames):
        images.append({"id": image_id, "height": 0, "width": 0})  # only polygons would need the size
        for item in objects:
            annotations.append(
                {
                    "id": len(annotations) + 1,  # to pycocotools, 0 means unmatched
                    "image_id": image_id,
                    "category_id": names.index(item.category),
                    "name": item.category,
                    "bbox": list(item.box),
                    "segmentation": item.mask,
                    "area": float(coco_mask.area(item.mask)) if item.mask else item.box[2] * item.box[3],
                    "iscrowd": 0,
                    "score": item.score if isinstance(item, Detection) else None,
                }
            )
    coco = COCO()
    categories = [{"id": index} for index in range(len(names))]
    coco.dataset = {"images": images, "annotations": annotations, "categories": categories}
    with redirect_stdout(io.StringIO()):
        coco.createIndex()
    return coco


def _run(truth: COCO, found: COCO, iou_type: str, *, by_class: bool) -> COCOeval:
    evaluation = COCOeval(truth, found, iou_type)
    parameters = evaluation.params
    parameters.useCats = int(by_class)
    parameters.areaRng, parameters.areaRngLbl = parameters.areaRng[:1], parameters.areaRngLbl[:1]
    parameters.maxDets = [max([1, *map(len, found.imgToAnns.values())])]
    with redirect_stdout(io.StringIO()):
        evaluation.evaluate()
        evaluation.accumulate()
    return evaluation


def _average_precision(precision: np.ndarray) -> dict[str, float | None]:
    """The first axis is the IoU threshold, from 0.5 up; -1 marks a class with no objects."""

    def mean(values: np.ndarray) -> float | None:
        defined = values[values >= 0]
        return float(defined.mean()) if defined.size else None

    return {"ap": mean(precision), "ap50": mean(precision[0])}
