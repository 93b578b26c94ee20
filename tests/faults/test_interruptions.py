"""Stopping and killing a real site in the middle of its work."""

import signal
import subprocess
import uuid

import pytest

from tests.farm import eye
from tests.pictures import new_jpeg
from tests.running_site import running_site, wait_for


@pytest.fixture
def api(tmp_path):
    with running_site(tmp_path) as site:
        yield site.set_up()


def label_a_frame(api):
    api.upload("eyes", {"a.jpg": new_jpeg()})
    path = f"frames/{api.rows('frames/')[0]['id']}/"
    return path, api.post(f"{path}labels/", id=str(uuid.uuid4()), shapes=[eye()])


def start_training(api, minutes):
    path = f"jobs/{api.post('models/', task='eyes', minutes=minutes)['id']}/"
    wait_for(lambda: training_process(api.site))
    return path


def training_process(site):
    return next((child for child in site.children() if child.ppid() != site.process.pid), None)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_stopping_the_site_stops_everything_and_loses_nothing(api, how):
    frame, saved = label_a_frame(api)
    job = start_training(api, minutes=10)
    assert api.site.stop(how) == []
    assert "Traceback" not in api.site.log

    api.site.start()
    assert "/setup/" not in api.site.link
    assert api.get(frame)["revision"] == saved
    wait_for(lambda: training_process(api.site), seconds=25)
    api.post(f"{job}cancel/")
    wait_for(lambda: not training_process(api.site))
    assert api.rows("models/") == []


def test_training_that_the_system_kills_fails_with_the_likely_cause(api):
    label_a_frame(api)
    job = start_training(api, minutes=10)
    wait_for(lambda: api.get(job)["phase"] != "Freezing the dataset")
    training_process(api.site).kill()
    assert "memory" in wait_for(lambda: api.get(job)["error"])


@pytest.mark.slow
def test_a_killed_worker_is_replaced_and_its_job_happens_once(api):
    label_a_frame(api)
    start_training(api, minutes=0.2)
    training_process(api.site).parent().kill()
    api.wait_until_idle(240)
    assert len(api.rows("models/")) == 1


def test_work_waits_for_a_worker_started_by_itself(api):
    site = api.site
    site.stop()
    site.start("--no-workers")
    sample = api.post("sample/")["id"]
    assert [job["state"] for job in api.rows(f"/api/farms/{sample}/jobs/")] == ["queued"]
    with subprocess.Popen([*site.command, "worker", "--queue", "default"], env=site.environment) as worker:
        try:
            assert api.open_sample_herd().rows("frames/")
        finally:
            worker.terminate()
    assert worker.returncode == 0
