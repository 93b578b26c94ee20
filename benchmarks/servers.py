"""Both servers under daily work, through their APIs. These records have no pictures."""

import io
import json
import statistics
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks import workload

WARM_UP, REPEATS = 20, 50
LABELLERS, LABELLING_SECONDS = 20, 15


def measure_servers(side: Any, names: list[str], frames: int) -> dict[str, float]:
    figures = {}
    if set(names) & {"next-frame", "save", "list", "labellers"}:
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
