"""The worker's peak memory in a COCO export of two sizes: `python -m benchmarks.export_memory`."""

import tempfile
import threading
import time
from pathlib import Path

import psutil

from benchmarks import workload
from benchmarks.ours import running_sowsight

SIZES = (workload.EXPORTED_FRAMES, 10 * workload.EXPORTED_FRAMES)
SAMPLE_SECONDS = 0.01


def note_peak(worker: psutil.Process, peak: list[int], until: threading.Event) -> None:
    while not until.wait(SAMPLE_SECONDS):
        peak[0] = max(peak[0], worker.memory_info().rss)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_sowsight(Path(folder)) as site:
        [worker] = (child for child in site.admin.site.children() if "default" in child.cmdline())
        lines = []
        for loaded, frames in zip((0, *SIZES), SIZES, strict=False):
            site.load_pens(loaded, frames)
            peak, over = [worker.memory_info().rss], threading.Event()
            before, cpu, started = peak[0], sum(worker.cpu_times()[:2]), time.perf_counter()
            threading.Thread(target=note_peak, args=[worker, peak, over], daemon=True).start()
            size = len(site.export())
            over.set()
            lines.append(
                f"{frames:,} frames, a zip of {size / 1e6:.0f} MB: {time.perf_counter() - started:.1f} s, "
                f"{sum(worker.cpu_times()[:2]) - cpu:.1f} s of the worker's CPU; "
                f"the worker held {before / 1e6:.0f} MB before and {peak[0] / 1e6:.0f} MB at its peak"
            )
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
