"""Importing a pre-label for each of many frames: the same Label Studio tasks, through each side's API.

No pictures are sent. Label Studio makes its tasks as it imports; Sowsight's frames are there beforehand,
and it has to find each by name. Its time runs from creating the upload until the last label is stored.
"""

import json
import time
from typing import Any

from benchmarks import workload
from benchmarks.ours import Sowsight
from benchmarks.peer import IMPORT_BATCH, LabelStudio, _eye, _prediction
from benchmarks.servers import timed
from tests.running_site import Api

FRAMES = 10_000
WARM_UP = 20  # further frames, imported first and not timed
POLL_SECONDS = 0.05


def measure_imports(side: Sowsight | LabelStudio, frames: int = FRAMES) -> dict[tuple[str, str], float]:
    measure = _ours if isinstance(side, Sowsight) else _peers
    pigs, predictions = workload.pig_count(WARM_UP + frames), [_prediction([_eye()])]
    data = ({"image": f"/{number}.jpg", "pig_id": f"P{number % pigs}"} for number in range(WARM_UP + frames))
    return {("import", ""): measure(side, [{"data": one, "predictions": predictions} for one in data])}


def seed_frames(count: int) -> None:
    from django.db import connection

    from benchmarks.seed import BATCH_SIZE, _frame
    from labeling.accounts.models import Farm
    from labeling.footage.models import Frame
    from labeling.herd.pigs import save_pig

    farm = Farm.objects.get()
    admin = farm.member_set.earliest("pk")
    pigs = [save_pig(admin, name=f"P{number}") for number in range(workload.pig_count(count))]
    frames = (_frame(farm, "eyes", number, pig=pigs[number % len(pigs)]) for number in range(count))
    Frame.objects.bulk_create(frames, batch_size=BATCH_SIZE)
    connection.cursor().execute("ANALYZE")


def _ours(side: Any, tasks: list[dict[str, Any]]) -> float:
    side.admin.site.run_python(f"from benchmarks.imports import seed_frames; seed_frames({len(tasks)})")
    _upload(side.admin, tasks[:WARM_UP])
    seconds, upload = timed(_upload, side.admin, tasks[WARM_UP:])
    assert (upload["prelabelled"], upload["problems"]) == (len(tasks) - WARM_UP, 0)
    return seconds


def _upload(admin: Api, tasks: list[dict[str, Any]]) -> dict[str, Any]:
    path = f"uploads/{admin.post('uploads/', task='eyes')['id']}/"

    def wait_until(state: str) -> dict[str, Any]:
        while (upload := admin.get(path))["state"] != state:
            assert not upload["stalled"]
            time.sleep(POLL_SECONDS)
        return upload

    admin.call("POST", f"{path}files/", files={"files": ("tasks.json", json.dumps(tasks))})
    admin.post(f"{path}finish/")
    wait_until("mapping")
    admin.post(f"{path}map/")
    return wait_until("done")


def _peers(side: Any, tasks: list[dict[str, Any]]) -> float:
    project = side._project("RectangleLabels", "mid-estrus")

    def send(tasks: list[dict[str, Any]]) -> int:
        batches = (tasks[start : start + IMPORT_BATCH] for start in range(0, len(tasks), IMPORT_BATCH))
        answers = (side.admin.post(f"projects/{project}/import", json=batch).json() for batch in batches)
        return sum(answer["prediction_count"] for answer in answers)

    send(tasks[:WARM_UP])
    seconds, stored = timed(send, tasks[WARM_UP:])
    assert stored == len(tasks) - WARM_UP
    return seconds
