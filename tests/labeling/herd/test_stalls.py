from datetime import date

import pytest

from labeling.annotations.index import index_frames
from labeling.annotations.models import PredictedObject
from labeling.errors import RefusedError
from labeling.footage.frames import correct_frame
from labeling.herd import renaming
from labeling.herd.events import withdraw_events
from labeling.herd.moves import delete_placement
from labeling.herd.pigs import save_pig
from labeling.herd.places import correct_view, delete_view, save_camera, save_pen, set_view
from labeling.herd.stalls import Shown, sows_shown
from labeling.history.models import HistoryEntry
from labeling.review.services import review_label
from labeling.staging.models import FrameStage
from labeling.training.groups import groups_by_frame
from tests.farm import add_model, add_prelabel, eye, label, work
from tests.labeling.herd.barn import HALVES, LEFT, RIGHT, enter, eyes_in, march, move, shoot, sows_of


@pytest.fixture
def sows(vet, pen):
    return [save_pig(vet, name=f"S{stall}", pen=pen, stall=stall) for stall in "12"]


def test_frames_follow_whoever_stood_in_the_cameras_stall(vet, pen, camera, sows):
    early, late, undated = shoot(camera, march(5)), shoot(camera, march(15)), shoot(camera, None)
    label(vet, late, eye())
    set_view(vet, camera, pen=pen, stall="1")
    assert sows_of(early, late, undated) == [sows[0], sows[0], None]

    move(vet, sows[1], pen, "1", march(10))
    assert sows_of(early, late) == [sows[0], None]
    move(vet, sows[0], None, "", march(10))
    assert (sows_of(late), eyes_in(late)) == ([sows[1]], [sows[1]])
    assert FrameStage.objects.get(frame=late).pig == sows[1]

    enter(vet, sows[1], "removal", march(12))
    assert (sows_of(late), late.pig_from_stall) == ([None], False)
    withdraw_events(vet, sows[1].events.all())
    assert sows_of(late) == [sows[1]]
    delete_placement(vet, sows[1].placement)
    assert sows_of(late) == [None]


def test_nobody_is_named_on_the_day_of_a_move_without_a_time(vet, pen, camera, sows):
    set_view(vet, camera, pen=pen, stall="1")
    frames = [shoot(camera, at) for at in (march(9, 22), march(9, 23), march(10, 22), march(10, 23))]
    move(vet, sows[0], pen, "3", date(2026, 3, 10))
    move(vet, sows[1], pen, "1", date(2026, 3, 10))
    assert sows_of(*frames) == [sows[0], None, None, sows[1]]


def test_a_new_pig_does_not_take_over_the_past_of_a_stall_that_another_left(vet, pen, camera, sows):
    set_view(vet, camera, pen=pen, stall="1")
    frame = shoot(camera, march(5))
    enter(vet, sows[0], "removal", march(12))
    save_pig(vet, name="New", pen=pen, stall="1")
    assert sows_of(frame) == [sows[0]]


def test_a_persons_word_stands(vet, pen, camera, sows):
    set_view(vet, camera, pen=pen, stall="1")
    named, confirmed, doubted = (shoot(camera, march(5)) for _ in range(3))
    for frame, pig in ((named, sows[1]), (confirmed, sows[0]), (doubted, None)):
        correct_frame(vet, frame, pig=pig)
    third = save_pig(vet, name="S3", pen=pen, stall="3")
    set_view(vet, camera, pen=pen, stall="3")
    assert sows_of(named, confirmed, doubted) == [sows[1], sows[0], None]
    assert correct_frame(vet, named, pig=None).pig == third


def test_a_corrected_time_or_camera_names_her_again(vet, pen, camera, sows):
    set_view(vet, camera, pen=pen, stall="1")
    moved = set_view(vet, camera, pen=pen, stall="2", since=march(10))
    frame = shoot(camera, march(5))
    assert correct_frame(vet, frame, taken_at=march(11)).pig == sows[1]
    correct_view(vet, moved, pen=pen, stall="2", since=march(12))
    assert sows_of(frame) == [sows[0]]
    correct_frame(vet, frame, taken_at=march(13))
    delete_view(vet, moved)
    assert sows_of(frame) == [sows[0]]
    assert correct_frame(vet, frame, camera=None).pig is None


def test_a_camera_on_a_whole_pen_names_its_only_pig(vet, pen, camera, sows):
    set_view(vet, camera, pen=pen)
    frame, tags = shoot(camera, march(5)), shoot(camera, march(5), task="tags")
    assert sows_of(frame) == [None]
    move(vet, sows[1], None, "", march(1))
    assert sows_of(frame, tags) == [sows[0], None]
    camera.refresh_from_db()
    save_camera(vet, camera, name=camera.name, pen=save_pen(vet, name="Other"))
    assert camera.views.get().until is not None


def test_regions_name_each_eye_and_prelabel(vet, pen, camera, sows):
    frame = shoot(camera, march(5))
    add_prelabel(frame, add_model(vet.farm), eye(box=RIGHT))
    label(vet, frame, eye(box=LEFT), eye(box=[20, 30, 5, 5], pig=sows[1].pk), eye(box=RIGHT))
    set_view(vet, camera, pen=pen, regions=HALVES, frame=frame)
    assert (sows_of(frame), eyes_in(frame)) == ([None], [sows[0], sows[1], sows[1]])
    assert PredictedObject.objects.get().pig == sows[1]
    assert sows_shown(frame) == [
        Shown(sows[0].pk, "1", (0, 0, 32, 48)),
        Shown(sows[1].pk, "2", (32, 0, 32, 48)),
    ]
    assert groups_by_frame([frame], vet.farm.zone)[frame.pk] == {f"pig:{sow.pk}" for sow in sows}

    overlapping = [{"stall": "1", "box": [0, 0, 64, 48]}, HALVES[1]]
    set_view(vet, camera, pen=pen, regions=overlapping, frame=frame)
    assert eyes_in(frame) == [sows[0], sows[1], None]


def test_regions_follow_a_known_crop_and_no_other(vet, pen, camera, sows):
    set_view(vet, camera, pen=pen, regions=HALVES, frame=shoot(camera, march(5)))
    doubled = shoot(camera, march(5), width=128, height=96)
    right_third = shoot(camera, march(5), width=24, region=[0.625, 0, 0.375, 1])
    assert [one.box for one in sows_shown(doubled)] == [(0, 0, 64, 96), (64, 0, 64, 96)]
    assert sows_shown(right_third) == [Shown(sows[1].pk, "2", (0, 0, 24, 48))]
    assert sows_shown(shoot(camera, march(5), width=24)) == []


@pytest.mark.parametrize(
    "region", [{"stall": " ", "box": LEFT}, {"stall": "1", "box": [70, 0, 5, 5]}, {"stall": "1", "box": [1]}]
)
def test_a_region_needs_a_stall_and_a_place_in_the_picture(vet, pen, camera, region):
    with pytest.raises(RefusedError, match="region"):
        set_view(vet, camera, pen=pen, regions=[region], frame=shoot(camera, march(5)))


def test_an_accepted_label_goes_back_to_review_when_it_turns_out_to_be_another_sows(
    vet, reviewer, pen, camera, sows
):
    frame = shoot(camera, march(5))
    review_label(reviewer, frame, revision=label(vet, frame, eye()).uuid, verdict="accepted")
    states = []
    for stall in "12":
        set_view(vet, camera, pen=pen, stall=stall)
        frame.refresh_from_db()
        states.append(frame.state)
    assert states == ["accepted", "labelled"]


def test_so_does_one_whose_regions_were_another_cameras(vet, reviewer, pen, camera, sows):
    frame = shoot(camera, march(5))
    set_view(vet, camera, pen=pen, regions=HALVES, frame=frame)
    review_label(reviewer, frame, revision=label(vet, frame, eye()).uuid, verdict="accepted")
    assert correct_frame(vet, frame, camera=save_camera(vet, name="Row 2")).state == "labelled"
    frame.refresh_from_db()
    assert (frame.state, frame.review, eyes_in(frame)) == ("labelled", None, [None])
    assert HistoryEntry.objects.filter(action="label.reopened", subject_id=frame.pk).exists()


def test_many_frames_are_named_by_a_job(vet, pen, camera, sows, monkeypatch):
    frames = [shoot(camera, march(day)) for day in (1, 2, 3)]
    monkeypatch.setattr(renaming, "BATCH_SIZE", 2)
    set_view(vet, camera, pen=pen, stall="1")
    assert sows_of(*frames) == [None] * 3
    work()
    assert sows_of(*frames) == [sows[0]] * 3


def test_naming_costs_the_same_for_any_number_of_frames(vet, pen, camera, sows, django_assert_num_queries):
    set_view(vet, camera, pen=pen, stall="1")
    frames = [shoot(camera, march(day)) for day in range(1, 9)]
    for some in (frames[:1], frames):
        with django_assert_num_queries(8):
            index_frames(some)
