"""Label Studio, installed apart and run under gunicorn, driven through the calls that its own pages make."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dj_database_url
import httpx
import psycopg

from benchmarks import workload
from tests.running_site import database_of_its_own

PACKAGES = ["label-studio==1.23.2", "gunicorn"]
WORKERS = 4
IMPORT_BATCH = 5000
SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
    "DJANGO_DB": "postgresql",
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
}
# One of its views fetches from the internet and has no switch.
STAY_OFFLINE = """
import socket
look_up = socket.getaddrinfo
def only_here(host, *rest, **options):
    if host not in (None, "127.0.0.1", "localhost"):
        raise socket.gaierror("offline")
    return look_up(host, *rest, **options)
socket.getaddrinfo = only_here
"""
ADD_USERS = """
from organizations.functions import create_organization
from users.models import User
users = [User.objects.create_user(f"user{{n}}@example.com", username=f"user{{n}}") for n in range({count})]
organization = create_organization("Farm", users[0], legacy_api_tokens_enabled=True)
for user in users[1:]:
    organization.add_user(user)
User.objects.update(active_organization=organization)
print(*(user.get_token().key for user in users))
"""


class LabelStudio:
    def __init__(self, users: list[httpx.Client], analyse: Any) -> None:
        self.admin, *self.spare_users = users
        self.analyse = analyse

    def load_eyes(self, frames: int) -> None:
        self.eyes = self._project("RectangleLabels", "mid-estrus")
        x, y, width, height = workload.EYE_BOX
        (x, y), (width, height) = _percent(x, y), _percent(width, height)
        box = _result("rectanglelabels", "mid-estrus", x=x, y=y, width=width, height=height)
        prediction = {"model_version": "1", "score": 0.9, "result": [box]}
        pigs = workload.pig_count(frames)
        self._import(
            self.eyes,
            [
                {"data": {"image": f"/{n}.jpg", "pig_id": f"P{n % pigs}"}, "predictions": [prediction]}
                for n in range(frames)
            ],
        )
        one_pig = {"filter": "filter:tasks:data.pig_id", "operator": "equal", "type": "String", "value": "P0"}
        view = {"project": self.eyes, "data": {"filters": {"conjunction": "and", "items": [one_pig]}}}
        self.view = self.admin.post("dm/views/", json=view).json()["id"]

    def load_pens(self) -> None:
        self.pens = self._project("PolygonLabels", "tagged")

        def task(number: int) -> dict[str, Any]:
            rings = ([_percent(*corner) for corner in outline] for outline in workload.outlines(number))
            shapes = [_result("polygonlabels", "tagged", points=ring) for ring in rings]
            return {"data": {"image": f"/{number}.jpg"}, "annotations": [{"result": shapes}]}

        self._import(self.pens, [task(number) for number in range(workload.EXPORTED_FRAMES)], batch=1000)

    def add_labeller(self, _name: str) -> httpx.Client:
        return self.spare_users.pop()

    def next_frame(self, labeller: httpx.Client) -> dict[str, Any]:
        return labeller.post(
            f"dm/actions?id=next_task&project={self.eyes}", json={"project": str(self.eyes)}
        ).json()

    def save(self, labeller: httpx.Client, task: dict[str, Any]) -> None:
        [prediction] = task["predictions"]
        body = {"result": prediction["result"], "lead_time": 1, "parent_prediction": prediction["id"]}
        labeller.post(
            f"tasks/{task['id']}/annotations?project={self.eyes}", json=body | {"project": self.eyes}
        )

    def list_frames_of_a_pig(self) -> int:
        query = {"page": 1, "page_size": workload.PAGE_SIZE, "view": self.view, "project": self.eyes}
        return len(self.admin.get("tasks", params=query).json()["tasks"])

    def export(self) -> bytes:
        return self.admin.get(f"projects/{self.pens}/export?exportType=COCO").content

    def _project(self, tool: str, label: str) -> int:
        config = (
            f'<View><Image name="image" value="$image"/>'
            f'<{tool} name="label" toName="image"><Label value="{label}"/></{tool}></View>'
        )
        project = {"title": tool, "label_config": config, "model_version": "1"}
        return self.admin.post("projects/", json=project).json()["id"]

    def _import(self, project: int, tasks: list[dict[str, Any]], batch: int = IMPORT_BATCH) -> None:
        for start in range(0, len(tasks), batch):
            self.admin.post(f"projects/{project}/import", json=tasks[start : start + batch])
        self.analyse()


def _percent(x: float, y: float) -> tuple[float, float]:
    return 100 * x / workload.WIDTH, 100 * y / workload.HEIGHT


def _result(kind: str, label: str, **value: Any) -> dict[str, Any]:
    size = {"original_width": workload.WIDTH, "original_height": workload.HEIGHT}
    return {"from_name": "label", "to_name": "image", "type": kind, "value": {kind: [label], **value}, **size}


@contextmanager
def running_label_studio(folder: Path, venv: Path, labellers: int) -> Iterator[LabelStudio]:
    if not (venv / "bin/gunicorn").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
    (folder / "sitecustomize.py").write_text(STAY_OFFLINE)
    package = next(venv.glob("lib/*/site-packages/label_studio"))
    with (
        database_of_its_own() as own,
        socket.create_server(("127.0.0.1", 0)) as listener,
        (folder / "log.txt").open("w") as log,
    ):
        database: Any = dj_database_url.parse(own["DATABASE_URL"])
        environment = {
            **os.environ,
            **SETTINGS,
            **{f"POSTGRE_{key}": str(database[key]) for key in ("HOST", "PORT", "NAME", "USER", "PASSWORD")},
            "BASE_DATA_DIR": str(folder),
            "PYTHONPATH": f"{folder}{os.pathsep}{package}",
        }
        options: dict[str, Any] = {"env": environment, "cwd": folder, "stderr": log}

        def manage(*command: str) -> str:
            return subprocess.check_output(
                [venv / "bin/python", package / "manage.py", *command], text=True, **options
            )

        manage("migrate")
        tokens = manage("shell", "-c", ADD_USERS.format(count=labellers + 1)).splitlines()[-1].split()
        serve = [f"--bind=fd://{listener.fileno()}", f"--workers={WORKERS}", "--timeout=900", "core.wsgi"]
        with subprocess.Popen(
            [venv / "bin/gunicorn", *serve], pass_fds=[listener.fileno()], stdout=log, **options
        ) as server:
            try:
                users = [_client(listener.getsockname()[1], token) for token in tokens]
                yield LabelStudio(users, lambda: _analyse(own["DATABASE_URL"]))
            finally:
                server.terminate()


def _client(port: int, token: str) -> httpx.Client:
    return httpx.Client(
        base_url=f"http://127.0.0.1:{port}/api/",
        headers={"Authorization": f"Token {token}"},
        event_hooks={"response": [httpx.Response.raise_for_status]},
        timeout=900,
        trust_env=False,
    )


def _analyse(database_url: str) -> None:
    with psycopg.connect(database_url, autocommit=True) as database:
        database.execute("ANALYZE")
