"""Chromium's memory while frames are approved.

It is driven over a bare DevTools socket. With Playwright attached, the page would also hold Playwright's
scripts and every request and answer.
"""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import click
import psutil
from websockets.sync.client import ClientConnection, connect

from benchmarks.editors import STAY_OFFLINE, Editor
from tests.running_site import wait_for

SAMPLE_EVERY = 50
# Those that serve a page. Chromium starts others of its own accord, minutes later.
PROCESSES = ("browser", "renderer", "GPU", "network.mojom.NetworkService", "storage.mojom.StorageService")
FRAME_SHOWN = """document.querySelector('[data-phase="ready"] [data-part="stage"]')?.dataset.frame"""
ALL_SAVED = """document.querySelector('[data-part="save-state"]').dataset.state === "saved\""""


class DevTools:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.numbers = socket, count(1)
        targets = self.send("Target.getTargets")["targetInfos"]
        page = next(target["targetId"] for target in targets if target["type"] == "page")
        self.page = self.send("Target.attachToTarget", targetId=page, flatten=True)["sessionId"]

    def send(self, method: str, session: str = "", **params: Any) -> Any:
        message = {"id": next(self.numbers), "method": method, "params": params}
        self.socket.send(json.dumps(message | ({"sessionId": session} if session else {})))
        while (answer := json.loads(self.socket.recv())).get("id") != message["id"]:
            pass
        return answer["result"]

    def evaluate(self, expression: str) -> Any:
        return self.send("Runtime.evaluate", self.page, expression=expression)["result"].get("value")

    def approve(self) -> None:
        left = wait_for(lambda: self.evaluate(FRAME_SHOWN))
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", self.page, type=kind, key=" ", code="Space")
        wait_for(lambda: self.evaluate(FRAME_SHOWN) not in (None, "", left))

    def megabytes(self) -> dict[str, float]:
        """What each process holds apart from mapped files, once garbage is collected."""
        self.send("HeapProfiler.collectGarbage", self.page)
        held = dict.fromkeys(PROCESSES, 0.0)
        for process in self.send("SystemInfo.getProcessInfo")["processInfo"]:
            if process["type"] in held:
                memory = psutil.Process(process["id"]).memory_info()
                held[process["type"]] += (memory.rss - memory.shared) / 1e6
        return held


@contextmanager
def _chromium() -> Iterator[DevTools]:
    """With a profile on the disk, as people have it: a private window caches pictures in memory."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--no-sandbox", "--window-size=1920,1080", "--remote-debugging-port=0"]
        options += [STAY_OFFLINE, "--disable-background-networking", "--disable-component-update"]
        if not (program := shutil.which("chromium")):
            raise click.ClickException("Measuring the browser's memory needs chromium on PATH.")
        command = [program, *options, f"--user-data-dir={profile}", "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                note = Path(profile, "DevToolsActivePort")
                port, path = wait_for(lambda: note.exists() and note.read_text()).split()
                with connect(f"ws://127.0.0.1:{port}{path}", proxy=None) as socket:
                    yield DevTools(socket)
            finally:
                process.terminate()


def memory_while_approving(editor: Editor, frames: int) -> list[float]:
    """In MB, after every `SAMPLE_EVERY` frames."""
    totals = []
    with _chromium() as browser:
        browser.send("Storage.setCookies", cookies=editor.cookies)
        browser.send("Page.navigate", browser.page, url=editor.url)
        for done in range(SAMPLE_EVERY, frames + 1, SAMPLE_EVERY):
            for _ in range(SAMPLE_EVERY):
                browser.approve()
            wait_for(lambda: browser.evaluate(ALL_SAVED))
            held = browser.megabytes()
            sizes = ", ".join(f"{kind} {size:.0f} MB" for kind, size in held.items())
            click.echo(f"After {done} frames: {sizes}", err=True)
            totals.append(sum(held.values()))
    return totals
