"""`make bench`: Sowsight and Label Studio in one run, on one PostgreSQL, with the same records."""

import io
import json
import os
import statistics
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from benchmarks import workload
from benchmarks.ours import running_sowsight
from benchmarks.peer import running_label_studio

BUILD = Path(__file__).parent.parent / "build"
UNITS = {"next-frame": "ms", "save": "ms", "list": "ms", "labellers": "saves/s", "export": "s"}
WARM_UP, REPEATS = 20, 50
LABELLERS, LABELLING_SECONDS = 20, 15


@click.command()
@click.option("--only", default=",".join(UNITS), show_default=True, help="Names, with commas between.")
@click.option("--frames", default=10_000, show_default=True, type=click.IntRange(5000))
def main(only: str, frames: int) -> None:
    names = only.split(",")
    if unknown := set(names) - set(UNITS):
        raise click.ClickException(f"There is no benchmark called {unknown.pop()}.")
    if not os.environ.get("DATABASE_URL"):
        raise click.ClickException("Set DATABASE_URL to a PostgreSQL server, or use `make bench`.")
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        with running_sowsight(Path(folder)) as sowsight:
            ours = measure(sowsight, names, frames)
        with running_label_studio(Path(folder), BUILD / "label-studio", LABELLERS) as label_studio:
            peer = measure(label_studio, names, frames)

    rows = []
    click.echo(f"{'':12}{'Sowsight':>10}{'Label Studio':>14}{'':9}{'ratio':>7}")
    for name in names:
        ratio = ours[name] / peer[name] if name == "labellers" else peer[name] / ours[name]
        rows.append(
            {"name": name, "ours": ours[name], "peer": peer[name], "unit": UNITS[name], "ratio": ratio}
        )
        click.echo(f"{name:12}{ours[name]:10.1f}{peer[name]:14.1f} {UNITS[name]:8}{ratio:7.1f}")
    BUILD.mkdir(exist_ok=True)
    (BUILD / "bench.json").write_text(json.dumps(rows, indent=2))


def measure(side: Any, names: list[str], frames: int) -> dict[str, float]:
    click.echo(f"Measuring {type(side).__name__}", err=True)
    figures = {}
    if set(names) - {"export"}:
        side.load_eyes(frames)
        labellers = [side.add_labeller(f"labeller{number}") for number in range(LABELLERS)]
        figures |= one_labeller(side, labellers[0])
    if "labellers" in names:
        with ThreadPoolExecutor(LABELLERS) as pool:
            seconds, saves = timed(lambda: sum(pool.map(lambda one: label_for_a_while(side, one), labellers)))
        figures["labellers"] = saves / seconds
    if "export" in names:
        side.load_pens()
        figures["export"], content = timed(side.export)
        assert count_annotations(content) == workload.EXPORTED_OUTLINES
    return figures


def one_labeller(side: Any, labeller: Any) -> dict[str, float]:
    rounds = []
    for _ in range(WARM_UP + REPEATS):
        taking, frame = timed(side.next_frame, labeller)
        saving, _nothing = timed(side.save, labeller, frame)
        listing, listed = timed(side.list_frames_of_a_pig)
        assert listed == workload.PAGE_SIZE
        rounds.append({"next-frame": taking, "save": saving, "list": listing})
    return {name: 1000 * statistics.median(one[name] for one in rounds[WARM_UP:]) for name in rounds[0]}


def label_for_a_while(side: Any, labeller: Any) -> int:
    saves, deadline = 0, time.monotonic() + LABELLING_SECONDS
    while time.monotonic() < deadline:
        side.save(labeller, side.next_frame(labeller))
        saves += 1
    return saves


def count_annotations(export: bytes) -> int:
    with zipfile.ZipFile(io.BytesIO(export)) as archive:
        [name] = (name for name in archive.namelist() if name.endswith(".json"))
        return len(json.loads(archive.read(name))["annotations"])


def timed(call: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - started, result


main()
