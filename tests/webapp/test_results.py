from datetime import UTC, date, datetime, time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from labeling.errors import RefusedError
from labeling.herd.models import Identifier
from labeling.herd.pigs import save_pig
from labeling.herd.places import save_pen
from labeling.hormones.models import LabResult, ResultsSeen
from labeling.hormones.rounds import read_clock
from labeling.hormones.services import Reading, record_draw, standing_results
from tests.farm import add_member

DRAWN = datetime(2026, 3, 10, 7, 0, 30, tzinfo=UTC)
COLUMNS = [{"analyte": "E2", "unit": "pmol/L"}, {"analyte": "P4", "unit": "ng/mL", "cut": "5"}]


@pytest.fixture
def sow(admin):
    return save_pig(admin, name="A1")


@pytest.fixture
def result(admin, sow):
    return record_draw(
        admin, sow, drawn=DRAWN, readings=[Reading("P4", text, "ng/mL") for text in ("9", "12")]
    )[0]


def row(pig, *p4, time="", **cell):
    cells = [{"analyte": "P4", "value": value, "well": well, **cell} for well, value in enumerate(p4, 1)]
    return {"pig": pig, "time": time, "cells": cells}


def round_of(*rows, **details):
    return {"date": "2026-03-10", "columns": COLUMNS, "rows": rows, **details}


def test_a_round_is_saved_once_with_its_details(api, admin, sow):
    save_pig(admin, name="B2")
    sent = round_of(
        row("a1", "9", "12"), row(""), row("B2", "high", time="7.30"), lab="Uni", specimen="serum"
    )
    first, again = (api("post", "blood-rounds/", sent).json() for _ in range(2))
    assert (first["counts"], again["counts"]) == ({"added": 3}, {"unchanged": 3})
    assert first["rows"][0]["replicates"] == [
        {"analyte": "P4", "mean": 10.5, "cv": pytest.approx(0.202, abs=0.001), "disagree": True}
    ]
    kit, second_well, _first_well = api("get", "results/").json()["results"]
    assert (kit["reported"], kit["comparator"], kit["value"], kit["lab"]) == ("high", ">", 5, "Uni")
    assert (kit["drawn_at"], second_well["time_known"]) == ("2026-03-10T07:30:00+01:00", False)
    assert (second_well["well"], second_well["mean"]) == (2, 10.5)


def test_a_round_with_faults_saves_nothing_and_names_each(api, sow):
    rows = row("A1", "2"), row("Z9", "2"), row("A1", "2", time="25:00"), row("A1", "ND", "318", time="8")
    answer = api("post", "blood-rounds/", round_of(*rows, row("9.82E+14", "1"), row("", "1")))
    places = ["1.pig", "2.time", "3.cells.0", "3.cells.1", "4.pig", "5.pig"]
    assert list(answer.json()["errors"]) == [f"rows.{place}" for place in places]
    assert not LabResult.objects.exists()
    assert api("post", "blood-rounds/", round_of(row("A1", "318", confirmed=True))).status_code == 201


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"date": "2026-03-29", "time": "02:30"}, "clocks changed"),
        ({"date": "0001-01-01", "time": "00:10"}, "too long ago"),
        ({"date": "9999-12-31", "time": "23:59"}, "in the future"),
        ({"rows": [row("A1", "")]}, "at least one result"),
        ({"rows": [row("A1", "1")] * 1001}, "at most 1000 rows"),
        ({"columns": []}, "P4 has no unit"),
    ],
)
def test_a_refused_round_says_why(api, sow, change, cause):
    assert cause in api("post", "blood-rounds/", round_of(row("A1", "1")) | change).json()["detail"]


def test_a_round_corrects_only_with_a_reason(api, sow):
    api("post", "blood-rounds/", round_of(row("A1", "1")))
    [cell] = api("post", "blood-rounds/check/", round_of(row("A1", "7"))).json()["rows"][0]["cells"]
    assert (cell["outcome"], cell["was"]) == ("changed", "1 ng/mL")
    assert "reason" in api("post", "blood-rounds/", round_of(row("A1", "7"))).json()["errors"]
    api("post", "blood-rounds/", round_of(row("A1", "7"), reason="Misread"))
    [result] = api("get", "results/").json()["results"]
    history = api("get", f"results/{result['id']}/history/").json()["results"]
    assert [(one["value"], one["reason"], one["entered_by"]) for one in history] == [
        (7, "Misread", "Admin"),
        (1, "", "Admin"),
    ]


def test_a_tag_means_the_pig_that_wore_it_that_day(api, admin, sow):
    Identifier.objects.update(until=datetime(2026, 4, 1, tzinfo=UTC))
    heir = save_pig(admin, name="A1")
    days = ("2026-03-10", "2026-05-10")
    checked = [api("post", "blood-rounds/check/", round_of(row("A1", "1"), date=day)).json() for day in days]
    assert [one["rows"][0]["pig"] for one in checked] == [sow.pk, heir.pk]


def test_a_round_starts_from_a_pen_by_stall_or_from_the_last_round(api, admin):
    pen = save_pen(admin, name="Service")
    sows = [save_pig(admin, name=name, pen=pen, stall=stall) for name, stall in [("A", "10"), ("B", "9")]]
    save_pig(admin, name="Boar", pen=pen, sex="male")
    assert api("get", f"blood-rounds/pigs/?pen={pen.pk}").json() == {"tags": ["B", "A"]}
    for sow, day in zip(sows, (9, 10), strict=True):
        record_draw(admin, sow, drawn=date(2026, 3, day), readings=[Reading("P4", "1", "ng/mL")])
    asked = ("", "?date=2026-03-09", "?date=2026-03-08")
    assert [api("get", f"blood-rounds/pigs/{query}").json()["tags"] for query in asked] == [["B"], ["A"], []]


def test_clocks_as_people_type_them():
    assert {read_clock(text) for text in ("19:30", "1930", "19.30", "7:30 PM", "19:30:00")} == {time(19, 30)}
    assert [read_clock(text) for text in ("730", "7", "12 am")] == [time(7, 30), time(7), time(0)]
    for text in ("7.5", "0.3125", "13 pm", "24:00"):
        with pytest.raises(RefusedError):
            read_clock(text)


def test_a_result_is_corrected_on_its_page(admin, result, client_of):
    client, address = client_of(admin), f"/farms/{admin.farm_id}/results/{result.pk}/"
    typed = client.get(address).context["form"].initial | {"value": "110", "reason": "Lab rang"}
    queried = client.post(address, typed).text
    assert all(part in queried for part in ("Is the unit right?", 'value="Lab rang"', 'name="confirmed"'))
    page = client.post(address, typed | {"confirmed": "on"}, follow=True).text
    assert all(part in page for part in ("<del>9 ng/mL</del>", "Lab rang", "61 ng/mL"))
    assert {row.drawn_at for row in standing_results(admin.farm)} == {DRAWN}
    assert "Lab rang" in client.get(f"/farms/{admin.farm_id}/results/corrections/").text


def test_a_result_is_moved_to_another_pig_through_the_api(api, admin, result):
    other = save_pig(admin, name="B2")
    moved = api("post", f"results/{result.pk}/correct/", {"pig": other.pk, "reason": "Swapped"}).json()
    assert (moved["pig"], moved["value"], moved["replaces"]) == (other.pk, 9, result.pk)


def test_the_list_shows_wells_with_their_mean_and_cv(admin, result, client_of):
    client, address = client_of(admin), f"/farms/{admin.farm_id}/results/"
    page = client.get(address, {"tag": "a", "since": "2026-03-10"}).text
    assert all(part in page for part in ("9 ng/mL", "12 ng/mL", "mean 10.5 ng/mL", "CV 20% · high"))
    assert "12 ng/mL" in client.get(address, {"since": "0001-01-01", "until": "9999-12-31"}).text
    assert "12 ng/mL" in client.get(address, {"until": "2026-03-10"}).text
    assert "No results match" in client.get(address, {"until": "2026-03-09"}).text


def test_whoever_is_shown_a_result_is_noted(admin, result, client_of):
    pages = ["results/", f"results/{result.pk}/", f"pigs/{result.pig_id}/"]
    calls = ["results/", f"results/{result.pk}/history/", f"pigs/{result.pig_id}/timeline/"]
    calls += [f"pigs/{result.pig_id}/hormones/"]
    for prefix, path in [*(("", page) for page in pages), *(("/api", call) for call in calls)]:
        viewer = add_member(admin.farm, "viewer")
        client_of(viewer).get(f"{prefix}/farms/{admin.farm_id}/{path}")
        assert ResultsSeen.objects.filter(user=viewer.user, pig=result.pig).exists(), path


def test_a_refusal_that_quotes_a_result_is_a_sight_of_it(admin, sow, api_of):
    record_draw(admin, sow, drawn=date(2026, 3, 10), readings=[Reading("P4", "7", "ng/mL")])
    draw = {"pig": sow.pk, "drawn_at": "2026-03-10", "readings": [COLUMNS[1] | {"value": "1"}]}
    for path, sent in [("results/", draw), ("blood-rounds/", round_of(row("A1", "1", "much")))]:
        vet = add_member(admin.farm, "veterinarian")
        assert api_of(vet)("post", path, sent).status_code == 400
        assert ResultsSeen.objects.filter(user=vet.user).exists(), path


def test_a_limit_with_a_unit_of_its_own_survives_a_correction(api, admin, sow, client_of):
    [result] = record_draw(admin, sow, drawn=DRAWN, readings=[Reading("P4", "ND", "", limit="200 pg/mL")])
    assert client_of(admin).get(f"/farms/{admin.farm_id}/results/{result.pk}/").status_code == 200
    moved = api("post", f"results/{result.pk}/correct/", {"assay": "RIA", "reason": "Named"}).json()
    assert (moved["comparator"], moved["value"]) == ("<", 0.2)
    assert "<del>no assay</del>" in client_of(admin).get(f"/farms/{admin.farm_id}/results/corrections/").text


@pytest.mark.parametrize("size", [1, 8])
def test_query_counts(api, admin, client_of, size):
    sent = round_of(*(row(save_pig(admin, name=f"A{number}").name, "1", "2") for number in range(size)))
    client, pages, counts = client_of(admin), f"/farms/{admin.farm_id}/results/", []
    client.get(pages)
    for call in [
        lambda: api("post", "blood-rounds/check/", sent),
        lambda: api("post", "blood-rounds/", sent),
        lambda: api("get", "results/"),
        lambda: client.get(pages),
        lambda: client.get(f"{pages}round/"),
    ]:
        with CaptureQueriesContext(connection) as queries:
            assert call().status_code < 300
        counts.append(sum(query["sql"].startswith(("SELECT", "INSERT", "UPDATE")) for query in queries))
    assert counts == [8, 18, 6, 9, 8]
