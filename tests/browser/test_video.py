import re

import numpy as np
import pytest
from playwright.sync_api import expect

from labeling.video.receiving import PIECE_BYTES
from tests.browser.site_pages import press
from tests.pictures import new_jpeg
from tests.running_site import running_site
from tests.videos import scene, scenes, write_hikvision, write_video


@pytest.fixture(scope="module")
def api(browser, tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site")) as site:
        yield site.set_up()


def send(page, api, chosen, camera=None):
    page.goto(f"/farms/{api.farm}/uploads/?task=tags")
    chooser = "input[webkitdirectory]" if chosen.is_dir() else "input[type=file][multiple]"
    page.locator(chooser).set_input_files(chosen)
    if camera:
        page.get_by_label("Camera").select_option(label=camera)
    press(page, "Upload")


def drag(page, start, end):
    """Between two points, given as shares of the picture."""
    picture = page.locator("#boxes image").bounding_box()
    for (x, y), then in [(start, page.mouse.down), (end, page.mouse.up)]:
        page.mouse.move(picture["x"] + x * picture["width"], picture["y"] + y * picture["height"], steps=2)
        then()


def test_from_a_recorders_file_to_cropped_and_timed_frames(api, open_page, tmp_path):
    pictures = [*scenes(0, 0, 1, 2), *[np.zeros_like(scene(0))] * 10]
    page, camera = open_page(api.site, "admin"), api.post("cameras/", name="Feeder")
    send(page, api, write_hikvision(tmp_path / "ch01_20260310080000.mp4", pictures), "Feeder")
    expect(page.get_by_text("SSIM 0.78 keeps 3 of these 5 frames.")).to_be_visible()
    expect(page.get_by_text("should show 2026-03-10 08:00:00")).to_be_visible()

    page.get_by_role("link", name="Draw the region and the clock").click()
    drag(page, (0.25, 0.25), (0.75, 0.75))
    page.get_by_label("Draw over the clock").check()
    drag(page, (0.5, 0.5), (0.9, 0.125))
    page.get_by_label("Its clock is ahead by").fill("60")
    press(page, "Save")
    page.get_by_label("Likeness threshold").press("End")
    expect(page.get_by_text("SSIM 1.0 keeps 4 of these 5 frames.")).to_be_visible()
    page.get_by_label("Likeness threshold").press("Home")
    press(page, "Take frames")
    press(page, "Bring back")
    expect(page.get_by_text("Brought back")).to_be_visible()
    settings = api.get(f"cameras/{camera['id']}/settings/")
    assert (settings["threshold"], settings["channel"]) == (0.5, 1)
    assert settings["clock_mask"] == pytest.approx([0.5, 0.125, 0.4, 0.375])

    page.get_by_label("At its first picture").fill("2026-03-11T09:00:30")
    press(page, "Correct the time")
    expect(page.get_by_text("11 Mar 2026 08:59:30 CET")).to_be_visible()
    frames = [
        (frame["width"], frame["taken_at"][11:19]) for frame in api.rows("frames/", camera=camera["id"])
    ]
    assert frames == [(80, f"08:59:{second}") for second in (34, 33, 32, 30)]


def test_an_upload_goes_on_after_its_tab_was_closed(api, open_page, tmp_path):
    video = write_video(tmp_path / "long.mp4", scenes(5))
    padding = 2 * PIECE_BYTES
    video.write_bytes(video.read_bytes() + padding.to_bytes(4) + b"free" + bytes(padding - 8))
    page = open_page(api.site, "admin")
    second_piece = re.compile(f"offset={PIECE_BYTES}$")
    page.route(second_piece, lambda route: route.abort())
    with page.expect_request(second_piece):
        send(page, api, video)
    page.close()

    page, offsets = open_page(api.site, "admin"), []
    page.on("request", lambda request: offsets.extend(re.findall(r"offset=(\d+)", request.url)))
    send(page, api, video)
    expect(page.get_by_text("keeps 1 of these 1 frames")).to_be_visible()
    send(page, api, video)
    expect(page.get_by_text("were not sent again: 1")).to_be_visible()
    assert offsets == [str(PIECE_BYTES), str(2 * PIECE_BYTES)]


def test_a_folder_of_videos_and_pictures(api, open_page, tmp_path):
    day = tmp_path / "card" / "2026-05-27"
    day.mkdir(parents=True)
    write_video(day / "14.19.38-14.22.00[M][0@0][0].dav", scenes(6))
    write_hikvision(day / "unnamed", [scene(seed, (320, 192)) for seed in range(10)])
    (day / "snapshot.jpg").write_bytes(new_jpeg())
    page = open_page(api.site, "admin")
    send(page, api, tmp_path / "card")
    expect(page.get_by_text("Some of the files were not videos.")).to_be_visible()
    expect(page.get_by_role("row", name="14.19.38")).to_contain_text("27 May 2026 14:19:38")
    expect(page.get_by_role("row", name="unnamed")).to_contain_text("Waiting for you")
    api.wait_until_idle()
    assert api.rows("uploads/")[0]["added"] == 1


def test_a_refused_video_does_not_stop_the_rest(api, open_page, tmp_path):
    (tmp_path / "empty.dav").touch()
    write_video(tmp_path / "good.mp4", scenes(7))
    (tmp_path / "snapshot.jpg").write_bytes(new_jpeg())
    page = open_page(api.site, "admin")
    send(page, api, tmp_path)
    expect(page.get_by_role("alert")).to_contain_text("empty.dav is empty. The other files have arrived.")
    api.wait_until_idle()
    assert api.rows("clips/")[0]["path"].endswith("good.mp4")
    assert api.rows("frames/")[0]["name"].endswith("snapshot.jpg")
