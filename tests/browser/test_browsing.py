"""The contact sheet, the page of thumbnails, and a frame's history."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.editor import EditorPage
from tests.browser.prelabels import add_prelabels
from tests.browser.site_pages import follow, press
from tests.running_site import wait_for


@pytest.fixture
def page(sample, open_page):
    return open_page(sample.site, "admin")


def prelabels_of(sample, frame):
    return [found["label"] for found in sample.get(f"frames/{frame}/")["prelabels"]["objects"]]


def all_pictures_loaded(page):
    page.wait_for_function("() => [...document.images].every(image => image.naturalWidth)")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def test_a_sheet_is_checked_by_keyboard_and_survives_a_break(page, sample):
    frames = sorted(frame["id"] for frame in sample.rows("frames/", task="eyes", state="waiting"))
    eyes = [{"label": "mid-estrus", "score": 0.8, "box": [100 * place, 200, 30, 20]} for place in (1, 2, 3)]
    add_prelabels(sample.site, dict.fromkeys(frames, eyes))
    page.goto(f"/farms/{sample.farm}/sheet/eyes/")
    crops = page.get_by_role("option")
    expect(crops).to_have_count(60)

    for key in ["ArrowRight", "x", "ArrowRight", "x", "Space"]:
        page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_contain_text("Give the picked ones a class")
    page.keyboard.press("2")
    crops.nth(3).click()
    crops.nth(4).click(modifiers=["Shift"])
    page.keyboard.press("Delete")
    page.reload()
    all_pictures_loaded(page)
    expect(crops.first).to_contain_text("Pre-estrus")
    page.context.set_offline(True)
    page.keyboard.press("Space")
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    page.context.set_offline(False)
    page.keyboard.press("Space")
    expect(crops).to_have_count(3 * len(frames) - 60)
    assert prelabels_of(sample, frames[0]) == ["pre-estrus", "pre-estrus", "mid-estrus"]
    assert prelabels_of(sample, frames[1]) == ["mid-estrus"]

    press(page, "Undo the last sheet")
    expect(crops).to_have_count(60)
    assert prelabels_of(sample, frames[1]) == ["mid-estrus"] * 3
    for left in (3 * len(frames) - 60, 0):
        all_pictures_loaded(page)
        press(page, "Approve the rest Space")
        expect(crops).to_have_count(left)
    assert len(sample.rows("frames/", task="eyes", state="waiting")) == len(frames)

    follow(page, "See whole frames")
    editor = EditorPage(page).ready()
    editor.done()
    editor.saved()
    shapes = sample.get(f"frames/{frames[0]}/")["revision"]["shapes"]
    assert sorted(shape["provenance"] for shape in shapes) == ["approved", "corrected", "corrected"]


def test_crops_below_the_fold_are_not_approved_unseen(sample, open_page):
    frame = sample.rows("frames/", task="tags", state="waiting")[0]["id"]
    add_prelabels(sample.site, {frame: [{"label": "tagged", "score": 0.8, "box": [10, 10, 50, 50]}] * 60})
    page = open_page(sample.site, "admin", viewport={"width": 800, "height": 600})
    page.goto(f"/farms/{sample.farm}/sheet/tags/")
    all_pictures_loaded(page)
    with page.expect_navigation():
        page.keyboard.press("Space")
    assert 30 < len(sample.rows("crops/", label="tagged")) < 60


def test_a_verdict_reaches_a_frame_that_is_already_open(page, sample):
    frame = sample.rows("frames/", task="eyes", state="waiting")[0]["id"]
    add_prelabels(sample.site, {frame: [{"label": "mid-estrus", "score": 0.8, "box": [10, 10, 50, 50]}]})
    editor = EditorPage(page).open(f"/farms/{sample.farm}/frames/{frame}/")
    [found] = sample.get(f"frames/{frame}/")["prelabels"]["objects"]
    sample.post("crops/", task="eyes", verdicts=[{"id": found["id"], "label": "late-estrus"}])
    expect(editor.objects).to_have_attribute("data-class", "late-estrus")


def test_confirming_a_finished_frame_clears_its_flag(page, sample):
    path = f"frames/{sample.rows('frames/', task='eyes', state='labelled')[0]['id']}/"
    sample.call("POST", f"{path}flag/", json={"comment": "Is this right?"})
    EditorPage(page).open(f"/farms/{sample.farm}/label/eyes/?only=flagged").done()
    assert wait_for(lambda: sample.get(path)["flag"] is None, seconds=10)


def test_frames_are_filtered_picked_changed_and_queued(page, sample):
    page.goto(f"/farms/{sample.farm}/frames/")
    page.get_by_label("Pig", exact=True).select_option(label="S-105")
    boxes = page.locator("[name=frames]")
    expect(boxes).to_have_count(14)
    boxes.nth(0).click()
    boxes.nth(3).click(modifiers=["Shift"])
    expect(page.get_by_text("Picked: 4")).to_be_visible()
    page.get_by_label("Sow's tag").fill("S-104")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Apply")
    expect(page.get_by_text("Done for 4 of the 4 frames picked.")).to_be_visible()
    expect(boxes).to_have_count(10)

    follow(page, "Label these")
    editor = EditorPage(page).ready()
    assert sample.get(f"frames/{editor.frame_id}/")["pig_name"] == "S-105"


def test_an_earlier_revision_is_seen_and_restored(page, sample):
    path = f"frames/{sample.rows('frames/', task='tags', state='labelled')[0]['id']}/"
    first = sample.get(path)["revision"]
    sample.post(f"{path}labels/", id=str(uuid.uuid4()), based_on=first["id"], shapes=first["shapes"][:1])
    page.goto(f"/farms/{sample.farm}/{path}history/")
    expect(page.locator(".preview path")).to_have_count(1)
    expect(page.locator(".revisions a").first).to_contain_text("Removed: ")
    page.locator(".revisions a").last.click()
    expect(page.locator(".preview path")).to_have_count(len(first["shapes"]))
    press(page, "Make this the label")
    expect(page.locator(".revisions a")).to_have_count(3)
    assert sample.get(path)["revision"]["shapes"] == first["shapes"]
