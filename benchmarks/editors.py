"""Both editors in Chromium, on real 1080p frames with simulated pre-labels."""

import os
import re
import shutil
import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import httpx
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

from benchmarks import workload
from inference.dataset import Frame, read_dataset
from tests.browser.editor import EditorPage
from tests.running_site import wait_for

DATA_VARIABLE = "SOWSIGHT_TEST_DATA"
PRESSES, PAUSE_MS, LOADS = 15, 500, 3
STAY_OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Until another frame than the one shown has its picture and all its shapes, and two more paints.
WATCH = """([shown, shapes]) => new Promise((done) => {
  const current = new Function("shapes", `return (${shown})(shapes)`);
  const before = current(shapes);
  addEventListener("keydown", ({ key, timeStamp }) => {
    if (key === "Control") return;
    const look = () => {
      if ([before, null].includes(current(shapes))) return requestAnimationFrame(look);
      requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now() - timeStamp)));
    };
    look();
  }, true);
})"""
# From the button's release until the page has been painted with one more mask.
WATCH_CLICK = """() => new Promise((done) => {
  let released;
  addEventListener("pointerup", ({ timeStamp }) => (released = timeStamp), { capture: true, once: true });
  // The list and the canvases change in one animation frame, whose paint comes before the next task.
  new MutationObserver((_changes, observer) => {
    observer.disconnect();
    setTimeout(() => done(performance.now() - released));
  }).observe(document.querySelector('[data-part="objects"]'), { childList: true });
})"""
# For how long the pointer rests on the pig, and the button is held, in milliseconds.
CLICKS = {"mouse": (0, 80), "touchpad": (150, 0), "cold": (0, 0)}


@dataclass(frozen=True)
class Editor:
    url: str
    cookies: list[Any]
    key: str
    shown: str  # a script: given the number of shapes, the id of the frame if it is all there, else null
    count_saved: Callable[[], int]


def log_in(url: str, form: dict[str, str]) -> list[Any]:
    """The browser's cookies after filling in a Django log-in form."""
    with httpx.Client(timeout=60, trust_env=False) as client:
        [token, *_rest] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)
        client.post(url, data=form | {"csrfmiddlewaretoken": token})
    origin = str(httpx.URL(url).join("/"))
    return [{"name": name, "value": value, "url": origin} for name, value in client.cookies.items()]


def pens(split: str) -> list[Frame]:
    if not (data := os.environ.get(DATA_VARIABLE)):
        raise click.ClickException(f"Set {DATA_VARIABLE} to a folder that has pens-crowded.")
    return read_dataset(Path(data, "pens-crowded", split)).frames


def full_hd_pens(split: str) -> list[Frame]:
    return [frame for frame in pens(split) if frame.size() == (workload.WIDTH, workload.HEIGHT)]


def real_frames() -> list[Path]:
    return [frame.path for split in ("test", "train") for frame in full_hd_pens(split)][: PRESSES + 5]


def measure_editors(side: Any) -> dict[tuple[str, str], float]:
    figures, pictures = {}, real_frames()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for task, shapes, case in [("eyes", 1, "1 box"), ("tags", workload.CROWD, f"{workload.CROWD} masks")]:
            editor = side.open_editor(task, pictures)
            page, _milliseconds = load(browser, editor, shapes)
            figures["next-paint", case] = statistics.median(
                _press(page, editor, shapes) for _ in range(PRESSES)
            )
            wait_for(lambda editor=editor: editor.count_saved() == PRESSES)
            page.context.close()
            if task == "eyes":
                figures["editor-load", ""] = statistics.median(
                    _load_once(browser, editor) for _ in range(LOADS)
                )
    return figures


def load(browser: Browser, editor: Editor, shapes: int) -> tuple[Page, float]:
    """With an empty cache."""
    context = browser.new_context(viewport={"width": 1920, "height": 1080}, bypass_csp=True)
    context.add_cookies(editor.cookies)
    page = context.new_page()
    page.goto(editor.url, wait_until="commit")
    ready = page.wait_for_function(f"() => ({editor.shown})({shapes}) && performance.now()", timeout=120_000)
    return page, ready.json_value()


def _load_once(browser: Browser, editor: Editor) -> float:
    page, milliseconds = load(browser, editor, 1)
    page.context.close()
    return milliseconds


def _press(page: Page, editor: Editor, shapes: int) -> float:
    page.wait_for_timeout(PAUSE_MS)
    page.evaluate(f"given => {{ window.painted = ({WATCH})(given) }}", [editor.shown, shapes])
    page.keyboard.press(editor.key)
    return page.evaluate("window.painted")


def time_clicks(editor: Editor, points: list[list[float]]) -> dict[str, list[float]]:
    """For each way of clicking, the time from each click on a new pig until its mask has been painted."""
    milliseconds = defaultdict(list)
    with sync_playwright() as playwright:
        page, _loading = load(launch(playwright), editor, 0)
        hands = EditorPage(page)
        for way, (rest, hold) in CLICKS.items():
            for place in hands.on_screen([point[:2] for point in points]):
                hands.press("n", "c", "1")
                page.wait_for_timeout(PAUSE_MS)
                page.evaluate(f"() => {{ window.painted = ({WATCH_CLICK})() }}")
                if rest:
                    page.mouse.move(*place)
                    page.wait_for_timeout(rest)
                page.mouse.click(*place, delay=hold)
                milliseconds[way].append(page.evaluate("window.painted"))
            hands.press(*["Control+z"] * len(points))
    return milliseconds


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[STAY_OFFLINE])
