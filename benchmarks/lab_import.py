"""`python -m benchmarks.lab_import`: a simulated lab's file through a running site, at two sizes.

Each sow has 50 draws of three hormones and 30 eye frames, so the import also restages 1 frame for every
5 results. The times run from the request to the job's end. It uses SQLite unless DATABASE_URL is set.
"""

import io
import random
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click
import openpyxl
import psutil

from tests.running_site import Api, running_site, wait_for

DRAWS_EACH, FRAMES_EACH = 50, 30
START = datetime(2025, 5, 1, 8, tzinfo=UTC)
HEADER = ["Sow", "Drawn", "E2 (pg/mL)", "P4 (ng/mL)", "LH (ng/mL)"]
COLUMNS = ["results", "preview s", "import s", "together s", "again s", "undo s", "CPU s", "worker MB"]


@click.command()
@click.option("--results", default=100_000, show_default=True, help="The larger size; the other is a tenth.")
@click.option("--xlsx", is_flag=True, help="Send a workbook instead of CSV.")
def main(results: int, xlsx: bool) -> None:
    click.echo("".join(f"{name:>12}" for name in COLUMNS))
    for size in (results // 10, results):
        with (
            tempfile.TemporaryDirectory() as folder,
            redirect_stdout(io.StringIO()),
            running_site(Path(folder)) as site,
        ):
            figures = measure(site.set_up(), -(-size // (3 * DRAWS_EACH)), xlsx)
        click.echo(f"{figures[0]:12.0f}" + "".join(f"{figure:12.1f}" for figure in figures[1:]))


def measure(farm: Api, sows: int, xlsx: bool) -> list[float]:
    """CPU time and memory are those of the preview and the import."""
    farm.site.run_python(f"from benchmarks.lab_import import seed; seed({sows})")
    file = lab_file(sows, xlsx)

    def step(path: str, state: str, **options: Any) -> tuple[float, dict[str, Any]]:
        started = time.perf_counter()
        address = f"table-imports/{farm.call('POST', path, **options).json()['id']}/"

        def ended() -> dict[str, Any] | None:
            time.sleep(0.2)
            found = farm.get(address)
            assert not found["stalled"], farm.site.log
            return found if found["state"] == state else None

        found = wait_for(ended, 1800)
        return time.perf_counter() - started, found

    with watching(farm.site.children()) as used:
        previewing, preview = step("table-imports/", "mapping", files={"file": ("lab", file)})
        importing, done = step(f"table-imports/{preview['id']}/confirm/", "imported", json={})
    count = 3 * DRAWS_EACH * sows
    assert done["counts"]["add"] == count, done["counts"]
    staged = int(farm.site.run_python("from benchmarks.lab_import import staged; print(staged())"))
    assert staged > sows * FRAMES_EACH / 2, staged
    repeating, again = step("table-imports/", "mapping", files={"file": ("lab", file)})
    assert again["counts"]["same"] == count, again["counts"]
    undoing, _undone = step(f"table-imports/{done['id']}/undo/", "undone")
    return [count, previewing, importing, previewing + importing, repeating, undoing, used["cpu"], used["mb"]]


@contextmanager
def watching(workers: list[psutil.Process]) -> Iterator[dict[str, float]]:
    def cpu() -> float:
        return sum(sum(worker.cpu_times()[:2]) for worker in workers)

    used, over = {"cpu": -cpu(), "mb": 0.0}, threading.Event()

    def sample_memory() -> None:
        while not over.wait(0.1):
            with suppress(psutil.Error):
                used["mb"] = max(used["mb"], *(worker.memory_info().rss / 2**20 for worker in workers))

    threading.Thread(target=sample_memory, daemon=True).start()
    try:
        yield used
    finally:
        over.set()
    used["cpu"] += cpu()


def lab_file(sows: int, xlsx: bool) -> bytes:
    """Daily rounds, with each sow at her own point of a 21-day cycle."""
    noise, rows = random.Random(0), [HEADER]
    for draw in range(DRAWS_EACH):
        for sow in range(sows):
            day = (draw + sow) % 21
            levels = [35 if day > 18 or not day else 5, 20 if 3 < day < 16 else 0.5, 1 if day else 7]
            drawn = START + timedelta(days=draw, minutes=sow % 180)
            values = [f"{level * noise.uniform(0.9, 1.1):.2f}" for level in levels]
            rows.append([f"S{sow}", f"{drawn:%d/%m/%Y %H:%M}", *values])
    if not xlsx:
        return "\r\n".join(map(",".join, rows)).encode()
    workbook, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def seed(sows: int) -> None:
    """Frames without pictures, straight into the database. Django must be set up first."""
    from django.db import transaction

    from labeling.accounts.models import Member
    from labeling.annotations.index import index_frames
    from labeling.footage.models import Frame
    from labeling.herd.pigs import save_pig

    admin = Member.objects.get()
    shared = {
        "farm": admin.farm,
        "task": "eyes",
        "width": 64,
        "height": 48,
        "time_origin": Frame.TimeOrigin.USER,
    }
    with transaction.atomic():
        for sow in range(sows):
            pig = save_pig(admin, name=f"S{sow}")
            frames = (
                Frame(**shared, pig=pig, sha256=f"{sow:032}{n:032}", taken_at=START + timedelta(hours=37 * n))
                for n in range(FRAMES_EACH)
            )
            index_frames(Frame.objects.bulk_create(frames))


def staged() -> int:
    from labeling.staging.models import FrameStage

    return FrameStage.objects.exclude(stage__in=["unknown", "conflict"]).count()


if __name__ == "__main__":
    main()
