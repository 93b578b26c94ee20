import csv
import io
import uuid
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from PIL import Image

from labeling.annotations.models import Revision
from labeling.blind.batches import close_batch, make_batch
from labeling.blind.choosing import Choice
from labeling.blind.models import BlindBatch, BlindItem, BlindReading
from labeling.blind.reading import Answer, record_readings
from labeling.errors import RefusedError
from labeling.footage.models import Frame
from labeling.footage.removal import remove_untouched
from labeling.herd.merging import merge_pigs
from labeling.herd.models import HerdEvent
from labeling.herd.pigs import save_pig
from labeling.hormones.models import LabResult, ResultsSeen
from labeling.hormones.services import Reading, record_draw, withdraw_result
from labeling.staging.restage import restage_pigs
from tests.farm import add_frame, add_member, eye, label
from tests.racing import race

TAKEN = datetime(2026, 3, 10, 7, tzinfo=UTC)
SURGE = [Reading("P4", "0.4", "ng/mL"), Reading("LH", "8", "ng/mL")]
BASAL = [Reading("P4", "0.4", "ng/mL"), Reading("LH", "0.8", "ng/mL")]
LUTEAL = [Reading("P4", "25", "ng/mL")]


def add_sow(vet, name, readings, frames=1, **shape):
    sow = save_pig(vet, name=name)
    for days in (-3, -2, -1) if readings is SURGE else ():
        record_draw(vet, sow, drawn=TAKEN + timedelta(days=days), readings=BASAL)
    if readings:
        record_draw(vet, sow, drawn=TAKEN, readings=readings)
    for _ in range(frames):
        frame = add_frame(vet.farm, pig=sow, taken_at=TAKEN, name=f"{name}.jpg")
        label(vet, frame, eye("unreadable", **shape))
    return sow


@pytest.fixture
def reader(farm):
    return add_member(farm, "labeller")


@pytest.fixture
def sows(vet):
    """Three firmly in mid-estrus, and one probably not in estrus."""
    return [add_sow(vet, f"SOW-{n}", readings) for n, readings in enumerate([SURGE, SURGE, SURGE, LUTEAL])]


@pytest.fixture
def batch(vet, reader, sows):
    return make_batch(vet, name="March", size=10, readers=[reader, vet])


def read(member, batch, sow, stage):
    item = batch.items.get(pig=sow)
    return record_readings(member, batch, [Answer(uuid.uuid4(), item.key, stage)])


def report(vet, batch, api_of):
    close_batch(vet, batch)
    return api_of(vet)("get", f"blind-batches/{batch.pk}/report/").json()


def picture(api, batch, item):
    return api("get", f"blind-batches/{batch.pk}/picture/?eye={item.key}")


def test_eyes_are_drawn_evenly_over_stages_and_sows_and_only_with_a_stage(vet, reader):
    add_sow(vet, "many", LUTEAL, frames=8)
    add_sow(vet, "few", LUTEAL, frames=2)
    add_sow(vet, "heat", SURGE, frames=5)
    add_sow(vet, "unbled", [])
    add_sow(vet, "at the clock", SURGE, box=[10, 0, 12, 8])

    def drawn(size, **choice):
        batch = make_batch(vet, name="B", size=size, readers=[reader], choice=Choice(**choice))
        return Counter(batch.items.values_list("pig__name", flat=True))

    assert drawn(8) == {"many": 2, "few": 2, "heat": 4}
    assert drawn(99, firm_only=True) == {"heat": 1}
    for choice in ({"until": TAKEN.date() - timedelta(days=1)}, {"accepted_only": True}):
        with pytest.raises(RefusedError, match="No eye fits"):
            drawn(99, **choice)
    assert drawn(99) == {"many": 6}


def test_only_a_vet_or_admin_makes_or_closes_and_only_its_readers_read(
    batch, vet, admin, reader, stranger, api_of
):
    address, new = f"blind-batches/{batch.pk}/", {"name": "B", "size": 1, "readers": [reader.pk]}
    answer = {"id": uuid.uuid4(), "eye": batch.items.first().key, "answer": "mid-estrus"}
    refused = [
        api_of(reader)("post", "blind-batches/", new),
        api_of(reader)("post", f"{address}close/"),
        api_of(reader)("delete", address),
        api_of(admin)("get", f"{address}eyes/"),
        api_of(admin)("post", f"{address}readings/", {"readings": [answer]}),
        picture(api_of(admin), batch, batch.items.first()),
    ]
    assert {one.status_code for one in refused} == {403}
    for other in (stranger, add_member(vet.farm, "viewer")):
        assert (
            "readers" in api_of(vet)("post", "blind-batches/", new | {"readers": [other.pk]}).json()["errors"]
        )


def test_an_open_batch_reveals_nothing_to_anybody(batch, vet, admin, reader, sows, client_of):
    read(vet, batch, sows[0], "late-estrus")
    Frame.objects.update(name="SOW.jpg")
    damaged = batch.items.first()
    default_storage.delete(damaged.frame.image_key)
    default_storage.save(damaged.frame.image_key, ContentFile(b"damaged"))
    base = f"/farms/{vet.farm_id}/blind-batches/"
    own = f"{base}{batch.pk}/"
    calls = [base, own, f"{own}eyes/", f"{own}report/", f"{own}csv/"]
    calls += [f"{own}picture/?eye={key}" for key in batch.items.values_list("key", flat=True)]
    secrets = ["SOW", "2026", "Mar 10", *(frame.sha256[:12] for frame in Frame.objects.all())]
    for member in (reader, admin):
        client = client_of(member)
        for address in [base, own, f"{own}read/", *(f"/api{call}" for call in calls)]:
            answer = client.get(address)
            shown = answer.serialize().decode("latin-1")
            for row in BlindBatch.objects.all():
                shown = shown.replace(str(row.created_at.year), "")
            is_text = answer["Content-Type"] != "image/jpeg"
            assert not [secret for secret in secrets if secret in shown and (is_text or len(secret) > 4)], (
                address
            )
            assert not (address.startswith("/api") and "estrus" in shown), address
        assert {client.get(f"/api{own}{part}/").status_code for part in ("report", "csv")} == {403}
    assert not ResultsSeen.objects.exclude(user=vet.user).exists()


def test_each_reader_has_a_lasting_order_of_their_own(vet, reader, api_of):
    add_sow(vet, "A", LUTEAL, frames=12)
    batch = make_batch(vet, name="B", size=12, readers=[reader, vet])
    first, again, other = (
        [one["eye"] for one in api_of(member)("get", f"blind-batches/{batch.pk}/eyes/").json()["eyes"]]
        for member in (reader, reader, vet)
    )
    by_frame = [str(key) for key in batch.items.order_by("frame").values_list("key", flat=True)]
    assert first == again
    assert sorted(first) == sorted(other) == sorted(by_frame)
    assert other != first != by_frame


def test_a_picture_has_one_size_no_metadata_and_no_caption(vet, reader, api_of):
    add_sow(vet, "A", LUTEAL, box=[2, 6, 24, 30])
    batch = make_batch(vet, name="B", size=1, readers=[reader])
    item = batch.items.get()
    pixels, file = Image.new("RGB", (64, 48), "red"), io.BytesIO()
    for band in ((0, 0, 64, 5), (0, 43, 64, 48)):
        pixels.paste("lime", band)
    pixels.save(file, "PNG", icc_profile=None, comment="SOW")
    default_storage.delete(item.frame.image_key)
    default_storage.save(item.frame.image_key, ContentFile(file.getvalue()))
    crop = Image.open(io.BytesIO(picture(api_of(reader), batch, item).content))
    assert (crop.size, [name for name, _content in crop.applist]) == ((320, 320), ["APP0"])
    assert crop.getchannel("G").getextrema()[1] < 40 < crop.getpixel((160, 160))[0]
    Frame.objects.update(clock_mask=[0, 15, 30, 12])
    assert Image.open(io.BytesIO(picture(api_of(reader), batch, item).content)).getpixel((160, 160))[0] < 40


def test_an_eye_at_the_edge_is_named_as_such_and_shown_once_the_clock_is_masked(
    vet, reader, api_of, client_of
):
    add_sow(vet, "A", LUTEAL, box=[30, 0, 8, 4])
    with pytest.raises(RefusedError, match="top or bottom"):
        make_batch(vet, name="B", size=9, readers=[reader])
    add_sow(vet, "B", LUTEAL)
    sent = {"name": "B", "size": 9, "readers": [reader.pk]}
    page = client_of(vet).post(f"/farms/{vet.farm_id}/blind-batches/", sent, follow=True)
    assert "1 eye was passed over" in page.text

    Frame.objects.update(clock_mask=[0, 0, 20, 5])
    batch = make_batch(vet, name="B", size=9, readers=[reader])
    item, file = batch.items.get(), io.BytesIO()
    Image.new("RGB", (64, 48), "red").save(file, "JPEG", comment="SOW")
    default_storage.delete(item.frame.image_key)
    default_storage.save(item.frame.image_key, ContentFile(file.getvalue()))

    def lit():
        content = picture(api_of(reader), batch, item).content
        assert b"SOW" not in content
        return [Image.open(io.BytesIO(content)).getpixel((x, 160))[0] > 100 for x in (10, 160)]

    assert lit() == [False, True]
    Frame.objects.update(clock_mask=None)
    assert lit() == [False, False]


def test_a_reading_is_kept_once_and_never_touches_the_label(batch, reader, vet, api_of):
    labels = list(Frame.objects.values()), Revision.objects.count()
    api, address = api_of(reader), f"blind-batches/{batch.pk}/"
    key = str(batch.items.first().key)
    answers = [{"id": uuid.uuid4(), "eye": key, "answer": stage} for stage in ("mid-estrus", "pre-estrus")]
    for sent in (answers, answers, answers[:1]):
        assert api("post", f"{address}readings/", {"readings": sent}).json() == {"open": True}
    assert {"eye": key, "answer": "pre-estrus"} in api("get", f"{address}eyes/").json()["eyes"]
    assert [one["read"] for one in api("get", address).json()["readers"]] == [1, 0]
    assert api_of(vet)("post", f"{address}readings/", {"readings": answers}).status_code == 409
    assert api("post", f"{address}readings/", {"readings": [], "reader": vet.user_id}).status_code == 401
    assert api_of(vet)("delete", address).status_code == 409
    assert (BlindReading.objects.count(), list(Frame.objects.values()), Revision.objects.count()) == (
        2,
        *labels,
    )
    Revision.objects.update(source="import")
    assert remove_untouched(vet, Frame.objects.all()) == 0


def test_an_unread_batch_can_be_deleted(batch, vet, api_of):
    assert api_of(vet)("delete", f"blind-batches/{batch.pk}/").status_code == 204
    assert not BlindItem.objects.exists()


def test_the_report_keeps_firm_probable_exposed_and_late_apart(batch, vet, reader, sows, api_of, client_of):
    for sow, stage in zip(sows, ["mid-estrus", "late-estrus", "unreadable", "not-estrus"], strict=True):
        read(reader, batch, sow, stage)
        read(vet, batch, sow, "mid-estrus")
    close_batch(vet, batch)
    assert not read(reader, batch, sows[1], "mid-estrus")
    found = report(vet, batch, api_of)
    firm = found["blind"]["firm"]
    assert (firm["readings"], firm["sows"], firm["agreement"], firm["interval"]) == (3, 2, 0.5, None)
    assert firm["confusion"]["mid-estrus"]["late-estrus"] == 1
    assert (found["blind"]["probable"]["agreement"], found["exposed"]["probable"]["agreement"]) == (1, 0)
    assert (found["exposed"]["firm"]["interval"], found["late"]) == ([pytest.approx(0.292, abs=0.001), 1], 1)
    page = client_of(reader).get(f"/farms/{vet.farm_id}/blind-batches/{batch.pk}/").text
    assert "nothing can be concluded" in page
    withdraw_result(vet, LabResult.objects.get(pig=sows[3]))
    assert report(vet, batch, api_of)["without_stage"] == 2


def test_only_results_opened_before_a_reading_expose_it(batch, vet, reader, sows, api_of):
    read(reader, batch, sows[0], "mid-estrus")
    for sow in sows[:2]:
        api_of(reader)("get", f"results/?pig={sow.pk}")
    for sow in sows[1:3]:
        read(reader, batch, sow, "mid-estrus")
    found = report(vet, batch, api_of)
    assert [found[kind]["firm"]["readings"] for kind in ("blind", "exposed")] == [2, 1]


@pytest.mark.parametrize("path", ["results/", "results/corrections/"])
def test_a_reader_is_asked_before_a_list_of_results_spoils_their_batch(batch, vet, reader, client_of, path):
    withdraw_result(vet, LabResult.objects.first())
    client, address = client_of(reader), f"/farms/{reader.farm_id}/{path}"
    assert "SOW" not in client.get(address).text
    assert not ResultsSeen.objects.filter(user=reader.user).exists()
    assert all("SOW" in client.get(address + query).text for query in ("?anyway", ""))


def test_seeing_a_stage_that_only_herd_records_give_exposes_too(vet, reader, api_of):
    sow, unbled = (add_sow(vet, name, []) for name in "AB")
    at = TAKEN - timedelta(days=5)
    HerdEvent.objects.create(farm=vet.farm, pig=sow, kind="farrowing", at=at, time_known=True)
    with transaction.atomic():
        restage_pigs([sow.pk])
    batch = make_batch(vet, name="B", size=1, readers=[reader])
    for pig in (sow, unbled):
        api_of(reader)("get", f"pigs/{pig.pk}/hormones/")
    assert ResultsSeen.objects.get(user=reader.user).pig == batch.items.get().pig == sow


def test_exposure_follows_a_merge(batch, vet, reader, sows, api_of):
    api_of(reader)("get", f"results/?pig={sows[0].pk}")
    kept = save_pig(vet, name="Kept")
    merge_pigs(vet, sows[0], into=kept)
    read(reader, batch, kept, "mid-estrus")
    assert report(vet, batch, api_of)["exposed"]["firm"]["readings"] == 1


def test_the_csv_holds_every_reading_as_text_and_exposes_who_takes_it(batch, vet, reader, sows, api_of):
    reader.user.name = "=1+1"
    reader.user.save()
    read(reader, batch, sows[3], "pre-estrus")
    close_batch(vet, batch)
    text = api_of(reader)("get", f"blind-batches/{batch.pk}/csv/").content.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    names = ("pig", "hormone_stage", "certainty", "reader", "reading", "had_seen_results")
    assert [row[name] for name in names] == ["SOW-3", "not-estrus", "probable", "'=1+1", "pre-estrus", "0"]
    assert ResultsSeen.objects.get(user=reader.user).pig == sows[3]


def test_a_reading_that_races_the_closing_is_kept_on_one_side_of_it(batch, vet, reader, sows):
    counted, _closed = race(
        lambda: read(reader, batch, sows[0], "mid-estrus"), lambda: close_batch(vet, batch)
    )
    assert BlindReading.objects.get().late == (not counted)


@pytest.mark.parametrize("size", [1, 6])
def test_query_counts(vet, reader, api_of, size):
    for number in range(size):
        add_sow(vet, f"A{number}", LUTEAL)
    api, counts = api_of(vet), []

    def counted(*call):
        with CaptureQueriesContext(connection) as queries:
            answer = api(*call)
        assert answer.status_code < 300
        statements = ("SELECT", "DECLARE", "INSERT", "UPDATE")  # PostgreSQL streams rows through a cursor
        counts.append(sum(query["sql"].startswith(statements) for query in queries))
        return answer

    made = counted("post", "blind-batches/", {"name": "B", "size": 9, "readers": [vet.pk]}).json()
    address = f"blind-batches/{made['id']}/"
    eyes = counted("get", f"{address}eyes/").json()["eyes"]
    answers = [one | {"id": uuid.uuid4(), "answer": "not-estrus"} for one in eyes]
    counted("post", f"{address}readings/", {"readings": answers})
    api("post", f"{address}close/")
    counted("get", f"{address}report/")
    counted("get", f"{address}csv/")
    assert counts == [16, 7, 9, 13, 17]
