"""Nothing shows the first label to someone who is giving a second opinion."""

from datetime import timedelta

import pytest
from django.utils import timezone

from labeling.annotations.flags import clear_flag, flag_frame
from labeling.annotations.models import SecondReading
from labeling.annotations.queue import take_frames_to_label
from labeling.annotations.second_readings import ask_for_second_reading
from labeling.footage.models import Frame
from labeling.herd.pigs import save_pig
from tests.farm import add_frame, add_member, add_model, add_prelabel, eye, label, work
from tests.webapp.test_queues import let_holds_lapse, save, take


@pytest.fixture(params=["under way", "lapsed"])
def frame(request, admin, vet):
    """The vet has labelled it, and the admin has been handed it to read again."""
    frame = add_frame(vet.farm, pig=save_pig(vet, name="A1"), taken_at=timezone.now() - timedelta(hours=2))
    add_prelabel(frame, add_model(vet.farm), eye("late-estrus"))
    flag_frame(vet, frame, comment="Looks swollen to me")
    label(vet, frame, eye("late-estrus"))
    clear_flag(vet, frame)
    ask_for_second_reading(vet, frame)
    assert take_frames_to_label(admin, "eyes", count=1) == [frame.pk]
    if request.param == "lapsed":
        let_holds_lapse()
    return frame


def test_the_frame_and_its_history_hold_no_opinion(api, admin, client_of, frame):
    for path in (f"frames/{frame.pk}/", f"frames/{frame.pk}/labels/"):
        assert "late-estrus" not in api("get", path).text
    history = client_of(admin).get(f"/farms/{admin.farm_id}/frames/{frame.pk}/history/").text
    assert "late-estrus" not in history
    assert "swollen" not in history


def test_her_earlier_eyes_leave_it_out_until_the_reading_is_finished(api, api_of, vet, frame):
    path = f"frames/{add_frame(vet.farm, pig=frame.pig, taken_at=timezone.now()).pk}/earlier/"
    assert [len(reader("get", path).json()) for reader in (api, api_of(vet))] == [0, 1]
    save(api, frame, eye())
    assert [one["label"] for one in api("get", path).json()] == ["late-estrus"]


def test_her_timeline_leaves_out_its_label_and_its_predictions(api, api_of, vet, frame):
    timelines = [reader("get", f"pigs/{frame.pig_id}/timeline/").json() for reader in (api, api_of(vet))]
    assert [(len(one["labels"]), len(one["predictions"])) for one in timelines] == [(0, 0), (1, 1)]


def test_no_filter_or_queue_gives_its_class_away(api, api_of, admin, vet, client_of, frame):
    found = [reader("get", "frames/?label=late-estrus").json()["results"] for reader in (api, api_of(vet))]
    assert [len(frames) for frames in found] == [0, 1]
    assert not client_of(admin).get(f"/farms/{admin.farm_id}/frames/?label=late-estrus").context["page"]
    assert take(api, filters={"label": "late-estrus"}) == take(api, mode="review") == []


def test_no_export_is_handed_over_until_the_reading_is_finished(api, admin, client_of, frame):
    path = f"exports/{api('post', 'exports/', {'task': 'eyes'}).json()['id']}/download/"
    work()
    assert api("get", path).status_code == 400
    page = client_of(admin).get(f"/farms/{admin.farm_id}/{path}", follow=True)
    assert "Finish your second reading" in page.text
    save(api, frame, eye())
    assert client_of(admin).get(f"/farms/{admin.farm_id}/{path}", follow=True).getvalue().startswith(b"PK")


def test_a_late_save_does_not_uncover_the_label_to_whoever_took_over(api, api_of, frame):
    let_holds_lapse()
    other = api_of(add_member(frame.farm, "labeller"))
    assert take(other) == [frame.pk]
    save(api, frame, eye())
    assert other("get", f"frames/{frame.pk}/").json()["revision"] is None
    save(other, frame, eye())
    assert SecondReading.objects.filter(finished=True).count() == 2
    assert not Frame.objects.get().wants_second_reading
