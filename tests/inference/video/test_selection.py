from datetime import datetime
from zoneinfo import ZoneInfo

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.metrics import structural_similarity

from inference.errors import InputError
from inference.video.clocks import channel_in_path, instant_of, reading_in_path
from inference.video.decoding import Picture, Reader
from inference.video.quality import flaw_of
from inference.video.selection import sift, sift_at_each
from inference.video.settings import Sampling, to_pixels, to_shares
from inference.video.source import open_video
from inference.video.ssim import ssim
from tests.inference.real_data import real_data
from tests.videos import scene

quick = settings(derandomize=True, max_examples=40, deadline=None)


def reference(first, second):
    gaussian = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}
    return structural_similarity(first, second, data_range=255, **gaussian)


def pictures_of(pixels):
    return [Picture(second, each, is_damaged=False) for second, each in enumerate(pixels)]


def kept(pixels, **choices):
    samples = sift(pictures_of(pixels), Sampling(**choices))
    return [sample.seconds for sample in samples if sample.is_new and not sample.flaw]


def real_greys(name):
    with open_video(real_data(f"video/{name}"), name) as video:
        return [cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY) for picture in Reader(video, step=1)]


def drifting():
    """Each has one more column of another scene, so is very like the one before."""
    return [np.hstack([scene(1)[:, : 8 * n], scene(0)[:, 8 * n :]]) for n in range(21)]


@quick
@given(st.integers(11, 200), st.integers(11, 1600), st.integers(0, 255), st.integers(0, 90))
def test_ssim_is_that_of_scikit_image(height, width, level, noise):
    random = np.random.default_rng(0)
    first, second = np.clip(random.normal(level, noise, (2, height, width)), 0, 255).astype(np.uint8)
    assert ssim(first, second) == pytest.approx(reference(first, second), abs=3e-4)
    assert ssim(first, first) == pytest.approx(1)


def test_ssim_on_real_pigs():
    first, *others = real_greys("pen-short-h265.mp4")
    for other in others:
        assert ssim(first, other) == pytest.approx(reference(first, other), abs=1e-4)


def test_a_slow_change_adds_up_as_frames_are_compared_with_the_last_one_kept():
    greys = [cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in drifting()]
    expected = [0]
    for second, grey in enumerate(greys):
        if reference(greys[expected[-1]], grey) < 0.78:
            expected.append(second)
    assert kept(drifting()) == expected
    assert 2 < len(expected) < 6


def test_one_is_kept_every_so_often_however_alike():
    still = [scene(0)] * 10
    assert kept(still) == kept(still, keep_every=0) == [0]
    assert kept(still, keep_every=4) == [0, 4, 8]
    assert kept(still, threshold=1) == list(range(10))


def test_what_changes_outside_the_crop_or_in_the_clock_does_not_count():
    ticking = [np.hstack([scene(second)[:, :80], scene(9)[:, 80:]]) for second in range(3)]
    assert kept(ticking) == [0, 1, 2]
    assert kept(ticking, crop=(80, 0, 80, 96)) == [0]
    assert kept(ticking, crop=(40, 0, 80, 96), clock=(0, 0, 80, 96)) == [0]


def test_flawed_frames_are_set_aside_once_and_are_never_the_one_compared_with():
    black, blurred = np.zeros_like(scene(0)), cv2.GaussianBlur(scene(0), (0, 0), 6)
    pictures = [*pictures_of([scene(0), black, black, blurred, scene(0)]), Picture(5, scene(1), True)]
    assert [(sample.flaw, sample.is_new) for sample in sift(pictures, Sampling())] == [
        *[(None, True), ("black", True), ("black", False)],
        *[("blurred", True), (None, False), ("damaged", True)],
    ]


@pytest.mark.parametrize("name", ["pen-short-h265.mp4", "straw-h264.MOV"])
def test_real_frames_are_flawed_only_when_spoilt_though_the_clock_stays_crisp(name):
    def with_clock(grey):
        return cv2.putText(grey, "2024-09-08 17:24:44", (380, 40), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 255, 2)

    greys = real_greys(name)
    width = greys[0].shape[1]
    assert {flaw_of(grey, width) for grey in greys} == {None}
    assert flaw_of(greys[0] // 4, width) is None  # dim, as at night
    assert flaw_of(with_clock(greys[0] // 30), width) == "black"
    assert flaw_of(with_clock(cv2.GaussianBlur(greys[0], (0, 0), 8)), width) == "blurred"


def test_a_small_region_of_a_large_picture_is_no_more_blurred_than_the_whole():
    large = cv2.resize(scene(0, (480, 272)), None, fx=6, fy=6, interpolation=cv2.INTER_NEAREST)
    soft, spoilt = (cv2.GaussianBlur(large, (0, 0), sigma) for sigma in (4, 48))
    region = (900, 600, 480, 360)
    assert kept([soft]) == kept([soft], crop=region) == [0]
    assert kept([spoilt], crop=region) == []


def test_sifting_reads_only_one_picture_ahead():
    pictures = iter(pictures_of(drifting()))
    assert next(sift(pictures, Sampling())).seconds == 0
    assert next(pictures).seconds == 2


def test_the_preview_keeps_what_each_threshold_would():
    thresholds = [0.3, 0.78, 0.9, 1]
    samples = list(sift_at_each(pictures_of(drifting()), Sampling(), thresholds))
    for threshold in thresholds:
        previewed = [sample.seconds for sample, kept_by in samples if threshold in kept_by]
        assert previewed == kept(drifting(), threshold=threshold)


@pytest.mark.parametrize(
    "choices",
    [
        *({"crop": box} for box in [(100, 0, 61, 96), (-1, 0, 50, 50), (0, 0, 0, 50), (0, 0, 15, 50)]),
        *[{"clock": (0, 90, 10, 10)}, {"threshold": 78}, {"threshold": float("nan")}, {"step": 0}],
    ],
)
def test_impossible_settings_are_refused(choices):
    with pytest.raises(InputError):
        kept([scene(0)], **choices)


@quick
@given(st.tuples(*[st.integers(1, 4000)] * 6))
def test_a_box_survives_being_stored_as_shares(numbers):
    x, y, width, height, right, below = numbers
    size = x + width + right, y + height + below
    assert to_pixels(to_shares((x, y, width, height), *size), *size) == (x, y, width, height)


@pytest.mark.parametrize(
    ("path", "reading", "channel"),
    [
        ("ch01_20190306074318.mp4", "2019-03-06 07:43:18", 1),
        ("export/ch12_20190306074318_20190306084318_0.mp4", "2019-03-06 07:43:18", 12),
        ("D03_20240102030405.mp4", "2024-01-02 03:04:05", 3),
        ("192.168.1.64_01_20240102030405678.mp4", "2024-01-02 03:04:05", 1),
        ("NVR_ch2_main_20230131000000_20230131010000.dav", "2023-01-31 00:00:00", 2),
        ("card/2026-05-27/001/dav/14/14.19.38-14.22.00[M][0@0][0].dav", "2026-05-27 14:19:38", None),
        ("VID_20260310_080000.mp4", "2026-03-10 08:00:00", None),
        ("pen 4 2026-03-10 08.00.00.mov", "2026-03-10 08:00:00", None),
        ("ch01_20190306074318 (1) - Copy.MP4", "2019-03-06 07:43:18", 1),
        ("14.19.38-14.22.00[M][0@0][0].dav", None, None),
        ("00010000123000000.mp4", None, None),
        ("20260310080000/hiv00000.mp4", None, None),
        ("ch01_20191306074318.mp4", None, 1),
        ("ch01_20000101000512.mp4", None, 1),
        ("batch1_PXL.mp4", None, None),
        ("A12_left eye.mp4", None, None),
        ("D4_2026-03-10 08.00.00.mp4", "2026-03-10 08:00:00", None),
        ("pen_20260310T080000Z.mp4", "2026-03-10 08:00:00+00:00", None),
        ("pen 2026-03-10 08.00.00 UTC.mp4", "2026-03-10 08:00:00+00:00", None),
        ("pen_2026-03-10T08-00-00+0530.mp4", "2026-03-10 08:00:00+05:30", None),
        ("20260310080000Zone2.mp4", "2026-03-10 08:00:00", None),
        ("20260310080000-0001.mp4", "2026-03-10 08:00:00", None),
        ("Pen 2026-03-10 at 10.15.00\u202fPM.mov", "2026-03-10 22:15:00", None),
        ("2026-03-10_12-15-00_AM.mp4", "2026-03-10 00:15:00", None),
        ("20260310_080000_PMSG.mp4", "2026-03-10 08:00:00", None),
        ("PXL_20260310_080000123.mp4", None, None),
        ("WhatsApp Video 2026-03-10 at 08.00.00.mp4", None, None),
    ],
)
def test_what_a_recorders_file_name_says(path, reading, channel):
    assert reading_in_path(path) == (reading and datetime.fromisoformat(reading))
    assert channel_in_path(path) == channel


@quick
@given(st.text() | st.text("0123456789-_./ch"))
def test_any_name_gives_a_plausible_reading_or_none(path):
    reading = reading_in_path(path)
    assert reading is None or reading.year > 2000


@pytest.mark.parametrize(
    ("reading", "instant"),
    [
        ("2026-03-10T08:00:00", "2026-03-10T06:58:00+00:00"),
        ("2026-03-10T08:00:00+08:00", "2026-03-09T23:58:00+00:00"),
        ("2026-03-29T02:30:00", None),
        ("2025-10-26T02:30:00", None),
    ],
)
def test_a_reading_becomes_an_instant_unless_it_could_be_two(reading, instant):
    found = instant_of(datetime.fromisoformat(reading), ZoneInfo("Europe/Berlin"), seconds_ahead=120)
    assert (found and found.isoformat()) == instant
