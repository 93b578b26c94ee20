"""`make bench`: Sowsight and its peers in one run, on one PostgreSQL, with the same records."""

import io
import json
import os
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from benchmarks.editors import measure_editors
from benchmarks.imports import measure_imports
from benchmarks.ours import running_sowsight
from benchmarks.peer import running_label_studio
from benchmarks.servers import LABELLERS, measure_servers

BUILD = Path(__file__).parent.parent / "build"
IN_THE_BROWSER = {"next-paint": "ms", "editor-load": "ms"}
ON_THE_SERVER = {"next-frame": "ms", "save": "ms", "list": "ms", "labellers": "saves/s", "export": "s"}
IN_A_NEW_FARM = {"import": "s"}
WITHOUT_PICTURES = [*ON_THE_SERVER, *IN_A_NEW_FARM]
# Each is a module that brings its own peer, and is imported only if asked for.
BY_THEMSELVES = ["click-to-mask", "editor-limits", "video"]
NAMES = [*IN_THE_BROWSER, *WITHOUT_PICTURES, *BY_THEMSELVES]

Figures = dict[tuple[str, str], float]  # by name and case


@click.command()
@click.option("--only", default=",".join(NAMES), show_default=True, help="Names, with commas between.")
@click.option("--frames", default=10_000, show_default=True, type=click.IntRange(5000))
def main(only: str, frames: int) -> None:
    names = only.split(",")
    if unknown := set(names) - set(NAMES):
        raise click.ClickException(f"There is no benchmark called {unknown.pop()}.")
    if not os.environ.get("DATABASE_URL"):
        raise click.ClickException("Set DATABASE_URL to a PostgreSQL server, or use `make bench`.")

    if not os.environ.get("SOWSIGHT_TEST_DATA") and (
        skipped := [n for n in names if n not in WITHOUT_PICTURES]
    ):
        click.echo(
            f"Skipping {', '.join(skipped)}: SOWSIGHT_TEST_DATA names no folder of pictures.", err=True
        )
        names = [name for name in names if name in WITHOUT_PICTURES]

    def on_the_server(side: Any) -> Figures:
        return {(name, ""): figure for name, figure in measure_servers(side, names, frames).items()}

    rows = []
    for units, measure in [
        (IN_THE_BROWSER, measure_editors),
        (ON_THE_SERVER, on_the_server),
        (IN_A_NEW_FARM, measure_imports),
    ]:
        if units.keys() & names:
            rows += [row for row in compare(measure, units) if row["name"] in names]
    for name in (name for name in BY_THEMSELVES if name in names):
        rows += import_module(f"benchmarks.{name.replace('-', '_')}").measure()

    click.echo(f"{'':48}{'Sowsight':>10}{'peer':>10}{'ratio':>16}")
    for row in rows:
        title = f"{row['name']} {row.get('case', '')}"
        click.echo(f"{title:48}{row['ours']:10.1f}{row['peer']:10.1f} {row['unit']:8}{row['ratio']:7.1f}")
    BUILD.mkdir(exist_ok=True)
    (BUILD / "bench.json").write_text(json.dumps(rows, indent=2))


def compare(measure: Callable[[Any], Figures], units: dict[str, str]) -> list[dict[str, Any]]:
    """One side at a time, so that neither takes cores from the other."""
    sides = []
    for start in (
        running_sowsight,
        partial(running_label_studio, venv=BUILD / "label-studio", labellers=LABELLERS),
    ):
        with (
            tempfile.TemporaryDirectory() as folder,
            redirect_stdout(io.StringIO()),
            start(Path(folder)) as side,
        ):
            click.echo(f"Measuring {type(side).__name__}", err=True)
            sides.append(measure(side))
    rows = []
    for (name, case), ours in sides[0].items():
        peer = sides[1][name, case]
        ratio = ours / peer if name == "labellers" else peer / ours
        rows.append(
            {"name": name, "case": case, "ours": ours, "peer": peer, "unit": units[name], "ratio": ratio}
        )
    return rows


main()
