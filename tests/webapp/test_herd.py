import json
from datetime import date

import pytest

from labeling.footage.models import Upload
from labeling.herd.models import HerdEvent, Pig
from labeling.herd.pigs import save_pig
from labeling.herd.places import save_camera, save_pen
from tests.farm import add_frame
from tests.labeling.herd.barn import HALVES, enter, march, move, places_of, shoot, sows_of


@pytest.fixture
def pen(admin):
    return save_pen(admin, name="Breeding")


@pytest.fixture
def page(admin, client_of):
    client = client_of(admin)

    def page(path, **posted):
        address = f"/farms/{admin.farm_id}/{path}"
        return client.post(address, posted) if posted else client.get(address)

    return page


def test_the_api_retags_and_finds_who_wore_a_number(api):
    pig = api("post", "pigs/", {"name": "7"}).json()["id"]
    [old] = api("get", f"identifiers/?pig={pig}").json()["results"]
    retag = {"pig": pig, "kind": "visual", "value": "8", "since": "2026-03-10T08:00", "replaces": old["id"]}
    new = api("post", "identifiers/", retag | {"reason": "lost"}).json()
    assert api("get", f"identifiers/{old['id']}/").json() == old | {"until": new["since"], "reason": "lost"}
    assert (old["since"], new["since"]) == (None, "2026-03-10T08:00:00+01:00")
    assert api("get", "pigs/wearing/?tag=7&at=2026-03-09").json()["name"] == "8"
    assert "another time" in api("get", "pigs/wearing/?tag=7").json()["detail"]
    assert api("patch", f"identifiers/{new['id']}/", {"ear": "left"}).json() == new | {"ear": "left"}
    assert api("patch", f"identifiers/{new['id']}/", {"until": "2026-04-01"}).json()["errors"].keys() == {
        "reason"
    }
    assert api("delete", f"identifiers/{new['id']}/").status_code == 204


def test_the_api_moves_pigs_and_aims_cameras(api, admin, pen):
    sow, camera = save_pig(admin, name="7"), save_camera(admin, name="Row")
    frame = shoot(camera, march(12))
    view = api("post", "camera-views/", {"camera": camera.pk, "pen": pen.pk, "stall": "2"}).json()
    moves = {"at": "2026-03-10", "moves": [{"pig": sow.pk, "pen": pen.pk, "stall": "2"}]}
    assert api("post", "placements/", moves).status_code == 204
    assert (sows_of(frame), api("get", f"pigs/?pen={pen.pk}").json()["results"][0]["stall"]) == ([sow], "2")

    [placement] = api("get", "placements/?present=true").json()["results"]
    assert (
        api("patch", f"placements/{placement['id']}/", {"since": "2026-03-13"}).json()["since"]
        == "2026-03-13"
    )
    assert sows_of(frame) == [None]
    drawn = {"stall": "", "regions": HALVES, "frame": frame.pk}
    assert api("patch", f"camera-views/{view['id']}/", drawn).json() == view | drawn
    assert (
        api("post", "camera-views/", {"camera": camera.pk, "pen": None, "since": "2026-04-01"}).status_code
        == 204
    )
    assert api("get", f"camera-views/?camera={camera.pk}").json()["results"][0]["until"] == "2026-04-01"


def test_the_api_enters_and_withdraws_events(api, admin, stranger):
    sow, theirs = save_pig(admin, name="7"), save_pig(stranger, name="7")
    removal = {"pig": sow.pk, "kind": "removal", "at": "2026-03-10", "finding": "sold"}
    assert api("post", "events/", {"events": [removal | {"pig": theirs.pk}]}).status_code == 400
    [event] = api("post", "events/", {"events": [removal]}).json()["events"]
    assert api("post", "events/", {"events": [removal]}).json()["events"] == [event]
    assert [len(api("get", f"pigs/?removed={word}").json()["results"]) for word in ("true", "false")] == [
        1,
        0,
    ]
    assert api("delete", f"events/{event['id']}/").status_code == 204
    assert api("get", f"pigs/{sow.pk}/").json()["removed_at"] is None


def test_a_merged_pigs_id_leads_to_the_one_kept_and_takes_nothing_new(api, admin, page):
    merged, kept = save_pig(admin, name="70"), save_pig(admin, name="7")
    merge = api("post", "merges/", {"merged": merged.pk, "kept": kept.pk}).json()
    answer = api("get", f"pigs/{merged.pk}/").json()
    assert (answer["id"], answer["name"], answer["merged_into"]) == (merged.pk, "7", kept.pk)
    assert api("get", f"pigs/{merged.pk}/timeline/").json()["pig"] == kept.pk
    assert page(f"pigs/{merged.pk}/").url.endswith(f"/pigs/{kept.pk}/")
    assert api("post", "uploads/", {"task": "eyes", "pig": merged.pk}).status_code == 400
    assert [api("delete", f"merges/{merge['id']}/").status_code for _ in range(2)] == [204, 409]


def test_the_list_hides_removed_pigs_but_says_when_one_matches(admin, page):
    for name in ("10", "9"):
        save_pig(admin, name=name, provisional=name == "9")
    enter(admin, save_pig(admin, name="19"), "removal", march(1))

    def names(query):
        return [pig.name for pig in page(f"pigs/?{query}").context["page"]]

    shown = ("", "provisional", "removed", "all", "odd")
    assert [names(f"show={one}") for one in shown] == [
        ["9", "10"],
        ["9"],
        ["19"],
        ["9", "10", "19"],
        ["9", "10"],
    ]
    assert "1 removed pig wore such a tag" in page("pigs/?search=9").text
    assert 'value="19"' not in page("pigs/options/?pig=9").text


def test_typed_tags_get_an_event_all_or_none(admin, page):
    save_pig(admin, name="A 1"), save_pig(admin, name="2", rfid="982000000000002"), save_pig(admin, name="3")
    typed = {"outcome": "treatment:altrenogest", "at_day": "2026-03-10", "until": "2026-03-27"}
    assert "No pig wears the tag 4" in page("events/", pig="3 4", **typed).text
    assert not HerdEvent.objects.exists()
    assert page("events/", pig="A 1, 982 000000000002\n3 2", **typed).status_code == 302
    assert [event.until.date() for event in HerdEvent.objects.all()] == [date(2026, 3, 27)] * 3


def test_an_answer_for_a_sow_that_left_the_row_is_not_dropped_silently(admin, page, pen):
    sows = [save_pig(admin, name=name, pen=pen) for name in "12"]
    move(admin, sows[1], None, "", march(1))
    answers = {f"sow-{sow.pk}": "weaning:" for sow in sows}
    assert "has left this pen" in page("events/row/?kind=weaning", at_day="2026-03-10", **answers).text
    assert not HerdEvent.objects.exists()


def test_old_pictures_go_to_the_sow_that_had_the_number_then(admin, page):
    culled = save_pig(admin, name="7")
    enter(admin, culled, "removal", march(10))
    save_pig(admin, name="7")
    page("uploads/", task="eyes", pig="7", taken_at="2026-03-09T08:00")
    frame = add_frame(admin.farm, taken_at=march(9))
    page("frames/bulk/", action="pig", pig="7", frames=frame.pk)
    assert [Upload.objects.get().pig, *sows_of(frame)] == [culled, culled]


def test_pasted_tags_and_stalls_move_pigs_in(admin, page, pen):
    sows = [save_pig(admin, name=name) for name in "123"]
    page(f"pens/{pen.pk}/", pigs="1\t12\r\n2, 12\r\n\r\n3", at_day="2026-03-10", at_time="13:00")
    assert [places_of(sow) for sow in sows] == [[(stall, march(10), None)] for stall in ("12", "12", "")]
    assert page(f"pens/{pen.pk}/").context["shared"] == {"12"}


def test_changing_details_or_an_ear_leaves_the_dates_alone(admin, page, pen):
    sow = save_pig(admin, name="7", pen=pen)
    sow.identifiers.update(since=march(10).replace(second=31))
    tag = sow.identifiers.get()
    page(f"identifiers/{tag.pk}/", value="7", ear="left", since_day="2026-03-10", since_time="13:00")
    page(f"pigs/{sow.pk}/edit/", sex="female", breed="Duroc")
    assert sow.identifiers.values_list("ear", "since").get() == ("left", tag.since)
    assert (Pig.objects.get().breed, len(places_of(sow))) == ("Duroc", 1)


@pytest.mark.parametrize(
    "regions", ["", "[]", "{", '"text"', '[{"stall": "1"}]', json.dumps([{"stall": "1", "box": [1e999] * 4}])]
)
def test_odd_regions_are_refused(admin, page, pen, regions):
    camera = save_camera(admin, name="Row")
    sent = {"shows": "regions", "pen": pen.pk, "frame": shoot(camera, None).pk, "regions": regions}
    assert page(f"cameras/{camera.pk}/view/", **sent).context["form"].errors
    assert not camera.views.exists()


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_far_off_days_are_refused(admin, page, api, pen, day):
    save_pig(admin, name="7")
    for time in ("", "00:00", "23:59"):
        when = {"at_day": day, "at_time": time}
        assert page("events/", pig="7", outcome="weaning:", **when).context["form"].errors
        assert page(f"pens/{pen.pk}/", pigs="7", **when).context["form"].errors
    assert api("get", f"pigs/wearing/?tag=7&at={day}").status_code == 400
