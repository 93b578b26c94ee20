from types import SimpleNamespace

import pytest

from inference.child import train_in_child
from inference.spec import TrainingSpec
from tests.inference.scenes import write_scenes


@pytest.fixture(scope="session")
def mask_run(tmp_path_factory):
    """One real run, started as the site starts it, from a folder that holds a decoy package."""
    folder = tmp_path_factory.mktemp("mask-run")
    (folder / "inference").mkdir()
    (folder / "inference/__init__.py").write_text("raise ImportError('the decoy was imported')")
    spec = TrainingSpec(
        train=write_scenes(folder / "train", range(12)),
        test=write_scenes(folder / "test", range(100, 106)),
        out=folder / "model",
        minutes=0.05,
        classes=["never-seen", "plain", "marked"],
    )
    reports = []
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        result = train_in_child(spec, reports.append, lambda: False)
    return SimpleNamespace(spec=spec, result=result, reports=reports)
