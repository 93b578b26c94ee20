import huggingface_hub
import pytest

from inference.errors import InputError
from inference.pretrained import find_weights
from inference.quick.backbone import REPOSITORY, Backbone


def fail_to_download(*_):
    raise ConnectionError


def test_the_cache_is_used_without_the_network(monkeypatch):
    path = find_weights(REPOSITORY, "model.safetensors")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail_to_download)
    assert find_weights(REPOSITORY, "model.safetensors") == path


def test_a_failed_download_says_how_to_supply_the_weights(monkeypatch):
    monkeypatch.delenv("SOWSIGHT_WEIGHTS", raising=False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail_to_download)
    with pytest.raises(InputError, match="SOWSIGHT_WEIGHTS=FOLDER"):
        find_weights("maker/not-cached", "model.safetensors")


def test_the_operators_folder_is_the_only_source_once_it_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SOWSIGHT_WEIGHTS", str(tmp_path))
    with pytest.raises(InputError, match="does not exist"):
        Backbone().load_pretrained()
    (tmp_path / REPOSITORY).mkdir(parents=True)
    (tmp_path / REPOSITORY / "model.safetensors").write_text("a web page")
    with pytest.raises(InputError, match="is damaged"):
        Backbone().load_pretrained()
