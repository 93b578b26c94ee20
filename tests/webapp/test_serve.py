import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.pictures import new_jpeg
from tests.running_site import PASSWORD, running_site


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("a folder? with; odd%20signs")) as site:
        yield site.set_up()


def listen(api, username, origin=None, farm=None, password=PASSWORD):
    site = api.site
    with httpx.Client(base_url=site.url, trust_env=False) as browser:
        form = {"username": username, "password": password}
        browser.post(
            "/login/", data=form | {"csrfmiddlewaretoken": browser.get("/login/").cookies["sowsight_csrf"]}
        )
    cookie = {"Cookie": f"sowsight_session={browser.cookies.get('sowsight_session')}"}
    address = f"ws://127.0.0.1:{site.port}/farms/{farm or api.farm}/live/"
    return connect(address, origin=origin or site.url, additional_headers=cookie, proxy=None)


def run_command(environment, *arguments, typed=None):
    command = [sys.executable, "-m", "webapp", *arguments]
    return subprocess.run(
        command,
        env=environment,
        input=typed,
        capture_output=True,
        text=True,
        timeout=60,
        start_new_session=True,
    )


def test_a_workers_progress_reaches_an_open_page(admin):
    with listen(admin, "admin") as socket:
        upload = admin.upload("eyes", {"a.txt": b""})
        while (event := json.loads(socket.recv(20))).get("id") != upload["job"] or event["state"] != "done":
            pass
    assert (event["topic"], event["kind"], event["progress"]) == ("job", "ingest", 1)


@pytest.mark.parametrize(
    "caller", [{"username": "nobody"}, {"origin": "http://127.0.0.1:1"}, {"origin": "null"}, {"farm": 999}]
)
def test_only_a_members_own_page_may_listen(admin, caller):
    with pytest.raises(InvalidStatus, match="403"), listen(admin, **{"username": "admin"} | caller):
        pass


def test_removing_a_member_closes_their_socket(admin):
    admin.add_member("leaver", "viewer")
    with listen(admin, "leaver") as socket:
        admin.call("DELETE", f"members/{admin.rows('members/')[0]['id']}/")
        with pytest.raises(ConnectionClosed):
            socket.recv(20)


def test_the_web_process_never_loads_torch(admin):
    sample = admin.open_sample_herd()
    sample.get(f"pigs/{sample.rows('pigs/')[0]['id']}/timeline/")
    sample.get("/api/schema/")
    sample.post(f"jobs/{sample.post('models/', task='eyes')['id']}/cancel/")
    libraries = [Path(mapped.path).name for mapped in psutil.Process(admin.site.process.pid).memory_maps()]
    assert any("numpy" in name or "multiarray" in name for name in libraries)
    assert not any("torch" in name for name in libraries)


def test_by_default_it_answers_only_to_this_machine(admin):
    [listener] = [c for c in psutil.Process(admin.site.process.pid).net_connections() if c.status == "LISTEN"]
    assert listener.laddr.ip == "127.0.0.1"
    admin.call("GET", "/login/", expect=[400], headers={"Host": "elsewhere.example"})


def test_others_on_the_machine_cannot_read_the_data(admin):
    data = admin.site.folder / "data"
    assert not any(path.stat().st_mode & 0o077 for path in (data, data / "secret-key", data / "files"))


def test_a_bad_start_ends_with_one_sentence(admin, tmp_path):
    site, elsewhere = admin.site, {"SOWSIGHT_DATA": str(tmp_path)}
    for arguments, settings, cause in [
        (["serve", "--port", "0"], {}, "already running"),
        (["serve", "--port", str(site.port)], elsewhere, "already in use"),
        (["serve", "--port", "many"], {}, "--port"),
        (["serve"], {"DATABASE_URL": "mysql://localhost/farm"}, "DATABASE_URL"),
        (["serve"], {"DATABASE_URL": f"postgresql:///farm?host={tmp_path}"}, "database cannot be opened"),
        (["serve"], {"REDIS_URL": "localhost"}, "REDIS_URL"),
        (["serve"], {"SOWSIGHT_DATA": str(site.log_path)}, "log.txt"),
        (["password", "nobody"], {}, "Nobody logs in as"),
        (["worker", "--queue", "fast"], {}, "no queue called"),
        (["worker"], elsewhere | {"DATABASE_URL": ""}, "run `sowsight serve` first"),
    ]:
        outcome = run_command(site.environment | settings, *arguments)
        assert (outcome.returncode, len(outcome.stderr.splitlines())) == (1, 1), outcome.stderr
        assert cause in outcome.stderr


def test_the_operator_can_replace_a_forgotten_password(admin):
    admin.add_member("forgetful", "viewer")
    outcome = run_command(admin.site.environment, "password", "Forgetful", typed="a fresh trough\n" * 2)
    assert outcome.returncode == 0, outcome.stderr
    with listen(admin, "forgetful", password="a fresh trough") as socket:
        assert socket.response.status_code == 101


def test_the_manuals_example_runs(admin, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    (tmp_path / "eye.jpg").write_bytes(new_jpeg())
    environment = os.environ | {"SITE": admin.site.url, "TOKEN": admin.token, "NO_PROXY": "*"}
    code = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    subprocess.run([sys.executable, "-c", code], env=environment, cwd=tmp_path, check=True, timeout=60)
    [eye] = json.loads(zipfile.ZipFile(tmp_path / "eyes.zip").read("annotations.json"))["annotations"]
    assert (eye["bbox"], eye["attributes"]["pig"]) == ([10, 10, 26, 14], "S-17")
