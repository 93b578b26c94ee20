import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from labeling.accounts.models import User
from labeling.footage.uploads import advance, discard_upload, start_upload
from labeling.jobs.models import Job
from labeling.jobs.services import enqueue
from labeling.review.services import review_label
from tests.farm import add_frame, add_member, add_model, eye, label
from tests.webapp.routes import farm_addresses

MARKUP = "<i>'\"&{{ 7 }}"


def queries_for(client, address):
    with CaptureQueriesContext(connection) as queries:
        response = client.get(address)
    return len(queries) if response.status_code == 200 else None


def test_no_page_or_list_asks_more_of_the_database_as_the_farm_grows(admin, stock, client_of):
    rows, client = stock(admin), client_of(admin)
    addresses = [address for address, _has_id in farm_addresses(admin.farm, rows)]
    client.get(f"/farms/{admin.farm_id}/")
    small = {address: queries_for(client, address) for address in addresses}
    for name in "BCD":
        stock(admin, name)
        label(admin, add_frame(admin.farm, pig=rows.pig, taken_at=rows.frame.taken_at), eye())
    assert {address: queries_for(client, address) for address in addresses} == small
    assert sum(count is not None for count in small.values()) > 40


@pytest.mark.parametrize(
    ("path", "count"),
    [("", 19), ("pigs/", 11), ("frames/", 9), ("models/", 11), ("label/eyes/", 4)],
)
def test_query_counts_of_daily_pages(admin, stock, client_of, path, count):
    stock(admin)
    client = client_of(admin)
    client.get(f"/farms/{admin.farm_id}/")
    assert queries_for(client, f"/farms/{admin.farm_id}/{path}") == count


def test_names_stay_text_on_every_page(admin, stock, client_of):
    admin.farm.name = MARKUP
    admin.farm.save()
    rows, client = stock(admin, MARKUP), client_of(admin)
    User.objects.update(name=MARKUP)
    for address, _has_id in farm_addresses(admin.farm, rows):
        page = client.get(address)
        if page.get("Content-Type", "").startswith("text/html"):
            assert "<i>" not in page.text, address


@pytest.mark.parametrize(
    ("role", "steps"),
    [
        ("veterinarian", ["Train a first model", "Label 1 frame", "Add your pigs, pens and cameras"]),
        ("labeller", ["Label 1 frame"]),
        ("reviewer", ["Review 10 labels"]),
        ("viewer", ["Look through the herd"]),
    ],
)
def test_the_home_page_tells_each_role_what_to_do(vet, client_of, role, steps):
    add_frame(vet.farm)
    for _ in range(10):
        label(vet, add_frame(vet.farm), eye())
    page = client_of(add_member(vet.farm, role)).get(f"/farms/{vet.farm_id}/")
    assert [step.title for step in page.context["steps"]] == steps


@pytest.mark.parametrize(
    "query", ["page=abc", "page=999", "pig=x", "pig=" + "9" * 30, "frame=x", "search=%00"]
)
def test_an_odd_query_string_is_no_server_error(admin, client_of, query):
    client = client_of(admin)
    for path in ("pigs/", "frames/", "results/", "label/eyes/", "pigs/options/"):
        assert client.get(f"/farms/{admin.farm_id}/{path}?{query}").status_code in {200, 404}


def test_there_is_no_way_in_without_a_link(db):
    client = Client()
    assert "Open the link that Sowsight printed" in client.get("/", follow=True).text
    assert [client.get(f"/{way}/guess/").status_code for way in ("setup", "join")] == [404, 404]


def test_a_large_body_is_refused_before_it_is_read(db):
    assert Client().post("/login/", CONTENT_LENGTH=str(21 * 2**20)).status_code == 413


def test_an_id_too_long_for_the_database_is_not_found(admin, client_of):
    for address in (
        f"/farms/{10**30}/",
        f"/api/farms/{10**30}/pigs/",
        f"/farms/{admin.farm_id}/pigs/{10**30}/",
    ):
        assert client_of(admin).get(address).status_code == 404


def test_work_that_failed_shows_on_the_home_page_until_it_is_put_right(vet, client_of):
    upload, home = start_upload(vet, task="eyes"), f"/farms/{vet.farm_id}/"
    advance(upload, "ingesting", "ingest")
    enqueue(vet.farm, "train", by=vet.user, task="eyes")
    Job.objects.update(state="failed", error="The disk is full.")
    client = client_of(vet)
    assert "An upload stopped part-way" in client.get(home).text
    assert "The disk is full." in client.get(home).text
    assert "Failed" in client.get(f"{home}uploads/").text
    discard_upload(vet, upload)
    add_model(vet.farm)
    assert "stopped part-way" not in client.get(home).text
    assert "The disk is full." not in client.get(home).text


def test_only_its_author_is_asked_to_correct_a_frame(vet, admin, reviewer, client_of):
    frame = add_frame(vet.farm)
    review_label(reviewer, frame, revision=label(vet, frame, eye()).uuid, verdict="returned", comment="Wide")
    pages = [client_of(member).get(f"/farms/{vet.farm_id}/").text for member in (vet, admin)]
    assert ["Correct 1 frame" in page for page in pages] == [True, False]
