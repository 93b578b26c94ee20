import base64
import io
import uuid
from urllib.parse import quote

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from labeling.annotations.models import Revision
from labeling.footage.models import Frame
from labeling.storage import delete_folder, farm_key
from tests.farm import add_frame, add_model, add_prelabel, eye, label, work
from tests.pictures import new_jpeg
from tests.webapp.routes import farm_addresses


def save(*shapes, **fields):
    return {"id": str(uuid.uuid4()), "shapes": shapes, **fields}


def test_the_openapi_description_is_valid_and_complete():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)


def test_patch_changes_only_what_is_sent(api):
    pen = api("post", "pens/", {"name": "First"}).json()
    pig = api(
        "post", "pigs/", {"name": "A1", "pen": pen["id"], "stall": "4", "rfid": "276000123456789"}
    ).json()
    assert api("patch", f"pigs/{pig['id']}/", {"parity": 2}).json() == pig | {"parity": 2}
    assert api("get", "pigs/?search=3456").json()["results"] == [pig | {"parity": 2}]


@pytest.mark.parametrize(
    ("sent", "stored", "time_known"),
    [
        ("2026-07-01T08:00", "2026-07-01T08:00:00+02:00", True),
        ("2026-07-01T08:00Z", "2026-07-01T10:00:00+02:00", True),
        ("2026-07-01", "2026-07-01T12:00:00+02:00", False),
    ],
)
def test_times_without_an_offset_are_the_farms(api, sent, stored, time_known):
    pig = api("post", "pigs/", {"name": "A1"}).json()["id"]
    readings = [{"analyte": "P4", "value": 10, "unit": "nmol/L"}]
    api("post", "results/", {"pig": pig, "drawn_at": sent, "readings": readings})
    [result] = api("get", f"pigs/{pig}/hormones/").json()["results"]
    assert (result["drawn_at"], result["time_known"], result["value"]) == (stored, time_known, 3.1447)


def test_an_upload_through_the_api(api, admin, client_of):
    upload = f"uploads/{api('post', 'uploads/', {'task': 'eyes'}).json()['id']}/"
    picture = new_jpeg()
    files = [SimpleUploadedFile("a.jpg", picture), SimpleUploadedFile("b.jpg", b"")]
    assert (
        client_of(admin).post(f"/api/farms/{admin.farm_id}/{upload}files/", {"files": files}).status_code
        == 204
    )
    api("post", f"{upload}finish/")
    work()
    assert [api("get", upload).json()[name] for name in ("state", "added", "problems")] == ["done", 1, 1]
    [frame] = api("get", "frames/?state=waiting").json()["results"]
    assert api("get", f"frames/{frame['id']}/image/").getvalue() == picture
    assert api("post", f"{upload}finish/").status_code == 409


def test_a_save_is_answered_the_same_when_it_is_sent_again(api, admin):
    address = f"frames/{add_frame(admin.farm).pk}/labels/"
    first, late = save(eye()), save(eye("unreadable"))
    assert [api("post", address, body).status_code for body in (first, first, late, late)] == [
        201,
        200,
        409,
        409,
    ]
    conflict = api("post", address, late).json()
    assert (conflict["yours"]["id"], conflict["theirs"]["id"]) == (late["id"], first["id"])
    assert [revision["conflicted"] for revision in api("get", address).json()["results"]] == [True, False]


def test_a_save_is_not_put_under_the_next_persons_name(api, admin, vet):
    assert (
        api("post", f"frames/{add_frame(admin.farm).pk}/labels/", save(author=vet.user_id)).status_code == 401
    )
    assert not Revision.objects.exists()


@pytest.mark.parametrize("size", [1, 10])
def test_query_counts_of_labelling(api, admin, size):
    model = add_model(admin.farm)
    for frame in [add_frame(admin.farm) for _ in range(size)]:
        shapes = [eye(prelabel=add_prelabel(frame, model, eye()).pk) for _ in range(size)]
    counts = []
    for path, body in [
        ("queue/", {"task": "eyes", "count": 10}),
        (f"frames/{frame.pk}/labels/", save(*shapes)),
    ]:
        with CaptureQueriesContext(connection) as queries:
            assert api("post", path, body).status_code in {200, 201}
        counts.append(len(queries))
    shared_lock = connection.features.has_select_for_update  # SQLite needs none
    assert counts == [14, 16 + shared_lock]


def test_the_timeline_keeps_three_opinions_apart_and_counts_what_has_no_time(api, admin, stock):
    rows = stock(admin)
    label(admin, rows.frame, eye("late-estrus"))
    add_frame(admin.farm, pig=rows.pig)
    timeline = api("get", f"pigs/{rows.pig.pk}/timeline/").json()
    [labelled], [predicted], [result] = (timeline[name] for name in ("labels", "predictions", "results"))
    assert (labelled["label"], predicted["label"], result["analyte"]) == ("late-estrus", "mid-estrus", "E2")
    assert timeline["undated"] == 1
    crop = api("get", labelled["crop_url"].split("/", 4)[-1])
    assert Image.open(io.BytesIO(crop.content)).size == (224, 224)


def test_a_list_is_paged_without_gaps(api, admin):
    for _ in range(5):
        add_frame(admin.farm)
    seen, path = [], "frames/?limit=2"
    while path:
        page = api("get", path).json()
        seen += [frame["id"] for frame in page["results"]]
        path = page["next"] and page["next"].split("/", 6)[-1]
    assert seen == list(Frame.objects.order_by("-pk").values_list("pk", flat=True))


def test_an_error_names_its_place_and_cause(api, admin):
    answer = api("post", f"frames/{add_frame(admin.farm).pk}/labels/", save(eye(), eye(box=[1, 2, "x", 4])))
    assert answer.json()["detail"] == "shapes.1.box.2: A valid number is required."


FIELDS = (
    "name pen pig task roles readings drawn_at taken_at shapes id minutes class_map revision time_zone parity"
)
ODD_VALUES = [None, [], [[]], {}, True, -1, 10**30, "", "\0", "\ud800", "0001-01-01T00:00", "NaN"]


def test_no_odd_body_is_a_server_error(admin, stock, client_of):
    client = client_of(admin)
    bodies = ["", "{", "[" * 100_000, '{"name": NaN}', "[]", '"text"', "null"]
    bodies += [dict.fromkeys(FIELDS.split(), value) for value in ODD_VALUES]
    for address, _has_id in farm_addresses(admin.farm, stock(admin)):
        for send in (client.post, client.patch) if address.startswith("/api") else ():
            for body in bodies:
                answer = send(address, body, "application/json")
                assert answer.status_code < 400 or set(answer.json()) == {"detail", "errors"}, (address, body)
                if answer.status_code == 405:
                    break


@pytest.mark.parametrize(("path", "position"), [("frames/", "abc"), ("frames/", "9" * 30), ("pigs/", "%00")])
def test_a_made_up_cursor_is_not_found(api, path, position):
    cursor = quote(base64.b64encode(f"p={position}".encode()))
    assert api("get", f"{path}?cursor={cursor}").status_code == 404


def test_a_file_that_is_gone_from_the_data_folder_is_reported(api, admin, stock):
    rows = stock(admin)
    delete_folder(farm_key(admin.farm_id))
    for path in (f"frames/{rows.frame.pk}/image/", f"exports/{rows.export.pk}/download/"):
        assert "missing from the data folder" in api("get", path).json()["detail"]
