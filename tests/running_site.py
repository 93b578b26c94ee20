"""A real `sowsight serve`, with its workers, for browser, fault and install tests."""

import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import psutil
import psycopg

PASSWORD = "straw and sunlight"
ADMIN = {"name": "Admin", "username": "admin", "password": PASSWORD}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s"
        time.sleep(0.1)
    return result


class Api:
    """Calls under one farm, with a token. An answer other than the expected one fails the test."""

    def __init__(self, site, token, farm):
        self.site, self.token, self.farm = site, token, farm
        self.client = httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False)

    def call(self, method, path, expect=(200, 201, 202, 204), **options):
        prefix = "" if path.startswith("/") else f"/api/farms/{self.farm}/"
        response = self.client.request(method, self.site.url + prefix + path, **options)
        assert response.status_code in expect, response.text
        return response

    def get(self, path, **params):
        return self.call("GET", path, params=params or None).json()

    def post(self, path, **body):
        return self.call("POST", path, json=body).json()

    def rows(self, path, **params):
        return self.get(path, limit=1000, **params)["results"]

    def wait_until_idle(self, seconds=120):
        def idle():
            jobs = self.rows("jobs/")
            assert not [job["error"] for job in jobs if job["state"] == "failed"]
            return not any(job["state"] in {"queued", "running"} for job in jobs)

        wait_for(idle, seconds)

    def open_sample_herd(self):
        sample = Api(self.site, self.token, self.post("sample/")["id"])
        sample.wait_until_idle()
        return sample

    def add_member(self, username, *roles):
        secret = self.post("invitations/", name=username.title(), roles=roles)["secret"]
        person = {"name": username.title(), "username": username, "password": PASSWORD}
        return Api(self.site, **self.site.enter("join", secret=secret, **person))

    def upload(self, task, files, **details):
        """`files` maps paths to contents. Returns the upload once it waits for a person or is done."""
        path = f"uploads/{self.post('uploads/', task=task, **details)['id']}/"
        for name, content in files.items():
            self.call("POST", f"{path}files/", data={"paths": name}, files={"files": ("file", content)})
        self.post(f"{path}finish/")
        wait_for(lambda: self.get(path)["state"] in {"mapping", "done"}, 120)
        return self.get(path)


class Site:
    def __init__(self, folder, command, environment):
        self.folder, self.command, self.environment = folder, command, environment
        self.log_path = folder / "log.txt"
        self.port = 0
        self.process = None

    def start(self, *options):
        """On the same port as before, so that open pages carry on."""
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *options],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"http://\S+(?=\n)", self.log)

        self.link = wait_for(announced)[0]
        self.port = urlsplit(self.link).port
        self.url = f"http://127.0.0.1:{self.port}"

    def stop(self, how=signal.SIGINT):
        """As a terminal does it, to the process group. Returns the processes that outlived it."""
        children = self.children()
        os.killpg(self.process.pid, how)
        self.process.wait(30)
        _gone, alive = psutil.wait_procs(children, timeout=15)
        return [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def log(self):
        return self.log_path.read_text()

    def enter(self, how, **body):
        response = httpx.post(f"{self.url}/api/{how}/", json=body, timeout=60, trust_env=False)
        assert response.status_code == 201, response.text
        return response.json()

    def set_up(self):
        """Create the admin and a farm through the printed link."""
        secret = self.link.rstrip("/").rpartition("/")[2]
        farm = {"farm_name": "Test farm", "time_zone": "Europe/Berlin"}
        return Api(self, **self.enter("setup", secret=secret, **ADMIN, **farm))

    def run_python(self, code):
        """Run code against the site's database, and return what it printed."""
        start = "from webapp.cli.site import load_site; load_site()\n"
        return subprocess.check_output([sys.executable, "-c", start + code], env=self.environment, text=True)


@contextmanager
def running_site(folder, command=(sys.executable, "-m", "webapp"), **settings):
    with database_of_its_own() as database:
        environment = os.environ | database | {"SOWSIGHT_DATA": str(folder / "data")} | settings
        environment.pop("DJANGO_SETTINGS_MODULE", None)
        site = Site(folder, command, environment)
        try:
            site.start()
            yield site
        finally:
            if site.process.poll() is None:
                site.stop()
            print(site.log)


@contextmanager
def database_of_its_own():
    if not (url := os.environ.get("DATABASE_URL")):
        yield {}
        return
    name = f"test_site_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            server_address, _slash, rest = url.rpartition("/")
            yield {"DATABASE_URL": f"{server_address}/{name}{''.join(rest.partition('?')[1:])}"}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
