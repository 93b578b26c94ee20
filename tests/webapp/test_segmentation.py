import json
from datetime import timedelta
from pathlib import Path

import psutil
import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from inference import masks
from labeling.footage.pixels import store_pixels
from labeling.jobs.models import Job
from labeling.segmentation import cache, run
from tests.farm import add_frame, work
from tests.inference.segmentation.discs import BOX, CENTRE, DISC, HEIGHT, WIDTH, iou, png
from tests.running_site import running_site, wait_for

CLICK = [*CENTRE, 1]


@pytest.fixture
def segment(vet, client_of):
    client, frame = client_of(vet), store_pixels(vet.farm, png(), "discs.png")
    frame.task = "tags"
    frame.save()
    address = f"/api/farms/{vet.farm_id}/frames/{frame.pk}/segment/"
    return lambda **body: (
        client.post(address, json.dumps(body), "application/json") if body else client.get(address)
    )


def test_a_running_site_answers_clicks_without_torch_in_the_web_process(tmp_path):
    half = DISC.copy()
    half[:, CENTRE[0] :] = False
    with running_site(tmp_path) as site:
        admin = site.set_up()
        admin.upload("tags", {"discs.png": png()})
        path = f"frames/{admin.rows('frames/')[0]['id']}/segment/"
        assert admin.call("POST", path, expect=[202], json={"points": [CLICK]}).json()["state"] == "preparing"
        wait_for(lambda: admin.get(path)["state"] != "preparing", 600)
        assert admin.get(path) == {"state": "ready", "detail": ""}
        for prompt in [
            {"points": [CLICK], "box": None, "mask": None},
            {"points": [], "box": BOX},
            {"points": [[CENTRE[0] + 30, CENTRE[1], 1]], "mask": masks.encode(half)},
        ]:
            answer = admin.post(path, **prompt)
            assert answer["mask"]["size"] == [HEIGHT, WIDTH]
            assert iou(answer["mask"], DISC) > 0.95
            assert 0 < answer["score"] <= 1
        libraries = [Path(mapped.path).name for mapped in psutil.Process(site.process.pid).memory_maps()]
    assert any("openvino" in name for name in libraries)
    assert not any(name.startswith("libtorch") for name in libraries)


def test_without_the_weights_it_says_why_and_a_later_try_recovers(segment, monkeypatch, tmp_path):
    default_storage.delete(cache.DECODER_KEY)
    run._encoder.cache_clear()
    with monkeypatch.context() as without_weights:
        without_weights.setenv("SOWSIGHT_WEIGHTS", str(tmp_path))
        assert segment().json()["state"] == "preparing"
        work()
    refusal = segment(points=[CLICK])
    assert (refusal.status_code, refusal.json()["errors"]) == (503, {})
    assert "sam2.1-hiera-tiny/model.safetensors does not exist" in refusal.json()["detail"]
    assert segment().json() == {"state": "unavailable", "detail": refusal.json()["detail"]}
    Job.objects.update(finished_at=timezone.now() - timedelta(minutes=1))
    assert segment(points=[CLICK]).status_code == 202
    work()
    assert iou(segment(points=[CLICK]).json()["mask"], DISC) > 0.95


def test_a_bad_prompt_is_refused_with_its_cause_and_starts_no_work(segment):
    size = [HEIGHT, WIDTH]
    for prompt, cause in [
        ({"points": []}, "needs a box or a click"),
        ({"points": [[5, 5, 0]]}, "needs a box or a click"),
        ({"points": [[5, 5, 0]], "mask": masks.encode(DISC & False)}, "needs a box or a click"),
        ({"mask": masks.encode(DISC)}, "needs a box or a click"),
        ({"points": [[5, 5]]}, "at least 3"),
        ({"points": [[5, 5, 2]]}, "1 for on the pig"),
        ({"points": [[WIDTH + 1, 5, 1]]}, "outside the image"),
        ({"points": [["nan", 5, 1]]}, ""),
        ({"points": [[10**400, 5, 1]]}, "too large"),
        ({"points": [CLICK] * 65}, "no more than 64"),
        ({"box": [5, 5, 0, 9]}, "box is empty"),
        ({"box": [5, 5, "nan", 9]}, ""),
        ({"points": [CLICK], "mask": masks.encode(DISC.T)}, "has the size"),
        ({"points": [CLICK], "mask": {"size": size, "counts": "11"}}, "do not add up"),
        ({"points": [CLICK], "mask": {"size": size, "counts": "1" * 200_001}}, "longer than the limit"),
    ]:
        answer = segment(**prompt)
        assert (answer.status_code, cause in answer.json()["detail"]) == (400, True), answer.json()
    assert not Job.objects.exists()


def test_it_is_for_masks_and_for_those_who_label(vet, reviewer, client_of):
    for member, task, code in [(vet, "eyes", 400), (reviewer, "tags", 403)]:
        address = f"/api/farms/{vet.farm_id}/frames/{add_frame(vet.farm, task).pk}/segment/"
        assert client_of(member).get(address).status_code == code
    assert not Job.objects.exists()


def test_the_queue_has_its_frames_prepared_once_the_farm_uses_click_to_mask(vet, client_of, segment):
    def take(task):
        body = {"task": task, "count": 5}
        return (
            client_of(vet).post(f"/api/farms/{vet.farm_id}/queue/", body, "application/json").json()["frames"]
        )

    take("tags")
    assert not Job.objects.exists()
    segment()
    add_frame(vet.farm, "tags"), add_frame(vet.farm, "eyes")
    taken = take("tags")
    assert (len(taken), len(take("eyes"))) == (2, 1)
    assert Job.objects.get().params["ahead"] == [frame["id"] for frame in taken]
