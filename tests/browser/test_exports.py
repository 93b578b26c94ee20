import base64
import io
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from inference.images import read_image
from tests.browser.site_pages import follow, press
from tests.farm import eye
from tests.inference.test_images import ODD, PLAIN
from tests.running_site import running_site

AS_SHOWN = """async (address) => {
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  const { width, height } = image;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.toDataURL().split(",")[1];
}"""


@pytest.fixture(scope="module")
def admin(browser, tmp_path_factory):
    """On a farm with a labelled frame for every odd kind of image file."""
    with running_site(tmp_path_factory.mktemp("site")) as site:
        admin = site.set_up()
        pig = admin.post("pigs/", name="A1")["id"]
        admin.upload("eyes", {"hers.heic": ODD["HEIF"]}, pig=pig)
        admin.upload("eyes", {f"{name}.png": content for name, content in (PLAIN | ODD).items()})
        for frame in admin.rows("frames/"):
            shape = eye(box=[1, 1, 9, 9])
            admin.post(f"frames/{frame['id']}/labels/", id=shape["id"], shapes=[shape])
        yield admin


def download(page):
    with page.expect_download() as download:
        page.locator("#exports li").first.get_by_role("link", name="Download").click()
    return zipfile.ZipFile(download.value.path())


def test_the_browser_the_model_and_an_export_have_the_same_pixels(admin, open_page):
    page = open_page(admin.site, "admin")
    follow(page, "Export")
    page.get_by_label("Eyes", exact=True).check()
    press(page, "Export COCO")
    archive, frames = download(page), admin.rows("frames/")
    assert len(frames) > 10
    pictures = [name for name in archive.namelist() if name != "annotations.json"]
    for frame, name in zip(sorted(frames, key=lambda frame: frame["id"]), pictures, strict=True):
        drawn = page.evaluate(AS_SHOWN, f"/api/farms/{admin.farm}/frames/{frame['id']}/image/")
        shown = Image.open(io.BytesIO(base64.b64decode(drawn))).convert("RGB")
        assert np.array_equal(shown, read_image(io.BytesIO(archive.read(name)), name)), name


def test_the_frames_of_a_filter_are_exported_from_the_browser(admin, open_page):
    page = open_page(admin.site, "admin")
    page.goto(f"/farms/{admin.farm}/frames/?pig={admin.rows('pigs/')[0]['id']}")
    follow(page, "Export these")
    expect(page.get_by_text("Only these frames: A1")).to_be_visible()
    press(page, "Export YOLO segments")
    expect(page.get_by_text("Eyes have boxes and no outlines")).to_be_visible()
    press(page, "Export YOLO boxes")
    assert [name for name in download(page).namelist() if "images/" in name] == ["images/train/hers.jpg"]
    expect(page.locator("#exports li").first).to_contain_text("There is no split")
