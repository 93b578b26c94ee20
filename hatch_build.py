"""Builds the front end into `webapp/static/dist`: as a hook for the wheel, or as a script for `make`."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FRONTEND = Path(__file__).parent / "frontend"
OLDEST_NODE = (20, 19)  # Vite's own limit


class FrontendHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_frontend()


def build_frontend() -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm or _version_of(node) < OLDEST_NODE:
        raise SystemExit(
            "Building Sowsight from source needs Node.js 20.19 or newer, with npm, on PATH. "
            "Install it, or install a built Sowsight wheel, which needs no Node."
        )
    if _packages_are_stale():
        subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=FRONTEND, check=True)
    subprocess.run([npm, "run", "build"], cwd=FRONTEND, check=True)


def _version_of(node: str) -> tuple[int, ...]:
    printed = subprocess.check_output([node, "--print", "process.versions.node"], text=True)
    return tuple(int(part) for part in printed.split(".")[:2])


def _packages_are_stale() -> bool:
    installed = FRONTEND / "node_modules" / ".package-lock.json"
    wanted = FRONTEND / "package-lock.json"
    return not installed.exists() or installed.stat().st_mtime < wanted.stat().st_mtime


if __name__ == "__main__":
    build_frontend()
