import io
import zipfile
from datetime import datetime, timedelta

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import ExifTags, Image

from labeling.errors import RefusedError
from labeling.exchange.services import start_export
from labeling.footage.frames import correct_frame
from labeling.footage.pixels import crop_jpeg, read_pixels, shown_key, version_of
from labeling.herd.pigs import save_pig
from labeling.herd.places import save_camera
from labeling.history.models import HistoryEntry
from labeling.hormones.services import Reading, record_draw
from labeling.review.services import review_label
from labeling.staging.models import FrameStage
from labeling.storage import local_path
from labeling.video import alignment
from labeling.video.clips import correct_clip
from labeling.video.setup import save_camera_settings
from tests.clips import sampled_clip, video_of
from tests.farm import eye, label, upload_files, work
from tests.pictures import new_jpeg
from tests.videos import scenes, write_dav

NAMED = "ch01_20260310080000.mp4"
at = datetime.fromisoformat


def times_of(clip):
    frames = clip.frames.order_by("clip_seconds")
    return [(frame.taken_at and f"{frame.taken_at:%d %H:%M:%S}", frame.time_origin) for frame in frames]


def photo_of(member, camera, clock="2026:03:10 08:00:00", offset=None, size=(64, 48)):
    exif = Image.Exif()
    tags = {ExifTags.Base.DateTimeOriginal: clock, ExifTags.Base.OffsetTimeOriginal: offset}
    exif.get_ifd(ExifTags.IFD.Exif).update({tag: value for tag, value in tags.items() if value})
    return upload_files(member, "eyes", {"a.jpg": new_jpeg(size, exif=exif)}, camera=camera).frames.get()


def fresh(row):
    row.refresh_from_db()
    return row


@pytest.mark.parametrize(
    ("path", "tagged", "given", "expected"),
    [
        (NAMED, True, True, ("10 07:00:00", "file-name")),
        ("clip.mp4", True, True, ("11 09:00:00", "container")),
        ("clip.mp4", False, True, ("12 10:00:00", "clip")),
        ("clip.mp4", False, False, (None, "")),
        ("ch01_20251026023000.mp4", False, False, (None, "")),
        ("ch01_20251026023000.mp4", False, True, ("12 10:00:00", "clip")),
    ],
)
def test_the_time_comes_from_the_name_the_container_or_a_person(vet, path, tagged, given, expected):
    content = video_of(scenes(0), tags={"creation_time": "2026-03-11T09:00:00Z"} if tagged else {})
    clip = sampled_clip(vet, content, path, started_at=at("2026-03-12T10:00Z") if given else None)
    assert times_of(clip) == [expected]


def test_a_davs_own_clock_is_read_in_its_cameras_zone(vet, camera, tmp_path):
    save_camera_settings(vet, camera, time_zone="Asia/Shanghai", clock_ahead=60)
    content = write_dav(tmp_path / "a", scenes(0), start=at("2026-03-10T07:59:58")).read_bytes()
    assert times_of(sampled_clip(vet, content, NAMED, camera=camera)) == [("09 23:58:58", "container")]


def test_correcting_a_clips_time_moves_and_restages_its_frames(vet, reviewer):
    sow = save_pig(vet, name="A1")
    readings = [Reading("E2", "5", "pg/mL"), Reading("P4", "25", "ng/mL")]
    record_draw(vet, sow, drawn=at("2026-05-20T08:00Z"), readings=readings)
    clip = sampled_clip(vet, video_of(scenes(0, 1, 2)), NAMED, pig=sow)
    accepted, _other, by_hand = clip.frames.order_by("clip_seconds")
    review_label(reviewer, accepted, revision=label(vet, accepted, eye()).uuid, verdict="accepted")
    correct_frame(vet, by_hand, taken_at=at("2026-01-01T00:00Z"))
    assert FrameStage.objects.get(frame=accepted).stage == "unknown"

    correct_clip(vet, clip, started_at=at("2026-05-20T08:00Z"))
    assert times_of(clip) == [("20 08:00:00", "clip"), ("20 08:00:01", "clip"), ("01 00:00:00", "user")]
    assert FrameStage.objects.get(frame=accepted).stage == "not-estrus"
    assert (fresh(accepted).state, accepted.review) == ("labelled", None)
    entry = HistoryEntry.objects.get(action="frame.corrected", subject_id=accepted.pk)
    assert (entry.actor, entry.details["time_origin"]) == (vet.user, ["file-name", "clip"])

    correct_clip(vet, clip, started_at=None)
    assert times_of(clip)[:2] == [(None, "")] * 2
    assert not FrameStage.objects.filter(frame=accepted).exists()


@pytest.mark.parametrize("reading", ["2025-10-26T02:30", "0026-03-10T08:00", "9999-12-31T23:59"])
def test_a_reading_that_names_no_one_past_instant_is_refused(vet, reading):
    with pytest.raises(RefusedError):
        correct_clip(vet, sampled_clip(vet, video_of(scenes(0))), clock_reading=at(reading))


@pytest.mark.parametrize("batch_size", [500, 1])
def test_a_cameras_zone_and_offset_move_what_its_clock_timed(vet, camera, monkeypatch, batch_size):
    monkeypatch.setattr(alignment, "BATCH_SIZE", batch_size)
    named = sampled_clip(vet, video_of(scenes(0)), NAMED, camera=camera)
    given = sampled_clip(vet, video_of(scenes(1)), camera=camera, started_at=at("2026-03-10T07:00Z"))
    photos = [photo_of(vet, camera), photo_of(vet, camera, offset="+01:00"), photo_of(vet, None)]
    save_camera_settings(vet, camera, time_zone="Europe/Lisbon", clock_ahead=120)
    work()
    assert times_of(named) + times_of(given) == [("10 07:58:00", "file-name"), ("10 07:00:00", "clip")]
    assert [f"{fresh(photo).taken_at:%H:%M}" for photo in photos] == ["07:58", "06:58", "07:00"]

    save_camera_settings(vet, camera, clock_ahead=0, move_earlier=False)
    save_camera_settings(vet, camera, clock_mask=[0, 0, 0.1, 0.1])
    work()
    assert times_of(named) == [("10 07:58:00", "file-name")]
    assert [f"{photo.taken_at:%H:%M}" for photo in (fresh(photos[0]), photo_of(vet, camera))] == [
        "07:58",
        "08:00",
    ]


def test_a_clips_frames_follow_it_to_another_camera_and_sow(vet, camera):
    other, sow = save_camera(vet, name="Other"), save_pig(vet, name="A1")
    save_camera_settings(vet, camera, clock_ahead=60, clock_mask=[0, 0, 0.5, 0.5])
    clip = sampled_clip(vet, video_of(scenes(0, 1)), NAMED)
    follows, by_hand = clip.frames.order_by("clip_seconds")
    correct_frame(vet, by_hand, camera=other)
    correct_clip(vet, clip, camera=camera, pig=sow)
    assert (fresh(follows).camera, follows.pen, follows.pig) == (camera, camera.pen, sow)
    assert (times_of(clip)[0], follows.clock_mask) == (("10 06:59:00", "file-name"), [0, 0, 80, 48])
    assert (fresh(by_hand).camera, by_hand.clock_mask) == (other, None)


def test_a_time_that_was_taken_off_a_frame_does_not_return_with_a_mask_or_a_sow(vet, camera):
    clip = sampled_clip(vet, video_of(scenes(0)), NAMED, camera=camera)
    correct_frame(vet, clip.frames.get(), taken_at=None)
    save_camera_settings(vet, camera, clock_mask=[0, 0, 0.1, 0.1])
    correct_clip(vet, clip, pig=save_pig(vet, name="A1"))
    assert times_of(clip) == [(None, "")]


def test_moving_more_frames_takes_no_more_queries(vet):
    sow, counts = save_pig(vet, name="A1"), []
    for seeds in [range(2), range(2, 12)]:
        clip = sampled_clip(vet, video_of(scenes(*seeds, rate=2), rate=2), NAMED, pig=sow)
        for frame in clip.frames.all():
            label(vet, frame, eye())
        with CaptureQueriesContext(connection) as queries:
            correct_clip(vet, clip, started_at=clip.started_at - timedelta(days=1))
        counts.append(len(queries))
    assert counts[0] == counts[1] < 30


def test_the_clock_is_blacked_out_wherever_pixels_are_read_and_can_be_shown_again(vet, camera):
    save_camera_settings(vet, camera, region=[0.5, 0, 0.5, 1])
    frame = sampled_clip(vet, video_of(scenes(0)), camera=camera).frames.get()
    label(vet, frame, eye())

    def brightness_of_the_corner():
        export = start_export(vet, task="eyes", with_images=True)
        work()
        with zipfile.ZipFile(local_path(fresh(export).key)) as archive:
            [exported] = (archive.read(name) for name in archive.namelist() if name.endswith(".jpg"))
        files = [local_path(shown_key(fresh(frame), thumbnail=small)) for small in (False, True)]
        files += [io.BytesIO(exported), io.BytesIO(crop_jpeg(frame, (10, 10, 10, 10)))]
        pictures = [read_pixels(frame), *map(Image.open, files)]
        return [np.asarray(picture)[:24, :32].mean() for picture in pictures]

    plain = version_of(frame)
    assert min(brightness_of_the_corner()) > 30
    save_camera_settings(vet, camera, clock_mask=[0.25, 0, 0.5, 1 / 3])
    assert max(brightness_of_the_corner()) < 3
    assert (frame.clock_mask, version_of(frame) == plain) == ([0, 0, 40, 32], False)
    assert np.asarray(read_pixels(frame))[32:].min() > 0
    save_camera_settings(vet, camera, clock_mask=None)
    assert min(brightness_of_the_corner()) > 30


def test_a_photo_is_masked_only_if_it_has_the_shape_that_the_mask_was_drawn_on(vet, camera):
    drawn_on = photo_of(vet, camera)
    save_camera_settings(vet, camera, clock_mask=[0.5, 0, 0.5, 0.25])
    photos = [fresh(drawn_on), photo_of(vet, camera, size=(128, 96)), photo_of(vet, camera, size=(48, 48))]
    assert [photo.clock_mask for photo in photos] == [[32, 0, 32, 12], [64, 0, 64, 24], None]
