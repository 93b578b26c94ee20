from datetime import timedelta
from functools import partial

import numpy as np
import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from labeling.errors import ConflictError, RefusedError
from labeling.footage.models import Frame
from labeling.footage.pixels import read_pixels
from labeling.jobs.models import Job
from labeling.jobs.runner import run_job
from labeling.jobs.services import cancel_job, retry_job
from labeling.storage import local_path
from labeling.training.groups import origin_of
from labeling.video import receiving, sampling
from labeling.video.clips import start_preview, start_sampling, take_back_clip
from labeling.video.models import Clip
from labeling.video.receiving import add_piece, start_clip
from labeling.video.retention import drop_old_files, set_retention
from labeling.video.sampling import bring_back
from labeling.video.setup import save_camera_settings
from tests.clips import sampled_clip, upload_clip, video_of
from tests.farm import add_member, add_model, eye, label, work
from tests.racing import race
from tests.videos import scene, scenes

BLACK = [np.zeros_like(scene(0))] * 10


def seconds_of(clip):
    return list(clip.frames.order_by("pk").values_list("clip_seconds", flat=True))


def test_a_video_becomes_frames_of_its_task_camera_and_pen(vet, camera):
    clip = sampled_clip(vet, video_of(scenes(0, 0, 1, 1, 2)), task="tags", camera=camera)
    assert (clip.state, clip.format, clip.width, clip.seconds) == ("done", "H.264 in MP4/MOV", 160, 5)
    assert (seconds_of(clip), clip.looked_at, clip.alike, clip.broke_at) == ([0.4, 2.4, 4.4], 5, 2, None)
    frame = clip.frames.last()
    assert (frame.task, frame.camera, frame.pen, frame.taken_at) == ("tags", camera, camera.pen, None)
    assert np.abs(np.asarray(read_pixels(frame), int) - scene(2)).mean() < 10
    assert origin_of(frame) == f"clip:{clip.pk}"


def test_a_camera_that_is_set_up_needs_no_asking_and_crops_at_any_resolution(vet, camera):
    assert upload_clip(vet, video_of(scenes(0)), camera=camera).state == "ready"
    save_camera_settings(vet, camera, region=[0.5, 0, 0.5, 0.5], channel=2)
    clip = upload_clip(vet, video_of([scene(1, (320, 192))]), "nvr/ch02_20260310080000.mp4")
    frame = clip.frames.get()
    assert (clip.state, frame.camera, frame.width, frame.height) == ("done", camera, 160, 96)
    assert upload_clip(vet, video_of(scenes(2)), "nvr/ch03_20260310080000.mp4").camera is None


def test_a_first_video_waits_though_its_cameras_channel_was_set(vet, camera):
    save_camera_settings(vet, camera, channel=2, clock_ahead=5)
    first = upload_clip(vet, video_of(scenes(0)), "ch02_20260310080000.mp4")
    assert (first.camera, first.state) == (camera, "ready")
    start_sampling(vet, first)
    assert upload_clip(vet, video_of(scenes(1)), "ch02_20260310090000.mp4").state == "done"


def test_videos_that_wait_have_stopped_or_broke_off_need_a_person(vet, stranger):
    sampled_clip(vet, video_of(scenes(0)))
    upload_clip(stranger, video_of(scenes(0)))
    waiting, stopped = (upload_clip(vet, video_of(scenes(seed))) for seed in (1, 2))
    cancel_job(vet, start_sampling(vet, stopped).job)
    _arriving, broken = (start_clip(vet, task="eyes", path=name, size=9)[0] for name in "ab")
    Clip.objects.filter(pk=broken.pk).update(file_expires_at=broken.file_expires_at - timedelta(hours=1))
    assert set(receiving.clips_needing_a_person(vet.farm)) == {waiting, stopped, broken}


def test_its_frames_are_handed_to_the_model_in_service(vet):
    model = add_model(vet.farm)
    model.in_service = True
    model.save()
    run_job(start_sampling(vet, upload_clip(vet, video_of(scenes(0)))).job_id)
    assert Job.objects.filter(kind="prelabel", task="eyes", state="queued").count() == 1


def test_an_upload_goes_on_after_a_break_and_takes_no_piece_twice(vet, monkeypatch):
    content = video_of(scenes(0, 1))
    monkeypatch.setattr(receiving, "PIECE_BYTES", half := len(content) // 2 + 1)
    start = partial(start_clip, vet, task="eyes", path="hiv00000.mp4", size=len(content))
    clip, _is_new = start(fingerprint="a")
    first = partial(add_piece, vet, clip, offset=0, content=content[:half])
    assert [answer.received for answer in race(first, first)] == [half, half]
    other, is_new = start(fingerprint="b")
    assert is_new
    with pytest.raises(ConflictError, match="0 bytes have arrived"):
        add_piece(vet, other, offset=half, content=content[half:])
    again, is_new = start(fingerprint="a")
    assert (again, again.received, is_new) == (clip, half, False)
    with pytest.raises(RefusedError, match="bytes long"):
        add_piece(vet, again, offset=half, content=content[half:-1])
    last = partial(add_piece, vet, again, offset=half, content=content[half:])
    race(last, last)
    assert Job.objects.count() == 1
    work()
    assert local_path(clip.file_key).read_bytes() == content
    assert not local_path(clip.piece_key()).exists()
    assert start(fingerprint="a")[0].state == "ready"


@pytest.mark.parametrize(("size", "cause"), [(0, "is empty"), (10**11 + 1, "limit of 100 GB")])
def test_a_size_out_of_bounds_is_refused_at_once(vet, size, cause):
    with pytest.raises(RefusedError, match=cause):
        start_clip(vet, task="eyes", path="a.mp4", size=size)


def test_the_same_video_is_known_under_another_name_but_not_for_another_task_or_farm(vet, stranger):
    content = video_of(scenes(0))
    first, second = sampled_clip(vet, content), sampled_clip(vet, content, "copy.mp4")
    assert (second.state, second.same_as, second.frames.count()) == ("duplicate", first, 0)
    assert not local_path(second.key()).exists()
    assert sampled_clip(vet, content, task="tags").frames.count() == 1
    assert sampled_clip(stranger, content).frames.count() == 1


def test_what_is_no_video_says_why_and_is_not_kept(vet):
    clip = upload_clip(vet, b"pig,stage\n" * 20)
    assert (clip.state, clip.has_file) == ("unreadable", False)
    assert "clip.mp4 is damaged, or is not a video" in clip.problem


def test_a_cut_off_file_gives_its_frames_and_says_where_it_broke(vet):
    content = video_of(scenes(*range(10)))
    clip = sampled_clip(vet, content[: int(len(content) * 0.65)])
    assert (clip.state, clip.seconds) == ("done", 10)
    assert 5 <= clip.frames.count() <= clip.broke_at + 1 < 8


def test_a_frame_that_was_set_aside_is_brought_back_once(vet):
    clip = sampled_clip(vet, video_of(scenes(0) + BLACK * 3), "ch01_20260310080000.mp4")
    aside = clip.set_aside.get()
    assert (aside.reason, aside.seconds, clip.flawed, seconds_of(clip)) == ("black", 1.4, 3, [0.4])
    first, second = race(partial(bring_back, vet, aside), partial(bring_back, vet, aside))
    assert first == second
    assert (seconds_of(clip), first.taken_at) == ([0.4, 1.4], clip.started_at + timedelta(seconds=1.4))


def test_sampling_that_was_cancelled_goes_on_to_the_same_frames(vet, monkeypatch):
    clip = start_sampling(vet, upload_clip(vet, video_of(scenes(0, 1, 1, 2) + BLACK + scenes(2, 3, 4))))
    monkeypatch.setattr(sampling, "BATCH_FRAMES", 2)
    store = sampling.store_pixels

    def cancel_part_way(farm, content, name):
        if "003.400" in name and Job.objects.get(pk=clip.job_id).attempts and not cancelled:
            cancelled.append(cancel_job(vet, clip.job))
        return store(farm, content, name)

    cancelled = []
    monkeypatch.setattr(sampling, "store_pixels", cancel_part_way)
    work()
    assert seconds_of(clip) == [0.4, 1.4]
    retry_job(vet, clip.job)
    work()
    clip.refresh_from_db()
    assert seconds_of(clip) == [0.4, 1.4, 3.4, 6.4, 7.4]
    counts = clip.looked_at, clip.alike, clip.flawed, clip.duplicates, clip.set_aside.count()
    assert counts == (8, 2, 1, 0, 1)


def test_two_presses_start_one_job(vet):
    press = partial(start_sampling, vet, upload_clip(vet, video_of(scenes(0))))
    assert sorted(type(answer).__name__ for answer in race(press, press)) == ["Clip", "ConflictError"]


def test_a_preview_can_begin_part_way_and_replaces_the_last(vet):
    clip = upload_clip(vet, video_of(scenes(0, 1, 2, 2), sc_threshold="0"))
    assert [0.78 in sample["kept_by"] for sample in clip.preview["samples"]] == [True, True, True, False]
    start_preview(vet, clip, start=2)
    work()
    clip.refresh_from_db()
    assert [sample["seconds"] for sample in clip.preview["samples"]] == [2.4, 3.4]
    assert len(list(local_path(clip.key("previews")).rglob("*.jpg"))) == 2


def test_taking_back_keeps_what_was_worked_on_and_allows_another_threshold(vet):
    labeller = add_member(vet.farm, "labeller")
    clip = sampled_clip(labeller, video_of(scenes(0, 1, 2) + BLACK))
    label(vet, clip.frames.get(clip_seconds=1.4), eye())
    with pytest.raises(PermissionDenied):
        take_back_clip(add_member(vet.farm, "labeller"), clip)
    assert (take_back_clip(labeller, clip), seconds_of(clip), clip.set_aside.count()) == (2, [1.4], 0)
    start_sampling(labeller, clip, threshold=1)
    work()
    clip.refresh_from_db()
    assert (sorted(seconds_of(clip)), clip.duplicates) == ([0.4, 1.4, 2.4], 1)
    assert local_path(clip.set_aside.get().key).exists()
    take_back_clip(labeller, clip, discard=True)
    assert not local_path(clip.key()).exists()
    assert read_pixels(clip.frames.get()).size == (160, 96)


def test_a_job_that_was_taken_back_adds_nothing_when_tried_again(vet):
    clip = start_sampling(vet, upload_clip(vet, video_of(scenes(0))))
    take_back_clip(vet, clip)
    retry_job(vet, clip.job)
    work()
    assert not Frame.objects.exists()


def test_only_files_that_are_done_with_are_dropped(admin, stranger):
    done, waiting = sampled_clip(admin, video_of(scenes(0) + BLACK)), upload_clip(admin, video_of(scenes(1)))
    theirs = sampled_clip(stranger, video_of(scenes(0)))
    partial_clip, _is_new = start_clip(admin, task="eyes", path="a.mp4", size=9)
    drop_old_files()
    assert local_path(done.file_key).exists()
    set_retention(admin, days=0)
    Clip.objects.filter(pk=partial_clip.pk).update(file_expires_at=timezone.now())
    drop_old_files()
    assert [local_path(clip.file_key).exists() for clip in (done, waiting, theirs)] == [False, True, True]
    assert Clip.objects.get(pk=partial_clip.pk).state == "discarded"
    assert bring_back(admin, done.set_aside.get()).clip == done
    with pytest.raises(RefusedError, match="no longer kept"):
        start_preview(admin, done)
