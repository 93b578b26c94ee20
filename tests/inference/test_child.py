import subprocess
import sys
from itertools import groupby

import psutil
import pytest

from inference.child import Stopped, TrainingError, train_in_child
from inference.errors import InputError
from inference.spec import TrainingSpec
from tests.inference.scenes import write_scenes


@pytest.fixture
def spec(tmp_path):
    return TrainingSpec(write_scenes(tmp_path / "train", range(2)), tmp_path / "model", minutes=10)


def trainers(parent=None):
    children = psutil.Process(parent).children()
    return [
        child
        for child in children
        if child.status() != "zombie" and "inference.child" in str(child.cmdline())
    ]


def test_progress_goes_through_the_phases_and_never_back(mask_run):
    reports = mask_run.reports
    fractions = [report.fraction for report in reports]
    assert [phase for phase, _ in groupby(report.phase for report in reports)] == [
        "preparing",
        "training",
        "scoring",
    ]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    losses = [report.loss for report in reports if report.loss is not None]
    assert losses[-1] < losses[0]


def test_stopping_kills_the_child(spec):
    seen = []
    with pytest.raises(Stopped):
        train_in_child(spec, lambda _: seen.extend(trainers()), lambda: bool(seen))
    assert not seen[0].is_running()
    assert not spec.out.exists()


def test_a_failing_listener_kills_the_child(spec):
    seen = []

    def listen(_):
        seen.extend(trainers())
        raise ConnectionError

    with pytest.raises(ConnectionError):
        train_in_child(spec, listen, lambda: False)
    assert not seen[0].is_running()


def test_bad_input_comes_back_as_such(spec):
    (spec.train / "101.png").unlink()
    with pytest.raises(InputError, match=r"lists 101\.png, which is not in"):
        train_in_child(spec, lambda _: None, lambda: False)


def test_a_killed_child_is_explained(spec):
    with pytest.raises(TrainingError, match="ran out of memory"):
        train_in_child(spec, lambda _: [child.kill() for child in trainers()], lambda: False)


def test_the_child_does_not_outlive_its_parent(spec):
    program = (
        "import sys; from inference.child import train_in_child; from inference.spec import TrainingSpec;"
        "train_in_child(TrainingSpec(*map(__import__('pathlib').Path, sys.argv[1:])),"
        "lambda _: print(flush=True), lambda: False)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, spec.train, spec.out], stdout=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        (child,) = trainers(parent.pid)
        parent.kill()
    psutil.wait_procs([child], timeout=5)
    assert not child.is_running() or child.status() == "zombie"
    assert not spec.out.exists()


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("inference.child, inference.families, inference.spec, webapp.cli.models", "torch transformers"),
        ("inference.quick, inference.predictor, inference.training", "cv2 ultralytics mmdet django"),
    ],
)
def test_modules_leave_heavy_libraries_alone(modules, unwanted):
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not set(loaded) & set(unwanted.split())
