import json

import numpy as np
import pytest

from inference import masks
from inference.evaluation import score
from inference.formats.labels import Annotation
from inference.spec import Detection

CLASSES = ["tagged", "tag-lost", "cannot-tell"]


def truth(name, x):
    return Annotation(name, (x, 0, 10, 10), None)


def found(name, x, confidence):
    return Detection(name, confidence, {name: 1.0}, (x, 0, 10, 10), None)


def test_scores_match_those_worked_out_by_hand():
    truths = [[truth("tagged", 0), truth("tag-lost", 20)], [truth("tagged", 0), truth("tagged", 20)], []]
    detections = [
        [found("tagged", 0, 0.9), found("tagged", 20, 0.8)],
        [found("tagged", 0, 0.1)],
        [found("tagged", 0, 0.5)],
    ]
    scores = score(truths, detections, CLASSES, "box", 0.3)
    assert (scores["frames"], scores["objects"], scores["iou_type"]) == (3, 4, "bbox")
    assert (scores["recall50"], scores["precision50"]) == (2 / 4, 2 / 3)
    # Of 101 recall steps, 51 have precision 1 and 25 have 3/4.
    assert scores["ap50"] == pytest.approx((51 + 25 * 0.75) / 101)
    assert scores["classes"]["tagged"]["ap50"] == pytest.approx((34 + 33 * 0.5) / 101)
    assert scores["classes"]["tag-lost"] == {"objects": 1, "ap": 0, "ap50": 0}
    assert scores["classes"]["cannot-tell"] == {"objects": 0, "ap": None, "ap50": None}
    assert scores["class_ap50"] == pytest.approx(scores["classes"]["tagged"]["ap50"] / 2)
    assert scores["confusion"]["tag-lost"] == {"tagged": 1, "tag-lost": 0, "cannot-tell": 0}
    assert scores["confusion"]["tagged"]["tagged"] == 1


def test_masks_are_judged_by_their_pixels_and_not_their_boxes():
    upper, lower = masks.encode(np.triu(np.ones((10, 10)))), masks.encode(np.tril(np.ones((10, 10))))
    truths = [[Annotation("tagged", (0, 0, 10, 10), upper)]]
    for mask, expected in [(upper, 1), (lower, 0)]:
        scores = score(truths, [[Detection("tagged", 0.9, {}, (0, 0, 10, 10), mask)]], CLASSES, "mask", 0.3)
        assert (scores["iou_type"], scores["ap"]) == ("segm", pytest.approx(expected))


@pytest.mark.parametrize(
    ("objects", "detections", "expected"),
    [
        ([], [], (None, None, None)),
        ([truth("tagged", 0)], [], (0, 0, None)),
        ([], [found("tagged", 0, 0.9)], (None, None, 0)),
    ],
)
def test_what_is_undefined_is_none(objects, detections, expected):
    scores = json.loads(json.dumps(score([objects], [detections], CLASSES, "box", 0.3), allow_nan=False))
    assert (scores["ap"], scores["recall50"], scores["precision50"]) == expected
