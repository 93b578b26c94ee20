import io

import pytest
from click.testing import CliRunner
from PIL import Image

from inference.errors import InputError
from labeling.herd.places import save_camera
from labeling.video.cameras import settings_of
from labeling.video.clips import start_sampling
from labeling.video.models import Clip
from labeling.video.setup import save_camera_settings
from tests.clips import upload_clip, video_of
from tests.farm import work
from tests.videos import cut_off, scene, scenes, write_video
from webapp.cli.frames import frames


def test_a_video_goes_through_the_api(admin, api, client_of):
    content, client = video_of([*scenes(0, 0, 1), *[scene(0) * 0] * 10]), client_of(admin)
    camera = save_camera(admin, name="Feeder")
    about = {"task": "tags", "path": "ch01_20260310080000.mp4", "size": len(content), "fingerprint": "a"}
    answers = [api("post", "clips/", about | {"camera": camera.pk}) for _attempt in range(2)]
    assert [answer.status_code for answer in answers] == [201, 200]
    path = f"clips/{answers[1].json()['id']}/"
    client.post(f"/api/farms/{admin.farm_id}/{path}pieces/?offset=0", content, "application/octet-stream")
    work()
    samples = api("get", f"{path}preview/").json()["samples"]
    assert [0.78 in sample["kept_by"] for sample in samples] == [True, False, True, False]
    assert client.get(samples[3]["thumbnail_url"])["Content-Type"] == "image/jpeg"

    settings = {"region": [0, 0, 0.5, 1], "time_zone": "UTC"}
    assert api("patch", f"cameras/{camera.pk}/settings/", settings).json().items() >= settings.items()
    assert api("post", f"{path}sample/", {}).status_code == 202
    work()
    [aside] = api("get", "set-aside-frames/").json()["results"]
    assert api("post", f"set-aside-frames/{aside['id']}/bring-back/").json()["frame"]
    clip = api("patch", path, {"clock_reading": "2026-03-10T09:00:00"}).json()
    assert (clip["state"], clip["kept"], clip["started_at"]) == ("done", 3, "2026-03-10T10:00:00+01:00")
    latest = api("get", f"frames/?clip={clip['id']}").json()["results"][0]
    assert (latest["width"], latest["taken_at"]) == (80, "2026-03-10T10:00:03.400000+01:00")
    assert api("post", f"{path}take-back/").json() == {"removed": 3}


def test_a_new_mask_hides_the_clock_in_the_preview_and_in_what_was_set_aside(admin, api, client_of):
    camera, client = save_camera(admin, name="Feeder"), client_of(admin)
    clip = upload_clip(admin, video_of([scene(0) * 0 + 128]), camera=camera)
    [sample] = api("get", f"clips/{clip.pk}/preview/").json()["samples"]
    save_camera_settings(admin, camera, region=[0.5, 0, 0.5, 1])
    start_sampling(admin, clip)
    work()
    save_camera_settings(admin, camera, region=None, clock_mask=[0.25, 0, 0.5, 1 / 3])
    assert api("get", f"clips/{clip.pk}/preview/").json()["samples"] == []
    assert client.get(sample["thumbnail_url"]).status_code == 404
    for kind in ("image", "thumbnail"):
        answer = api("get", f"set-aside-frames/{clip.set_aside.get().pk}/{kind}/")
        grey = Image.open(io.BytesIO(answer.content)).convert("L")
        assert grey.crop((0, 0, 40, 32)).getextrema()[1] < 9 < grey.crop((40, 0, 80, 96)).getextrema()[0]


@pytest.mark.parametrize(
    "body",
    [
        *({"region": box} for box in [[0.6, 0, 0.5, 1], [0, 0, 0, 1], [0, 0, 1], [0, 0, "nan", 1]]),
        *[{"threshold": 78}, {"threshold": "nan"}, {"step": 0}, {"keep_every": 10**30}],
        *[{"time_zone": "../etc"}, {"clock_ahead": 10**9}],
    ],
)
def test_impossible_camera_settings_name_their_field(admin, api, body):
    answer = api("patch", f"cameras/{save_camera(admin, name='A').pk}/settings/", body)
    assert (answer.status_code, list(answer.json()["errors"])) == (400, list(body))


def test_one_camera_or_one_time_is_not_given_to_a_whole_recorder(admin, client_of):
    form = {"task": "eyes", "taken_at": "2026-03-10T08:00", "videos": "a/ch01_x.mp4\r\na/ch02_x.mp4"}
    client, address = client_of(admin), f"/farms/{admin.farm_id}/clips/plan/"
    assert client.post(address, form).json()["details"]["started_at"] is None
    refused = client.post(address, form | {"camera": save_camera(admin, name="A").pk})
    assert "several channels (1, 2)" in refused.json()["detail"]


def test_waiting_videos_are_given_their_camera_by_channel(admin, client_of):
    for seed, channel in enumerate([1, 2, 2]):
        upload_clip(admin, video_of(scenes(seed)), f"ch0{channel}_2026031008000{seed}.mp4")
    camera, client = save_camera(admin, name="A"), client_of(admin)
    address = f"/farms/{admin.farm_id}/clips/waiting/"
    client.post(address, {"group": "channel-2", "camera": camera.pk, "set_camera": ""})
    client.post(address, {"group": f"camera-{camera.pk}"})
    found = list(Clip.objects.order_by("pk").values_list("camera", "state"))
    assert found == [(None, "ready"), (camera.pk, "sampling"), (camera.pk, "sampling")]


def test_the_settings_page_changes_only_the_boxes_that_were_touched(admin, client_of):
    camera, client = save_camera(admin, name="A"), client_of(admin)
    upload_clip(admin, video_of(scenes(0)), camera=camera)
    address = f"/farms/{admin.farm_id}/cameras/{camera.pk}/settings/"
    form = {"threshold": 0.8, "step": 1, "keep_every": 60, "clock_ahead": 0, "region": "80, 0, 80, 48"}
    assert "inside the picture" in client.post(address, form | {"clock_mask": "150,0,20,20"}).text
    assert "four numbers" in client.post(address, form | {"clock_mask": "top"}).text
    assert client.post(address, form).status_code == 302
    saved = settings_of(admin.farm, camera)
    assert (saved.region, saved.clock_mask, saved.threshold) == ([0.5, 0, 0.5, 0.5], None, 0.8)


def run(*arguments):
    return CliRunner().invoke(frames, map(str, arguments), catch_exceptions=False)


def test_the_command_saves_the_kept_frames_and_says_what_became_of_the_rest(tmp_path):
    pictures = [*scenes(0, 0), *[scene(0) * 0] * 10, *scenes(*range(1, 9))]
    video, out = cut_off(write_video(tmp_path / "pen.mp4", pictures), 0.5), tmp_path / "out"
    for _again in range(2):
        said = run(video, "--out", out, "--crop", "8,8,101,51", "--clock", "0,0,40,40").stderr
    assert "pen.mp4 is cut off: it breaks at" in said
    assert "Too alike: 1. Black: 1." in said
    saved = sorted(out.iterdir())
    assert [path.name for path in saved[:2]] == ["pen_000000.400.jpg", "pen_000003.400.jpg"]
    first = Image.open(saved[0]).convert("L")
    assert (first.size, first.crop((0, 0, 32, 32)).getextrema()[1] < 9) == ((101, 51), True)
    with pytest.raises(InputError, match="already holds a different picture"):
        run(video, "--out", out)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--crop=1,2,3", "four whole numbers"),
        ("--crop=0,0,999,9", "of 160x96"),
        ("--ssim=2", "between 0 and 1"),
    ],
)
def test_the_command_refuses_bad_options_and_leaves_nothing(tmp_path, option, cause):
    with pytest.raises(InputError, match=cause):
        run(write_video(tmp_path / "pen.mp4", scenes(0)), "--out", tmp_path / "out", option)
    assert not (tmp_path / "out").exists()
