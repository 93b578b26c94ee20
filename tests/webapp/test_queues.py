import uuid
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from labeling.annotations.models import Presence, SecondReading
from labeling.footage.models import Frame
from labeling.herd.pigs import save_pig
from labeling.herd.places import save_camera
from tests.farm import add_frame, add_member, add_model, add_prelabel, eye, label


def take(api, count=10, **request):
    answer = api("post", "queue/", {"task": "eyes", "count": count, **request}).json()
    return [frame["id"] for frame in answer["frames"]]


def save(api, frame, *shapes, **fields):
    return api("post", f"frames/{frame.pk}/labels/", {"id": str(uuid.uuid4()), "shapes": shapes, **fields})


def test_a_queue_can_be_narrowed_by_pig_camera_and_the_farms_own_day(api, admin):
    sow, camera = save_pig(admin, name="A1"), save_camera(admin, name="Door")
    hers, filmed = add_frame(admin.farm, pig=sow), add_frame(admin.farm, camera=camera)
    just_after_midnight = add_frame(admin.farm, taken_at=datetime(2026, 6, 30, 22, 30, tzinfo=UTC))
    assert take(api, filters={"pig": sow.pk}) == [hers.pk]
    assert take(api, filters={"camera": camera.pk}) == [filmed.pk]
    assert take(api, filters={"since": "2026-07-01", "until": "2026-07-01"}) == [just_after_midnight.pk]
    assert api("post", "queue/", {"task": "eyes", "filters": {"state": "nice"}}).status_code == 400


def test_narrowed_queues_never_hand_one_frame_to_two_people(api, api_of, vet, stranger):
    finished = add_frame(vet.farm)
    label(vet, finished, eye())
    waiting = add_frame(vet.farm)
    label(stranger, add_frame(stranger.farm), eye())
    for filters, frame in [({"state": "waiting"}, waiting), ({"state": "labelled"}, finished)]:
        assert take(api, filters=filters) == [frame.pk]
        assert take(api_of(vet), filters=filters) == []
    assert take(api_of(vet)) == []


def test_finished_frames_of_a_class_are_gone_through_once(api, admin):
    frames = [add_frame(admin.farm) for _ in range(3)]
    for frame, stage in zip(frames, ["mid-estrus", "unreadable", "mid-estrus"], strict=True):
        label(admin, frame, eye(stage))
    filters = {"label": "mid-estrus"}
    assert take(api, 1, filters=filters) == [frames[0].pk]
    assert take(api, filters=filters, exclude=[frames[0].pk]) == [frames[2].pk]
    assert take(api, filters=filters, exclude=[frames[2].pk]) == []


def test_a_flagged_frame_leaves_the_queues_until_it_is_finished(api, api_of, vet):
    frame = add_frame(vet.farm)
    assert api_of(vet)("post", f"frames/{frame.pk}/flag/", {"comment": ""}).status_code == 400
    api_of(vet)("post", f"frames/{frame.pk}/flag/", {"comment": "Is this sow 12?"})
    assert api("get", f"frames/{frame.pk}/").json()["flag"] == {
        "comment": "Is this sow 12?",
        "by": "Veterinarian",
    }
    assert (take(api), take(api, filters={"only": "flagged"})) == ([], [frame.pk])
    save(api, frame, eye())
    assert api("get", f"frames/{frame.pk}/").json()["flag"] is None


def test_an_open_frame_shows_who_else_has_it_and_stays_held(api, api_of, vet):
    frame = add_frame(vet.farm)
    path = f"frames/{frame.pk}/presence/"
    assert api_of(vet)("post", path).json() == {"others": []}
    assert api("post", path).json() == {"others": ["Veterinarian"]}
    assert take(api) == []
    Presence.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert api("post", path).json() == {"others": []}


@pytest.fixture
def read_once(api, vet):
    frame = add_frame(vet.farm)
    add_prelabel(frame, add_model(vet.farm), eye())
    label(vet, frame, eye("mid-estrus"))
    assert api("post", "frames/bulk/", {"frames": [frame.pk], "action": "second-reading"}).json() == {
        "applied": 1
    }
    return frame


def test_a_second_reading_goes_to_one_other_person_who_sees_nothing_of_the_first(api, api_of, vet, read_once):
    assert take(api_of(vet)) == []
    [shown] = api("post", "queue/", {"task": "eyes"}).json()["frames"]
    assert (shown["second_reading"], shown["revision"], shown["prelabels"]) == (True, None, None)
    assert api("get", f"frames/{read_once.pk}/labels/").json()["results"] == []
    assert take(api_of(add_member(vet.farm, "labeller"))) == []


def test_a_second_reading_is_kept_beside_the_label_and_never_replaces_it(api, read_once):
    take(api)
    draft = save(api, read_once, eye("pre-estrus"), finished=False).json()
    assert api("get", f"frames/{read_once.pk}/").json()["revision"] == draft
    assert save(api, read_once, eye("unreadable")).json()["theirs"] == draft
    assert save(api, read_once, eye("late-estrus"), based_on=draft["id"]).status_code == 201
    frame = Frame.objects.get()
    assert (frame.head, frame.label, frame.state) == (read_once.label, read_once.label, "labelled")
    assert frame.second_readings.get().head.shapes[0]["label"] == "late-estrus"
    assert take(api) == []
    assert len(api("get", "frames/?only=read-twice").json()["results"]) == 1


def test_her_earlier_eyes_come_latest_first(api, admin):
    sow, now = save_pig(admin, name="A1"), timezone.now()
    frames = [add_frame(admin.farm, pig=sow, taken_at=now - timedelta(hours=hours)) for hours in range(12)]
    for frame in frames:
        label(admin, frame, eye(side="left"))
    strip = api("get", f"frames/{frames[1].pk}/earlier/").json()
    assert [(one["frame"], one["side"]) for one in strip] == [(frame.pk, "left") for frame in frames[2:10]]
    assert api("get", f"frames/{add_frame(admin.farm).pk}/earlier/").json() == []


def let_holds_lapse():
    for model in (Frame, SecondReading):
        model.objects.update(held_until=timezone.now() - timedelta(seconds=1))


@pytest.mark.parametrize("drafts", [0, 1])
def test_a_lapsed_reading_goes_to_another_and_a_late_save_still_spares_the_label(
    api, api_of, read_once, drafts
):
    take(api)
    based_on = save(api, read_once, eye(), finished=False).json()["id"] if drafts else None
    let_holds_lapse()
    other = api_of(add_member(read_once.farm, "labeller"))
    assert take(other) == [read_once.pk]
    assert other("get", f"frames/{read_once.pk}/labels/").json()["results"] == []
    assert save(api, read_once, eye("late-estrus"), based_on=based_on).status_code == 201
    assert save(other, read_once, eye("unreadable")).status_code == 201
    assert Frame.objects.get().head == read_once.label


def test_a_blind_reader_can_neither_restore_nor_be_handed_it_for_review(api, read_once):
    take(api)
    draft = save(api, read_once, eye("unreadable"), finished=False).json()
    request = {"revision": draft["id"], "based_on": str(read_once.head.uuid)}
    assert api("post", f"frames/{read_once.pk}/restore/", request).status_code == 400
    assert take(api, mode="review") == []


def test_its_reviewer_is_not_asked_for_a_second_reading(api, read_once):
    api(
        "post",
        f"frames/{read_once.pk}/reviews/",
        {"revision": str(read_once.head.uuid), "verdict": "accepted"},
    )
    assert take(api) == []


def test_frames_loaded_ahead_stay_held_while_one_takes_long(api, admin):
    shown, _ahead = add_frame(admin.farm), add_frame(admin.farm)
    take(api)
    Frame.objects.update(held_until=timezone.now() + timedelta(seconds=30))
    api("post", f"frames/{shown.pk}/presence/")
    assert Frame.objects.filter(held_until__gt=timezone.now() + timedelta(minutes=9)).count() == 2


def test_an_autosave_does_not_clear_a_flag(api, admin):
    frame = add_frame(admin.farm)
    first = label(admin, frame, eye())
    api("post", f"frames/{frame.pk}/flag/", {"comment": "Whose?"})
    save(api, frame, eye(), based_on=str(first.uuid), finished=False)
    assert Frame.objects.get().flag == "Whose?"


def test_what_remains_is_counted_when_asked_for_or_when_the_queue_runs_dry(api, admin):
    for _ in range(3):
        add_frame(admin.farm)
    requests = ({}, {"recount": False}, {"recount": False, "count": 4})
    answers = [api("post", "queue/", {"task": "eyes", **request}).json() for request in requests]
    assert [answer["remaining"] for answer in answers] == [3, None, 3]
