import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from inference.errors import InputError
from inference.families import Model
from inference.model_folder import read_model, save_model
from inference.predictor import load_predictor

FIRST = Model("quick", ["pig"], "box", {}, {"weight": torch.zeros(2)})
SECOND = replace(FIRST, classes=["sow"], weights={"weight": torch.ones(2)})


def test_saving_again_replaces_the_model_and_nothing_else(tmp_path):
    (tmp_path / "notes.safetensors").write_text("mine")
    save_model(FIRST, tmp_path)
    save_model(SECOND, tmp_path)
    assert read_model(tmp_path).weights["weight"].tolist() == [1, 1]
    assert len(list(tmp_path.iterdir())) == 3
    assert (tmp_path / "notes.safetensors").exists()


def test_a_save_that_fails_half_way_leaves_the_earlier_model(tmp_path, monkeypatch):
    save_model(FIRST, tmp_path)
    rename = Path.replace

    def fail_on_the_card(path, target):
        if target.name == "model.json":
            raise OSError("disk full")
        return rename(path, target)

    monkeypatch.setattr(Path, "replace", fail_on_the_card)
    with pytest.raises(OSError, match="disk full"):
        save_model(SECOND, tmp_path)
    model = read_model(tmp_path)
    assert (model.classes, model.weights["weight"].tolist()) == (["pig"], [0, 0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "classes": None}, "newer Sowsight"),
        ({"family": "other"}, "does not have"),
        ({"classes": ["one"]}, "do not belong together"),
        ({"settings": {}}, "do not belong together"),
        ({"weights_sha256": "../elsewhere"}, "is damaged"),
        ({"weights_sha256": "0" * 64}, "lost its weights"),
    ],
)
def test_a_wrong_card_is_refused(mask_run, tmp_path, change, message):
    card = shutil.copytree(mask_run.spec.out, tmp_path / "model") / "model.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | change))
    with pytest.raises(InputError, match=message):
        load_predictor(card.parent)


def test_damaged_weights_are_refused(tmp_path):
    save_model(FIRST, tmp_path)
    (weights,) = tmp_path.glob("*.safetensors")
    weights.write_bytes(weights.read_bytes()[:-1] + b"\x01")
    with pytest.raises(InputError, match="is damaged"):
        load_predictor(tmp_path)
