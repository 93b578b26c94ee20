"""Label Studio, installed apart and run under gunicorn, driven through the calls that its own pages make."""

import os
import shutil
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
from benchmarks.editors import Editor, log_in
from tests.running_site import PASSWORD, database_of_its_own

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
    "LOCAL_FILES_SERVING_ENABLED": "true",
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
SHOWN = """(shapes) => {
  const store = window.Htx, annotation = store?.annotationStore?.selected;
  const hasShapes = !store?.isLoading && annotation?.regions.length === shapes;
  return hasShapes && annotation.objects[0].imageIsLoaded ? store.task.id : null;
}"""
ADD_USERS = """
from organizations.functions import create_organization
from users.models import User
users = [User.objects.create_user(f"user{{n}}@example.com", username=f"user{{n}}") for n in range({count})]
organization = create_organization("Farm", users[0], legacy_api_tokens_enabled=True)
for user in users[1:]:
    organization.add_user(user)
User.objects.update(active_organization=organization)
users[0].set_password("{password}")
users[0].active_organization = organization
users[0].save()
print(*(user.get_token().key for user in users))
"""


class LabelStudio:
    def __init__(self, users: list[httpx.Client], folder: Path, database_url: str) -> None:
        self.admin, *self.spare_users = users
        self.folder, self.database_url = folder, database_url

    def load_eyes(self, frames: int) -> None:
        self.eyes = self._project("RectangleLabels", "mid-estrus")
        prediction = _prediction([_eye()])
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
            return {"data": {"image": f"/{number}.jpg"}, "annotations": [{"result": _pigs(number)}]}

        self._import(self.pens, [task(number) for number in range(workload.EXPORTED_FRAMES)], batch=1000)

    def open_editor(self, task: str, pictures: list[Path]) -> Editor:
        is_eyes = task == "eyes"
        project = self._project(
            *(("RectangleLabels", "mid-estrus") if is_eyes else ("PolygonLabels", "tagged"))
        )
        folder = self.folder / "pictures" / task
        folder.mkdir(parents=True)
        self.admin.post("storages/localfiles/", json={"project": project, "path": str(folder)})
        tasks = []
        for number, path in enumerate(pictures):
            shutil.copy(path, folder / f"{number}.jpg")
            prediction = _prediction([_eye()] if is_eyes else _pigs(number, workload.CROWD))
            tasks.append(
                {"data": {"image": f"/data/local-files/?d={task}/{number}.jpg"}, "predictions": [prediction]}
            )
        self._import(project, tasks)
        site = self.admin.base_url
        cookies = log_in(str(site.join("/user/login/")), {"email": "user0@example.com", "password": PASSWORD})
        return Editor(
            str(site.join(f"/projects/{project}/data?labeling=1")),
            cookies,
            "Control+Enter",
            SHOWN,
            lambda: self.admin.get(f"projects/{project}/").json()["total_annotations_number"],
        )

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
        with psycopg.connect(self.database_url, autocommit=True) as database:
            database.execute("ANALYZE")


def _eye() -> dict[str, Any]:
    (x, y), (width, height) = _percent(*workload.EYE_BOX[:2]), _percent(*workload.EYE_BOX[2:])
    return _result("rectanglelabels", "mid-estrus", x=x, y=y, width=width, height=height)


def _pigs(number: int, count: int | None = None) -> list[dict[str, Any]]:
    """As polygons, which it draws far faster than brush masks."""
    rings = ([_percent(*corner) for corner in outline] for outline in workload.outlines(number, count))
    return [_result("polygonlabels", "tagged", points=ring, closed=True) for ring in rings]


def _prediction(shapes: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "model_version": "1",
        "score": 0.9,
        "result": [shape | {"id": f"s{n}"} for n, shape in enumerate(shapes)],
    }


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
    package = next(venv.glob("lib/*/site-packages/label_studio")).resolve()
    with (
        database_of_its_own() as own,
        socket.create_server(("127.0.0.1", 0)) as listener,
        (venv.parent / "label-studio.log").open("w") as log,
    ):
        database: Any = dj_database_url.parse(own["DATABASE_URL"])
        environment = {
            **os.environ,
            **SETTINGS,
            **{f"POSTGRE_{key}": str(database[key]) for key in ("HOST", "PORT", "NAME", "USER", "PASSWORD")},
            "BASE_DATA_DIR": str(folder),
            "LOCAL_FILES_DOCUMENT_ROOT": str(folder / "pictures"),
            "PYTHONPATH": f"{folder}{os.pathsep}{package}",
        }
        options: dict[str, Any] = {"env": environment, "cwd": folder, "stderr": log}

        def manage(*command: str) -> str:
            return subprocess.check_output(
                [venv / "bin/python", package / "manage.py", *command], text=True, **options
            )

        manage("migrate")
        tokens = (
            manage("shell", "-c", ADD_USERS.format(count=labellers + 1, password=PASSWORD))
            .splitlines()[-1]
            .split()
        )
        serve = [f"--bind=fd://{listener.fileno()}", f"--workers={WORKERS}", "--timeout=900", "core.wsgi"]
        with subprocess.Popen(
            [venv / "bin/gunicorn", *serve], pass_fds=[listener.fileno()], stdout=log, **options
        ) as server:
            try:
                users = [_client(listener.getsockname()[1], token) for token in tokens]
                yield LabelStudio(users, folder, own["DATABASE_URL"])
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
