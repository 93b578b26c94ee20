"""The editor's own limits, which need no peer: stalls, memory and the size of its scripts.

`python -m benchmarks.editor_limits [stalls] [memory] [scripts]` reads pens-crowded from SOWSIGHT_TEST_DATA.
In each row, `peer` is the limit.
"""

import io
import json
import math
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any

import click
from PIL import Image, ImageChops
from playwright.sync_api import Page, sync_playwright

from benchmarks.browser_memory import SAMPLE_EVERY, memory_while_approving
from benchmarks.editors import Editor, full_hd_pens, launch, load, real_frames
from benchmarks.ours import Sowsight, editor_at, running_sowsight
from inference import masks
from tests.browser.editor import EditorPage
from tests.browser.prelabels import add_prelabels, proposed_pig

MASKS, STEPS = 40, 120
FRAMES = 500
WARM_UP = 100  # the editor keeps the last 50 frames' shapes, to go back to
STALL_MS, GROWTH_PERCENT, SCRIPT_KB = 50, 5, 500
WATCH_PAINTS = """() => {
  const times = (window.paints = []);
  const note = () => {
    times.push(performance.now());
    if (times === window.paints) requestAnimationFrame(note);
  };
  requestAnimationFrame(note);
}"""
SCRIPT_BYTES = """() => performance.getEntriesByType("resource")
  .filter(({ name }) => new URL(name).pathname.endsWith(".js"))
  .reduce((sum, script) => sum + script.decodedBodySize, 0)"""

Figure = tuple[str, float, float, str]  # case, ours, limit, unit


@contextmanager
def _opened(editor: Editor, shapes: int) -> Iterator[Page]:
    with sync_playwright() as playwright:
        yield load(launch(playwright), editor, shapes)[0]


def _crowded_pen(side: Sowsight) -> Editor:
    """One frame with the real outlines of several."""
    frames = full_hd_pens("test")
    upload = side.admin.upload("tags", {"crowd.jpg": frames[0].path.read_bytes()})
    [frame] = side.admin.rows("frames/", upload=upload["id"])
    pigs = islice((pig for pen in frames for pig in pen.objects()), MASKS)
    add_prelabels(side.admin.site, {frame["id"]: [proposed_pig(masks.decode(pig.mask)) for pig in pigs]})
    return editor_at(side.admin, f"frames/{frame['id']}/")


def _longest_gap(page: Page, act: Callable[[], None]) -> float:
    """Between two paints, until what follows the gesture has settled too."""
    page.wait_for_timeout(500)
    page.evaluate(WATCH_PAINTS)
    act()
    page.wait_for_timeout(300)
    times = page.evaluate("() => { const times = paints; paints = null; return times; }")
    return max(later - earlier for earlier, later in pairwise(times))


def stalls(side: Sowsight) -> list[Figure]:
    with _opened(_crowded_pen(side), MASKS) as page:
        hands = EditorPage(page)
        turns = (2 * math.pi * step / STEPS for step in range(STEPS))
        circle = hands.on_screen([(960 + 300 * math.cos(turn), 540 + 300 * math.sin(turn)) for turn in turns])

        def brush() -> None:
            page.mouse.down()
            for point in circle:
                page.mouse.move(*point)
            page.mouse.up()

        def zoom() -> None:
            for step in range(STEPS):
                page.mouse.wheel(0, -15 if step < STEPS / 2 else 15)

        hands.press("Tab", "b")
        page.mouse.move(*circle[0])
        return [
            (f"longest stall, {case}", _longest_gap(page, act), STALL_MS, "ms")
            for case, act in {"brushing": brush, "zooming": zoom}.items()
        ]


def scripts(side: Sowsight) -> list[Figure]:
    with _opened(_crowded_pen(side), MASKS) as page:
        page.wait_for_load_state("networkidle")
        return [("JavaScript", page.evaluate(SCRIPT_BYTES) / 1000, SCRIPT_KB, "KB")]


def _distinct_frames(folder: Path, count: int) -> list[Path]:
    """The set has too few, so each is shifted by another number of pixels."""
    paths = [folder / f"{number}.jpg" for number in range(count)]
    for shift, (source, path) in enumerate(zip(cycle(real_frames()), paths, strict=False)):
        ImageChops.offset(Image.open(source), shift).save(path, quality=90)
    return paths


def memory(side: Sowsight) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        editor = side.open_editor("tags", _distinct_frames(Path(folder), WARM_UP + FRAMES + 1))
    totals = memory_while_approving(editor, WARM_UP + FRAMES)[WARM_UP // SAMPLE_EVERY - 1 :]
    slope, start = statistics.linear_regression(range(len(totals)), totals)
    growth = 100 * slope * (len(totals) - 1) / start
    return [(f"memory growth over {FRAMES} frames", growth, GROWTH_PERCENT, "%")]


CHECKS = {"stalls": stalls, "memory": memory, "scripts": scripts}


def measure(names: tuple[str, ...] = tuple(CHECKS)) -> list[dict[str, Any]]:
    figures = []
    for name in names:
        with (
            tempfile.TemporaryDirectory() as folder,
            redirect_stdout(io.StringIO()),
            running_sowsight(Path(folder)) as side,
        ):
            figures += CHECKS[name](side)
    return [
        {
            "name": "editor-limits",
            "case": case,
            "ours": ours,
            "peer": limit,
            "unit": unit,
            "ratio": limit / max(ours, limit / 100),  # memory can shrink
        }
        for case, ours, limit, unit in figures
    ]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(CHECKS)))
def main(names: tuple[str, ...]) -> None:
    click.echo(json.dumps(measure(names or tuple(CHECKS)), indent=2))


if __name__ == "__main__":
    main()
