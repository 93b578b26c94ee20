"""Each way of installing gives a site that does the whole loop. These test what is committed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser.loop import go_round_the_loop
from tests.running_site import running_site

ROOT = Path(__file__).parent.parent.parent

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """Shared, so that torch is installed once."""
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    yield folder / "bin"
    shutil.rmtree(folder)


@pytest.fixture
def clone(tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    return tmp_path / "clone"


@pytest.fixture
def without_node(tmp_path):
    """A PATH that has git, but neither Node nor a compiler."""
    (tmp_path / "bin").mkdir()
    for program in ("git", "uname"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    return {"PATH": str(tmp_path / "bin")}


def install(venv, *what, **settings):
    subprocess.run([venv / "pip", "uninstall", "--quiet", "--yes", "sowsight"], check=True, cwd=venv)
    command = [venv / "pip", "install", *what]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, cwd=venv)


def test_a_wheel_needs_neither_node_nor_a_compiler(venv, clone, without_node, tmp_path, open_page):
    subprocess.run([sys.executable, "-m", "build", clone], check=True, cwd=tmp_path)
    wheel = shutil.move(next((clone / "dist").glob("*.whl")), tmp_path)
    shutil.rmtree(clone)
    outcome = install(venv, "--only-binary", ":all:", wheel, **without_node)
    assert outcome.returncode == 0, outcome.stderr
    with running_site(tmp_path, [venv / "sowsight"], PYTHONPATH="", **without_node) as site:
        go_round_the_loop(site, open_page)


def test_an_install_from_git_builds_the_front_end(venv, tmp_path, open_page):
    outcome = install(venv, f"git+file://{ROOT}")
    assert outcome.returncode == 0, outcome.stderr
    with running_site(tmp_path, [venv / "sowsight"], PYTHONPATH="") as site:
        go_round_the_loop(site, open_page)


def test_building_without_node_says_what_is_missing(venv, clone, without_node):
    outcome = install(venv, "--no-deps", clone, **without_node)
    assert outcome.returncode != 0
    assert "needs Node.js 20.19 or newer" in outcome.stderr
    assert "Traceback" not in outcome.stderr
