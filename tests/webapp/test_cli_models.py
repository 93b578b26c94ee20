import json
import shutil
import subprocess
import sys

import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from tests.inference.scenes import write_scenes


def sowsight(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "webapp", *map(str, arguments)], capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boxes")
    dataset = write_scenes(folder / "train", range(14), boxes=True)
    run = sowsight(
        "train", dataset, "--model", "quick", "--out", folder / "model", "--frames", 10, "--minutes", 0.05
    )
    assert run.returncode == 0, run.stderr
    assert "Training" in run.stderr
    assert json.loads(run.stdout)["settings"]["frames"] == 10
    return folder / "model"


def test_predictions_can_be_scored_by_pycocotools_and_skip_a_damaged_image(model, tmp_path):
    folder, out = write_scenes(tmp_path / "test", range(100, 105), boxes=True), tmp_path / "new/found.json"
    (folder / "broken.png").write_bytes((folder / "101.png").read_bytes()[:200])
    run = sowsight("predict", model, folder, "--out", out)
    assert run.returncode == 0
    assert "broken.png is damaged" in run.stderr

    truth = COCO(folder / "annotations.json")
    for result in json.loads(out.read_text()):
        assert result["file_name"] == truth.imgs[result["image_id"]]["file_name"]
        assert result["category"] == truth.cats[result["category_id"]]["name"]
        assert "segmentation" not in result
    evaluation = COCOeval(truth, truth.loadRes(str(out)), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    assert evaluation.stats[1] > 0.85


def test_predicts_on_one_image(model, tmp_path):
    image = shutil.copy(model.parent / "train/101.png", tmp_path / "pen.png")
    assert (
        sowsight("predict", model, image, "--out", tmp_path / "found.json", "--min-score", 0.3).returncode
        == 0
    )
    results = json.loads((tmp_path / "found.json").read_text())
    assert [result["file_name"] for result in results] == ["pen.png", "pen.png"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train {0}/absent --out {0}/out", "does not exist"),
        ("train {0}/empty --out {0}/out", "has no labelled images"),
        ("train {0}/frames --out {0}/out --model slow", "no model called"),
        ("train {0}/frames --out {0}/out --minutes soon", "--minutes"),
        ("predict {0}/empty {0}/frames --out {0}/out", "not a model folder"),
        ("predict {0}/empty {0}/empty --out {0}/out", "has no JPEG"),
        ("predict {0}/empty {0}/frames --out {0}/out --min-score 2", "between 0 and 1"),
    ],
)
def test_bad_input_gets_one_sentence(tmp_path, arguments, message):
    write_scenes(tmp_path / "frames", [0])
    (tmp_path / "empty").mkdir()
    run = sowsight(*(word.format(tmp_path) for word in arguments.split()))
    assert run.returncode == 1
    assert message in run.stderr
    assert len(run.stderr.splitlines()) == 1
    assert not (tmp_path / "out").exists()
