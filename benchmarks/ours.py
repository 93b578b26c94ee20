"""Sowsight, driven through its API."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks import workload
from benchmarks.editors import Editor, log_in
from tests.running_site import PASSWORD, Api, running_site, wait_for

SHOWN = """(shapes) => {
  const editor = document.querySelector('[data-part="editor"][data-phase="ready"]');
  const listed = editor?.querySelectorAll('[data-part="objects"] li').length;
  return listed === shapes ? editor.querySelector('[data-part="stage"]').dataset.frame : null;
}"""


class Sowsight:
    def __init__(self, admin: Api) -> None:
        self.admin = admin

    def load_eyes(self, frames: int) -> None:
        self.admin.site.run_python(f"from benchmarks.seed import seed_eyes; seed_eyes({frames})")

    def load_pens(self, first: int = 0, end: int = workload.EXPORTED_FRAMES) -> None:
        self.admin.site.run_python(f"from benchmarks.seed import seed_pens; seed_pens({first}, {end})")

    def open_editor(self, task: str, pictures: list[Path]) -> Editor:
        site = self.admin.site
        self.admin.upload(task, {f"{number}.jpg": path.read_bytes() for number, path in enumerate(pictures)})
        site.run_python(f"from benchmarks.seed import prelabel_uploads; prelabel_uploads({task!r})")
        return editor_at(self.admin, f"label/{task}/", task)

    def add_labeller(self, name: str) -> Api:
        return self.admin.add_member(name, "labeller")

    def next_frame(self, labeller: Api) -> dict[str, Any]:
        return labeller.post("queue/", task="eyes")["frames"][0]

    def save(self, labeller: Api, frame: dict[str, Any]) -> None:
        shapes = [
            found | {"id": str(uuid.uuid4()), "prelabel": found["id"]}
            for found in frame["prelabels"]["objects"]
        ]
        labeller.post(f"frames/{frame['id']}/labels/", id=str(uuid.uuid4()), shapes=shapes)

    def list_frames_of_a_pig(self) -> int:
        return len(self.admin.get("frames/", pig=1, limit=workload.PAGE_SIZE)["results"])

    def export(self) -> bytes:
        path = f"exports/{self.admin.post('exports/', task='tags', with_images=False)['id']}/"
        wait_for(lambda: self.admin.get(path)["ready"], 600)
        return self.admin.call("GET", f"{path}download/").content


def editor_at(admin: Api, path: str, task: str = "tags") -> Editor:
    url = admin.site.url
    cookies = log_in(f"{url}/login/", {"username": "admin", "password": PASSWORD})

    def count_saved() -> int:
        return len(admin.rows("frames/", task=task, state="labelled"))

    return Editor(f"{url}/farms/{admin.farm}/{path}", cookies, "Space", SHOWN, count_saved)


@contextmanager
def running_sowsight(folder: Path) -> Iterator[Sowsight]:
    with running_site(folder, PYTHONPATH=str(Path(__file__).parent.parent)) as site:
        yield Sowsight(site.set_up())
