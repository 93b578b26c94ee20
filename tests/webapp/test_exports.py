import io
import json
import zipfile
from datetime import UTC, datetime

import pytest

from labeling.exchange.models import Export
from labeling.herd.pigs import save_pig
from tests.exports import add_dataset
from tests.farm import add_frame, eye, label, work


@pytest.fixture
def frames(admin):
    """Two sows on two days. The later day begins at 23:00 by UTC."""
    frames = {}
    for sow in (save_pig(admin, name="A"), save_pig(admin, name="B")):
        for day, hour in [(9, 22), (10, 23)]:
            name = f"{sow.name}{day}.jpg"
            frames[name] = add_frame(
                admin.farm, name=name, pig=sow, taken_at=datetime(2026, 3, 9, hour, tzinfo=UTC)
            )
            label(admin, frames[name], eye())
    return frames


def download(api, pk):
    work()
    return zipfile.ZipFile(io.BytesIO(api("get", f"exports/{pk}/download/").getvalue()))


def test_the_api_exports_what_a_filter_matches(api, frames):
    narrowing = {"pig": frames["A9.jpg"].pig_id, "since": "2026-03-10", "label": "mid-estrus"}
    export = api("post", "exports/", {"task": "eyes", "format": "yolo", "filter": narrowing}).json()
    assert api("get", f"exports/{export['id']}/download/").status_code == 409
    assert [name for name in download(api, export["id"]).namelist() if "/" in name] == [
        "labels/train/A10.txt",
        "images/train/A10.jpg",
    ]
    export = api("get", f"exports/{export['id']}/").json()
    assert (export["frames"], export["shapes"], export["selection"]) == (
        1,
        1,
        "Mid-estrus · A · from 10 Mar 2026",
    )
    assert "There is no split" in export["notices"][0]


@pytest.mark.parametrize(
    "narrowing", [{"sow": 1}, {"pig": "A"}, {"since": "soon"}, {"pig": ""}, {"pig": 99999}]
)
def test_a_bad_filter_never_means_every_frame(api, frames, narrowing):
    assert api("post", "exports/", {"task": "eyes", "filter": narrowing}).status_code == 400
    assert not Export.objects.exists()


def test_the_api_exports_a_dataset_version_of_its_own_farm(api, api_of, stranger, frames):
    add_dataset([frames["A9.jpg"]], [frames["B9.jpg"]])
    [model] = api("get", "models/").json()["results"]
    body = {"dataset": model["dataset"]["id"], "format": "voc"}
    assert api_of(stranger)("post", "exports/", body).status_code == 400
    archive = download(api, api("post", "exports/", body).json()["id"])
    assert [archive.read(f"ImageSets/Main/{side}.txt") for side in ("train", "test")] == [b"A9\n", b"B9\n"]


def test_the_page_exports_the_frames_of_its_address(admin, api, client_of, frames):
    client, page = client_of(admin), f"/farms/{admin.farm_id}/exports/"
    for query in ("pig=x", "dataset=7777"):
        assert 'class="notice error"' in client.post(f"{page}?{query}", {"task": "eyes"}).text
    assert not Export.objects.exists()

    client.post(f"{page}?pig={frames['B9.jpg'].pig_id}", {"task": "eyes", "format": "coco"})
    coco = json.loads(download(api, Export.objects.get().pk).read("annotations.json"))
    assert [image["file_name"] for image in coco["images"]] == ["B9.jpg", "B10.jpg"]

    dataset = add_dataset([frames["A9.jpg"]])
    client.post(f"{page}?dataset={dataset.pk}", {"format": "csv"})
    work()
    assert Export.objects.get(dataset=dataset).frames == 1
    assert "Dataset of Eyes model 1" in client.get(page).text
