import json
from dataclasses import replace

import pytest
from PIL import Image

from inference import masks
from inference.dataset import read_dataset
from inference.errors import InputError
from inference.evaluation import evaluate
from inference.predictor import load_predictor
from inference.quick import training as quick
from inference.spec import TrainingSpec
from inference.training import train
from tests.inference.scenes import draw_scene, write_dataset, write_scenes


def run(spec):
    return train(spec, lambda _: None)


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(quick, "MIN_TILES", 6)
    monkeypatch.setattr(quick, "MIN_STEPS", 25)


def test_learns_masks_and_a_class_that_shows_in_ten_pixels(mask_run):
    scores = mask_run.result.scores
    assert (scores["iou_type"], scores["objects"]) == ("segm", 12)
    assert scores["ap"] > 0.6
    assert scores["recall50"] == 1
    assert scores["class_ap50"] > 0.9


def test_even_a_tiny_budget_takes_the_minimum_of_steps(mask_run):
    assert mask_run.result.settings["steps"] >= quick.MIN_STEPS
    assert mask_run.result.settings["frames"] == 12


@pytest.mark.parametrize(
    "image",
    [
        draw_scene(200)[0],
        draw_scene(201)[0].crop((50, 0, 224, 100)).resize((1000, 700)).convert("L"),
        Image.new("RGB", (1, 1), "pink"),
        Image.new("RGBA", (900, 3)),
    ],
    ids=["usual", "large-grey-cut", "one-pixel", "sliver"],
)
def test_detections_keep_their_promises(mask_run, image):
    predictor = load_predictor(mask_run.spec.out)
    detections = predictor.predict(image, min_score=0)
    assert predictor.classes == ["never-seen", "plain", "marked"]
    assert detections or min(image.size) < 10
    assert [item.score for item in detections] == sorted((item.score for item in detections), reverse=True)
    for item in detections:
        assert item.mask["size"] == [image.height, image.width]
        assert masks.area(item.mask) > 0
        assert item.box == masks.bounding_box(item.mask)
        assert list(item.probabilities) == predictor.classes
        assert sum(item.probabilities.values()) == pytest.approx(1)
        assert item.probabilities["never-seen"] == 0
        assert item.probabilities[item.category] == max(item.probabilities.values())


def test_a_model_from_scratch_needs_no_weights_and_reloads_to_the_same_scores(
    tmp_path, monkeypatch, few_steps
):
    monkeypatch.setenv("SOWSIGHT_WEIGHTS", str(tmp_path / "nothing"))
    folder = write_scenes(tmp_path / "one-frame", [0])
    spec = TrainingSpec(folder, tmp_path / "model", test=folder, minutes=0.01)
    with pytest.raises(InputError, match="SOWSIGHT_WEIGHTS"):
        run(spec)
    monkeypatch.setattr(quick, "MIN_STEPS", 80)
    result = run(replace(spec, from_scratch=True))
    assert result.scores["ap50"] > 0
    assert evaluate(load_predictor(spec.out), read_dataset(folder).frames, lambda _: None) == result.scores


def test_trains_on_an_untidy_set_in_bounded_memory(tmp_path, monkeypatch, few_steps):
    monkeypatch.setattr(quick, "MAX_TILES", 4)
    grey, objects = draw_scene(1, (400, 120))
    dot = ("plain", masks.encode([[0, 0, 0], [0, 1, 0]]))
    scenes = [
        draw_scene(0),
        (grey.convert("L"), objects),
        (Image.new("RGB", (3, 2)), [dot]),
        (Image.new("RGB", (50, 300)), []),
    ]
    labels = write_dataset(tmp_path / "train", scenes) / "annotations.json"
    document = json.loads(labels.read_text())
    document["annotations"][0]["segmentation"] = []
    del document["images"][0]["width"]
    labels.write_text(json.dumps(document))
    result = run(TrainingSpec(labels.parent, tmp_path / "model", minutes=0.01))
    assert (result.scores, result.settings["frames"]) == (None, 4)
    assert load_predictor(tmp_path / "model").shape == "mask"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": "slow"}, "choose from: quick"),
        ({"minutes": float("nan")}, "minutes above 0"),
        ({"frames": 0}, "at least 1"),
        ({"seed": -1}, "The seed"),
        ({"classes": ["plain"]}, 'the class "marked"'),
        ({"shape": "mask"}, "only boxes"),
    ],
)
def test_bad_settings_are_refused(tmp_path, change, message):
    folder = write_scenes(tmp_path / "train", [0], boxes=True)
    with pytest.raises(InputError, match=message):
        run(TrainingSpec(folder, tmp_path / "model", **change))
    assert not (tmp_path / "model").exists()


def test_frames_without_any_object_are_refused(tmp_path):
    folder = write_dataset(tmp_path / "train", [(Image.new("RGB", (9, 9)), [])])
    with pytest.raises(InputError, match="nothing to learn"):
        run(TrainingSpec(folder, tmp_path / "model"))


def test_an_unusable_output_folder_is_refused_before_training(tmp_path):
    folder = write_scenes(tmp_path / "train", [0])
    with pytest.raises(InputError, match="cannot be saved"):
        run(TrainingSpec(folder, folder / "101.png" / "model"))
