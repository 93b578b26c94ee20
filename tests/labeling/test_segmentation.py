"""Which frames are embedded, when, and for how long. The network itself is tested elsewhere."""

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage

from inference.segmentation.embedding import blank_embedding
from inference.segmentation.encoder import Encoder
from labeling.accounts.models import Farm
from labeling.annotations.queue import take_frames_to_label
from labeling.jobs.kinds import HANDLING, Kind
from labeling.jobs.models import Job
from labeling.jobs.runner import run_job
from labeling.jobs.services import cancel_job
from labeling.sample.services import remove_sample_herd
from labeling.segmentation import cache
from labeling.segmentation.services import ask_for_frame, prepare_frames
from labeling.segmentation.wishes import MAX_FRAMES
from labeling.storage import farm_key, local_path
from tests.farm import add_frame, add_member, label, pig_mask, work
from tests.racing import race


@pytest.fixture
def embedded(monkeypatch):
    """The frames in the order that they were stored, without the seconds that the encoder takes on each."""
    order, store = [], cache.store_embedding

    def store_embedding(frame, embedding):
        order.append(frame)
        store(frame, embedding)

    monkeypatch.setattr(Encoder, "embed", lambda self, image: blank_embedding())
    monkeypatch.setattr(cache, "store_embedding", store_embedding)
    return order


def add_frames(farm, count):
    return [add_frame(farm, "tags") for _ in range(count)]


def ids(frames):
    return [frame.pk for frame in frames]


def meanwhile(monkeypatch, event):
    """Let something happen while the next frame is being encoded."""
    events, embed = [event], Encoder.embed

    def interrupted(self, image):
        while events:
            events.pop()()
        return embed(self, image)

    monkeypatch.setattr(Encoder, "embed", interrupted)


def test_nothing_is_prepared_until_someone_on_the_farm_has_asked(vet, stranger, embedded):
    ask_for_frame(stranger, add_frame(stranger.farm, "tags"))
    prepare_frames(vet.farm, ids(add_frames(vet.farm, 2)))
    assert not vet.farm.job_set.exists()


def test_embedding_shares_its_queue_with_no_other_work():
    assert [kind for kind in HANDLING if HANDLING[kind].queue == HANDLING[Kind.EMBED].queue] == [Kind.EMBED]


def test_only_someone_who_labels_may_ask_and_only_on_their_own_farm(vet, reviewer, stranger):
    frame = add_frame(vet.farm, "tags")
    for member in (reviewer, stranger):
        with pytest.raises(PermissionDenied):
            ask_for_frame(member, frame)


def test_each_frame_is_embedded_once_by_one_job_however_often_it_is_asked_for(vet, stranger, embedded):
    frames, theirs = add_frames(vet.farm, 3), add_frame(stranger.farm, "tags")
    answers = race(*[lambda: ask_for_frame(vet, frames[0])] * 4)
    assert [answer.state for answer in answers] == ["preparing"] * 4
    for _ in range(3):
        prepare_frames(vet.farm, ids([*frames, theirs]))
        work()
    assert embedded == frames
    assert [ask_for_frame(vet, frame).state for frame in frames] == ["ready"] * 3
    assert list(Job.objects.values_list("state", flat=True)) == ["done"]


def test_frames_handed_out_before_the_first_click_are_prepared_too(vet, embedded):
    frames = add_frames(vet.farm, 4)
    take_frames_to_label(vet, "tags", count=3)
    ask_for_frame(vet, frames[1])
    work()
    assert embedded == [frames[1], frames[0], frames[2]]


def test_a_frame_that_someone_awaits_goes_first_on_any_farm(vet, stranger, embedded, monkeypatch):
    first, *ahead, opened = add_frames(vet.farm, 4)
    theirs = add_frame(stranger.farm, "tags")
    ask_for_frame(vet, first)
    prepare_frames(vet.farm, ids([*ahead, opened]))
    meanwhile(monkeypatch, lambda: (ask_for_frame(stranger, theirs), ask_for_frame(vet, opened)))
    while job := Job.objects.filter(state="queued").order_by("announced_at").first():  # as a broker does
        run_job(job.pk)
    assert embedded[0] == first
    assert set(embedded[1:3]) == {theirs, opened}
    assert embedded[3:] == ahead


def test_giving_way_to_a_job_that_never_arrives_stalls_nothing(vet, stranger, embedded):
    frames = add_frames(vet.farm, 3)
    ask_for_frame(vet, frames[0])
    prepare_frames(vet.farm, ids(frames))
    ask_for_frame(stranger, add_frame(stranger.farm, "tags"))
    for _ in frames:
        run_job(vet.farm.job_set.get().pk)
    assert embedded == frames


def test_frames_that_were_finished_or_removed_meanwhile_are_passed_over(vet, embedded):
    removed, finished, waiting = add_frames(vet.farm, 3)
    ask_for_frame(vet, removed)
    prepare_frames(vet.farm, ids([finished, waiting]))
    label(vet, finished, pig_mask())
    removed.delete()
    work()
    assert embedded == [waiting]


def test_wishes_do_not_pile_up_without_a_worker(vet):
    frames = add_frames(vet.farm, MAX_FRAMES + 3)
    for frame in frames:
        assert "none is running" in ask_for_frame(vet, frame).detail
        prepare_frames(vet.farm, [frame.pk])
    wishes = Job.objects.get().params
    assert (wishes["awaited"], wishes["ahead"]) == (ids(frames)[:2:-1], ids(frames)[3:])


def test_the_least_recently_used_embedding_of_any_farm_makes_room(vet, stranger, embedded, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2 * len(blank_embedding().to_bytes()))
    (used, new), idle = add_frames(vet.farm, 2), add_frame(stranger.farm, "tags")
    for member, frame in [(vet, used), (stranger, idle), (vet, used), (vet, new)]:
        ask_for_frame(member, frame)
        work()
    kept = [default_storage.exists(cache.embedding_key(frame)) for frame in (used, idle, new)]
    assert kept == [True, False, True]
    assert ask_for_frame(stranger, idle).state == "preparing"


def test_a_farm_removed_in_mid_frame_leaves_no_embedding(farm, embedded, monkeypatch):
    admin = add_member(Farm.objects.create(name="Sample", simulated=True), "admin")
    folder, (first, second) = local_path(farm_key(admin.farm_id)), add_frames(admin.farm, 2)
    ask_for_frame(admin, first)
    work()
    ask_for_frame(admin, second)
    meanwhile(monkeypatch, lambda: remove_sample_herd(admin))
    work()
    assert len(embedded) == 2
    assert not folder.exists()


def test_a_missing_picture_is_reported_and_holds_up_no_other_frame(vet, embedded):
    lost, whole = add_frames(vet.farm, 2)
    default_storage.delete(lost.image_key)
    ask_for_frame(vet, whole)
    ask_for_frame(vet, lost)
    work()
    assert ask_for_frame(vet, lost) == ("unavailable", "This frame's picture is damaged or missing.")
    assert ask_for_frame(vet, whole).state == "ready"


def test_damaged_files_are_made_again(vet, embedded):
    frame = add_frame(vet.farm, "tags")
    ask_for_frame(vet, frame)
    work()
    for key in (cache.embedding_key(frame), cache.DECODER_KEY):
        cache._decoder.cache_clear()
        local_path(key).write_bytes(b"cut off")
        assert ask_for_frame(vet, frame).state == "preparing"
        work()
        assert ask_for_frame(vet, frame).state == "ready"


def test_a_cancelled_job_rests_until_someone_asks_again(vet, embedded):
    first, second = add_frames(vet.farm, 2)
    ask_for_frame(vet, first)
    cancel_job(vet, Job.objects.get())
    prepare_frames(vet.farm, [second.pk])
    work()
    assert not embedded
    ask_for_frame(vet, first)
    work()
    assert embedded == [first]
