"""The programs that exports are for, reading them."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from inference import masks
from inference.formats.writing.targets import Folder
from labeling.vocabulary import classes_of
from tests.exports import add_dataset, exported
from tests.farm import HEIGHT, WIDTH, add_frame, label, pig_mask

BOXES = [[5, 10, 20, 20], [30, 5, 30, 40]]


@pytest.fixture
def unpack(vet, tmp_path):
    """Exports a split dataset with a plain pig, one with a hole and a second part, and an empty pen."""
    pixels = np.zeros((HEIGHT, WIDTH), bool)
    pixels[5:30, 30:55] = pixels[40:45, 50:60] = True
    pixels[10:20, 35:45] = False
    pen, empty, other = (add_frame(vet.farm, "tags", name=name) for name in ("pen.jpg", "empty.jpg", "b.jpg"))
    label(vet, pen, pig_mask("cannot-tell"), pig_mask("tagged", mask=masks.encode(pixels)))
    label(vet, empty)
    label(vet, other, pig_mask("tag-lost"))
    dataset = add_dataset([pen, empty], [other])

    def unpack(kind):
        for name, content in exported(vet, dataset=dataset, format=kind).items():
            Folder(tmp_path / kind).put(name, content)
        return tmp_path / kind

    return unpack


@pytest.mark.parametrize("shape", ["bbox", "segm"])
def test_pycocotools_scores_the_labels_themselves_as_perfect(unpack, shape):
    truth = COCO(unpack("coco") / "train/annotations.json")
    truth.info()
    scoring = COCOeval(truth, truth.loadRes([found | {"score": 1} for found in truth.anns.values()]), shape)
    scoring.evaluate()
    scoring.accumulate()
    scoring.summarize()
    assert scoring.stats[0] == pytest.approx(1)


def test_ultralytics_and_mmdetection_load_exports_without_the_network(unpack, tmp_path):
    for kind in ("coco", "voc", "yolo", "yolo-seg"):
        unpack(kind)
    command = [sys.executable, "-m", "tests.inference.frameworks", tmp_path, *classes_of("tags")]
    # Ultralytics is on its best behaviour when it sees that it is being tested.
    environment = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    seen = json.loads(subprocess.check_output(command, env=environment))

    assert seen["network"] == []
    for kind in ("yolo", "yolo-seg"):
        assert {name: found["classes"] for name, found in seen[kind].items()} == {
            "train/pen.jpg": ["cannot-tell", "tagged"] if kind == "yolo" else ["tagged", "cannot-tell"],
            "train/empty.jpg": [],
            "test/b.jpg": ["tag-lost"],
        }  # it sorts masks by size
        assert np.allclose(
            sorted(seen[kind]["train/pen.jpg"]["boxes"], key=lambda box: box[0]), BOXES, atol=0.01
        )
    corners = np.array([[x, y, x + width, y + height] for x, y, width, height in BOXES])
    pen = {"classes": ["cannot-tell", "tagged"], "ignored": False}
    assert seen["coco"]["pen.jpg"] == pen | {"corners": corners.tolist(), "areas": [400, 575]}
    # It subtracts the 1 that LabelImg never adds.
    assert seen["voc"]["pen.jpg"] == pen | {"corners": (corners - 1).tolist(), "areas": None}
    assert seen["coco"]["empty.jpg"]["classes"] == seen["voc"]["empty.jpg"]["classes"] == []
    assert seen["operators"] == {
        "nms": [1, 2],
        "roi_align": [2.5, 4.5],
        "soft_nms": "The operator softnms needs the compiled MMCV.",
    }
