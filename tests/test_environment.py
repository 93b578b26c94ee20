"""The pinned versions work together, and the lock files say what `pyproject.toml` says."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def test_the_papers_libraries_import_together_on_headless_opencv(tmp_path):
    code = "import cv2, mmcv, mmdet, mmengine, torchvision, ultralytics; print(cv2.getBuildInformation())"
    offline = {"YOLO_OFFLINE": "true", "YOLO_CONFIG_DIR": str(tmp_path)}
    built_with = subprocess.check_output([sys.executable, "-c", code], env=os.environ | offline, text=True)
    assert re.search(r"GUI:\s+(NONE|COCOA|WIN32UI)", built_with)


def test_the_lock_holds_every_dependency_at_a_version_that_fits():
    locked = [Requirement(line) for line in (ROOT / "requirements/run.txt").read_text().splitlines()]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for wanted in map(Requirement, project["dependencies"]):
        pins = [pin for pin in locked if pin.name == canonicalize_name(wanted.name)]
        assert pins, wanted
        assert all(str(pin.specifier).lstrip("=") in wanted.specifier for pin in pins), wanted


def test_no_lock_file_names_a_registry():
    assert '"resolved"' not in (ROOT / "frontend/package-lock.json").read_text()
    assert not any("://" in path.read_text() for path in (ROOT / "requirements").iterdir())
