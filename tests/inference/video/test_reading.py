import shutil
import subprocess
from datetime import datetime
from itertools import islice

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.errors import InputError
from inference.video import source
from inference.video.decoding import Reader
from inference.video.source import open_video
from inference.video.timeline import Timeline
from tests.inference.real_data import real_data
from tests.videos import cut_off, scene, scenes, write_dav, write_hikvision, write_video

START = datetime.fromisoformat("2026-05-27T14:19:38")
FORMS = ["mp4", "mov", "matroska", "avi", "asf", "mpegts", "hikvision", "dav"]


def write_as(form, path, pictures, codec="libx264"):
    if form == "dav":
        return write_dav(path, pictures, start=START, codec=codec)
    if form == "hikvision":
        return write_hikvision(path, pictures, codec=codec)
    if form in {"avi", "asf"} and codec == "libx265":  # which PyAV reads but will not write
        if not shutil.which("ffmpeg"):
            pytest.skip("FFmpeg's command is not installed")
        plain = write_video(path.with_name("plain"), pictures, form="mpegts", codec=codec, bf="0")
        copy = ["-c", "copy", "-tag:v", "HEVC", "-f", form]
        subprocess.run(["ffmpeg", "-v", "error", "-i", plain, *copy, path], check=True)
        return path
    return write_video(path, pictures, form=form, codec=codec)


def read(path, step=1, start=0):
    with open_video(path, path.name) as video:
        reader = Reader(video, step, start)
        return list(reader), reader


def seed_of(picture):
    return min(range(12), key=lambda seed: np.abs(picture.pixels - scene(seed).astype(int)).mean())


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
@pytest.mark.parametrize("form", FORMS)
def test_each_container_is_known_by_its_content(tmp_path, form, codec):
    pictures, reader = read(write_as(form, tmp_path / "misnamed.jpg", scenes(0, 1, 2, 3, 4), codec))
    assert [seed_of(picture) for picture in pictures] == [0, 1, 2, 3, 4]
    assert [picture.seconds for picture in pictures] == pytest.approx([0.4, 1.4, 2.4, 3.4, 4.4], abs=0.06)
    assert not reader.is_cut_off
    assert not any(picture.is_damaged for picture in pictures)


@pytest.mark.parametrize("form", FORMS)
def test_real_footage_reads_the_same_from_each_container(tmp_path, form):
    with av.open(str(real_data("video/pen-short-h265.mp4"))) as real:
        footage = [frame.to_ndarray(width=352, height=288, format="rgb24") for frame in real.decode(video=0)]
    pictures, _reader = read(write_as(form, tmp_path / "clip", footage[:90:3]))
    assert len(pictures) == 3
    for picture, truth in zip(pictures, footage[12::30], strict=True):
        assert np.abs(picture.pixels - truth.astype(int)).mean() < 4


@pytest.mark.parametrize("form", [form for form in FORMS if form != "mpegts"])
def test_a_cut_off_file_gives_what_it_has_and_says_where_it_broke(tmp_path, form):
    pictures, reader = read(cut_off(write_as(form, tmp_path / "clip", scenes(*range(10))), 0.65))
    whole = [seed_of(picture) for picture in pictures if not picture.is_damaged]
    assert whole == list(range(len(whole)))
    assert len(whole) >= 5
    assert reader.is_cut_off
    assert 5 <= reader.seconds <= 7.2


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="FFmpeg's command is not installed")
@pytest.mark.parametrize("name", ["pen-day-h265.mp4", "straw-h264.MOV"])
def test_the_frames_are_those_of_ffmpeg_at_one_a_second(name):
    path = real_data(f"video/{name}")
    pictures, reader = read(path)
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        path,
        "-vf",
        "fps=1",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
    ]
    theirs = np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, *pictures[0].pixels.shape)
    assert not reader.is_cut_off
    for ours, truth in zip(pictures, theirs, strict=True):
        assert not ours.is_damaged
        assert np.abs(ours.pixels - truth.astype(np.int16)).mean() < 0.3


@pytest.mark.parametrize("form", ["mp4", "matroska"])
def test_a_variable_rate_is_sampled_by_time_and_a_pause_is_not_filled(tmp_path, form):
    times = [*np.arange(0, 1, 0.02), 1.1, 2.2, *np.arange(60, 62, 0.25)]
    seeds = [min(int(time), 3) + (time >= 61) for time in times]
    pictures, reader = read(write_video(tmp_path / "clip", map(scene, seeds), form=form, times=times))
    assert [picture.seconds for picture in pictures] == pytest.approx([0.48, 1.1, 2.2, 60.25, 61.25])
    assert [seed_of(picture) for picture in pictures] == [0, 1, 2, 3, 4]
    assert not reader.is_cut_off


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_damage_is_marked_up_to_the_next_key_frame(tmp_path, codec):
    path = write_video(tmp_path / "clip", scenes(*range(8)), codec=codec, bf="0", sc_threshold="0")
    with av.open(str(path)) as container:
        packet = next(islice(container.demux(video=0), 30, None))
    content = bytearray(path.read_bytes())
    content[packet.pos + 40 : packet.pos + packet.size - 20] = bytes(packet.size - 60)
    path.write_bytes(content)
    pictures, reader = read(path)
    sound = {int(picture.seconds): seed_of(picture) for picture in pictures if not picture.is_damaged}
    assert sound == {second: second for second in (0, 1, 2, 4, 5, 6, 7)}
    assert not reader.is_cut_off


@pytest.mark.parametrize("form", ["mp4", "mpegts"])
@pytest.mark.parametrize(
    ("codec", "options"),
    [
        ("libx264", {"bf": "0"}),
        ("libx264", {"bf": "3"}),
        ("libx264", {"x264-params": "open-gop=1"}),
        ("libx265", {}),
        ("libx265", {"x265-params": "log-level=none:open-gop=0"}),
    ],
)
def test_frames_that_are_skipped_change_no_pixel_of_the_others(tmp_path, form, codec, options):
    moving = [np.roll(scene(0), shift, axis=1) for shift in range(70)]
    path = write_video(tmp_path / "clip", moving, form=form, codec=codec, g="11", **options)
    with av.open(str(path)) as container:
        every = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    for picture, truth in zip(read(path)[0], every[4::10], strict=True):
        assert not picture.is_damaged
        assert np.array_equal(picture.pixels, truth)


def test_a_phones_video_is_turned_upright(tmp_path):
    [picture], _reader = read(write_video(tmp_path / "clip", scenes(1), rotation=-90))
    assert np.abs(picture.pixels - np.rot90(scene(1), -1).astype(int)).mean() < 10


def test_colours_that_cannot_be_converted_are_named_as_the_cause(tmp_path):
    path = write_video(tmp_path / "clip", scenes(0), **{"x264-params": "colormatrix=YCgCo"})
    with pytest.raises(InputError, match="stores its colours"):
        read(path)


def test_a_single_frame_is_a_video(tmp_path):
    [picture], _reader = read(write_video(tmp_path / "clip", [scene(3)]))
    assert (picture.seconds, seed_of(picture)) == (0, 3)


@pytest.mark.parametrize("form", ["mp4", "avi"])
def test_reading_can_begin_part_way(tmp_path, form):
    path = write_video(tmp_path / "clip", scenes(*range(8)), form=form, sc_threshold="0")
    pictures, _reader = read(path, start=4)
    assert [(int(picture.seconds), seed_of(picture)) for picture in pictures] == [(n, n) for n in range(4, 8)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"pig,stage\n" * 50, "not a video"),
        (b"ffconcat version 1.0\nfile other.mp4\n", "not a video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp4\n#EXT-X-ENDLIST\n", "not a video"),
    ],
)
def test_what_is_no_video_is_refused_and_opens_no_other_file(tmp_path, monkeypatch, content, cause):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "other.mp4", scenes(0))
    (path := tmp_path / "list.m3u8").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(path)


def test_a_real_mp4_without_its_index_says_so():
    with pytest.raises(InputError, match="lacks the index"):
        read(real_data("video/will-not-open.mp4"))


def test_limits_are_refused_before_decoding(tmp_path, monkeypatch):
    long = write_video(tmp_path / "long", [scene(0)] * 2, form="matroska", times=[0, 49 * 3600])
    with pytest.raises(InputError, match="limit of 48 hours"):
        read(long)
    monkeypatch.setattr(source, "MAX_PIXELS", 10_000)
    with pytest.raises(InputError, match="megapixels"):
        read(write_video(tmp_path / "large", scenes(0)))


@pytest.mark.parametrize("form", FORMS)
def test_scrambled_bytes_give_frames_or_a_sentence(tmp_path, form):
    content = np.frombuffer(write_as(form, tmp_path / "clip", scenes(0, 1, 2)).read_bytes(), np.uint8)
    random, outcomes = np.random.default_rng(0), 0
    for _attempt in range(12):
        spoilt = content.copy()
        spoilt[random.integers(0, random.choice([600, len(content)]), 8)] = random.integers(0, 256, 8)
        (tmp_path / "spoilt").write_bytes(spoilt)
        try:
            times = [picture.seconds for picture in read(tmp_path / "spoilt")[0]]
        except InputError:
            continue
        assert times == sorted(set(times))
        outcomes += 1
    assert outcomes


def test_the_containers_clock(tmp_path):
    def reading(path):
        with open_video(path, "clip") as video:
            return video.clock_reading and video.clock_reading.isoformat()

    def tagged(time):
        return write_video(tmp_path / "clip", scenes(0), tags={"creation_time": time})

    assert reading(write_as("dav", tmp_path / "clip", scenes(0))) == "2026-05-27T14:19:38"
    assert reading(tagged("2026-03-10T08:00:00Z")) == "2026-03-10T08:00:00+00:00"
    assert reading(tagged("2000-01-01T00:03:00Z")) is None
    assert reading(write_video(tmp_path / "clip", scenes(0))) is None


def placed(stamps):
    timeline = Timeline(frame_seconds=1, step=1)
    return [timeline.place(*pair) for pair in zip(stamps, [*stamps[1:], None], strict=True)]


@pytest.mark.parametrize(
    ("stamps", "seconds"),
    [
        ([500, 501, 600, 601], [0, 1, 100, 101]),
        ([500, 501, 0, 1], [0, 1, 2, 3]),
        ([0, 1, 9000, 2.5, 3.5], [0, 1, 2, 2.5, 3.5]),
        ([0, 1, 10**9, 10**9 + 1], [0, 1, 2, 3]),
        ([0, 2, 1, 3, None], [0, 2, 2, 3, 4]),
    ],
)
def test_pauses_are_kept_and_jumps_are_not(stamps, seconds):
    assert placed(stamps) == seconds


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.none() | st.floats(-1e9, 1e9), min_size=1))
def test_time_starts_at_zero_and_never_runs_back(stamps):
    seconds = placed(stamps)
    assert seconds[0] == 0
    assert seconds == sorted(seconds)
