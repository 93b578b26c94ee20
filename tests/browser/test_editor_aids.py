"""What helps a person to judge a frame, and to share a queue with others."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor import (
    EditorPage,
    label_url,
    open_waiting,
    save_elsewhere,
    stored_shapes,
    waiting_frames,
)
from tests.browser.prelabels import add_prelabels
from tests.pictures import new_jpeg


def test_weak_prelabels_are_hidden_counted_and_never_approved(editor, sample):
    frame = waiting_frames(sample, "eyes")[-1]
    found = [
        {"label": "pre-estrus", "score": score, "box": [x, 200, 26, 20]}
        for x, score in ((100, 0.9), (200, 0.45), (300, 0.3), (400, 0.2), (500, 0.1))
    ]
    add_prelabels(sample.site, {frame["id"]: found})
    weakest = sample.get(f"frames/{frame['id']}/")["prelabels"]["objects"][-1]
    sample.post("crops/", task="eyes", verdicts=[{"id": weakest["id"], "label": "mid-estrus"}])
    editor.open(label_url(sample, frame))
    editor.press("Shift+E")  # or a reason for going against the hormones would be the last edit
    editor.press("4")  # the one at 400 is now the person's

    editor.part("threshold").fill("45")
    expect(editor.part("weak-count")).to_have_text("1 hidden")
    editor.press(".")
    expect(editor.part("weak-count")).to_have_text("2 hidden")
    editor.saved()
    editor.open(label_url(sample, frame))
    assert editor.labels == ["late-estrus", "pre-estrus", "mid-estrus"]
    expect(editor.objects.last).to_contain_text("checked")

    editor.press("s")
    editor.done()
    editor.move_on("a")
    editor.press("Control+z")
    editor.saved()
    assert [(eye["box"][0], eye["side"]) for eye in stored_shapes(sample, frame)] == [
        (400, "unknown"),
        (100, "unknown"),
        (500, "unknown"),
    ]


def test_each_eye_is_magnified_whether_or_not_it_is_selected(editor, sample):
    frame = open_waiting(editor, sample, "eyes")
    editor.draw_box((400, 200, 26, 14), "1")
    editor.draw_box((600, 300, 26, 14), "2")
    editor.press("Escape")
    assert editor.magnified(0)[:2] == pytest.approx((413, 207), abs=0.5)
    assert editor.magnified(1)[:2] == pytest.approx((613, 307), abs=0.5)
    assert editor.magnified(1)[2] > 3 * editor.view()[2]

    editor.click((413, 225), view="magnifier")
    editor.press("3")
    editor.saved()
    assert [eye["label"] for eye in stored_shapes(sample, frame)] == ["mid-estrus", "pre-estrus"]


@pytest.mark.parametrize(
    ("slider", "expected"),
    [("brightness", lambda v: v / 2), ("contrast", lambda v: v / 2 + 64), ("gamma", lambda v: v * v / 255)],
)
def test_light_is_adjusted_in_the_frame_and_the_magnifier(editor, sample, slider, expected):
    editor.open(label_url(sample, sample.rows("frames/", task="eyes", state="labelled")[0]))
    editor.press("h")
    place = editor.magnified()[:2]

    def colours():
        return [level for view in ("stage", "magnifier") for level in editor.colour_at(place, view)]

    before = colours()
    editor.press("g")
    editor.part(slider).fill("-1")
    assert colours() == pytest.approx([expected(level) for level in before], abs=2)
    editor.button("reset-light").click()
    assert colours() == before


def test_her_earlier_eyes_stand_under_the_frame(editor, sample):
    frame = next(
        frame for frame in waiting_frames(sample, "eyes") if sample.get(f"frames/{frame['id']}/earlier/")
    )
    earlier = sample.get(f"frames/{frame['id']}/earlier/")
    editor.open(label_url(sample, frame))
    crops = editor.part("earlier").locator("img")
    expect(crops).to_have_count(len(earlier))
    expect(crops.first).to_have_attribute("src", earlier[0]["crop_url"])
    expect(crops.first).not_to_have_js_property("naturalWidth", 0)

    editor.button("set-pig").click()
    editor.part("no-pig").click()
    expect(editor.part("earlier-note")).to_contain_text("Give the frame's sow")
    expect(crops).to_have_count(0)


def test_boxes_are_carried_over_but_a_stage_only_for_the_same_sow(editor, sample):
    sow = sample.post("pigs/", name="Same sow")
    upload = sample.upload("eyes", {f"{n}.jpg": new_jpeg((800, 500)) for n in range(3)}, pig=sow["id"])
    editor.open(f"/farms/{sample.farm}/label/eyes/?upload={upload['id']}")
    editor.draw_box((400, 200, 30, 24), "3")
    editor.press("s")
    editor.done()

    def carry_to_sow(name):
        editor.button("set-pig").click()
        editor.choose_pig(name)
        expect(editor.part("sow")).to_have_text(name)
        editor.press("Control+v", "Control+v")
        return editor.labels

    assert carry_to_sow(sow["name"]) == ["mid-estrus"]
    editor.done()
    assert carry_to_sow(sample.post("pigs/", name="Another sow")["name"]) == [""]
    editor.press("1")
    editor.saved()
    [eye] = stored_shapes(sample, {"id": editor.frame_id})
    assert (eye["box"], eye["side"], eye["label"]) == ([400, 200, 30, 24], "left", "not-estrus")


def test_a_flagged_frame_is_set_aside_and_its_comment_shown(editor, sample):
    frame = open_waiting(editor, sample, "tags")
    editor.press("Shift+F")
    editor.page.keyboard.type("<b>Mud</b> on the lens")
    editor.move_on("Enter")

    editor.open(label_url(sample, frame))
    expect(editor.part("flag-text")).to_have_text("Admin flagged this: <b>Mud</b> on the lens")
    editor.button("unflag").click()
    expect(editor.part("flagged")).to_be_hidden()
    assert sample.get(f"frames/{frame['id']}/")["flag"] is None


def test_a_filtered_queue_keeps_its_filter_from_frame_to_frame(editor, sample):
    sow = next(frame for frame in reversed(waiting_frames(sample, "eyes")) if frame["pig"])
    editor.open(f"/farms/{sample.farm}/label/eyes/?pig={sow['pig']}")
    expect(editor.part("filters")).to_have_text(sample.get(f"pigs/{sow['pig']}/")["name"])
    assert f"pig={sow['pig']}&frame=" in editor.page.url
    sows = set()
    while editor.frame_id:
        sows.add(sample.get(f"frames/{editor.move_on('d')}/")["pig"])
    assert sows == {sow["pig"]}

    editor.page.get_by_role("link", name="Clear the filter").click()
    expect(editor.part("filters")).to_have_count(0)


def test_the_history_key_waits_for_the_last_edit(editor, sample):
    frame = open_waiting(editor, sample, "eyes")
    editor.draw_box((400, 200, 30, 24), "2")
    editor.page.keyboard.press("y")
    editor.page.wait_for_url(f"**/frames/{frame['id']}/history/")
    assert [eye["label"] for eye in stored_shapes(sample, frame)] == ["pre-estrus"]


def test_a_second_reading_is_blind_and_leaves_the_label_alone(sample, open_page):
    frame = sample.get(f"frames/{waiting_frames(sample, 'eyes')[-1]['id']}/")
    sow = sample.post("pigs/", name="Read twice")["id"]
    sample.call("PATCH", f"frames/{frame['id']}/", json={"pig": sow})
    save_elsewhere(sample, frame, "late-estrus")
    sample.post("frames/bulk/", action="second-reading", frames=[frame["id"]])
    sample.add_member("second", "labeller")

    editor = EditorPage(open_page(sample.site, "second")).open(f"/farms/{sample.farm}/label/eyes/?pig={sow}")
    expect(editor.part("second-reading")).to_be_visible()
    assert (editor.frame_id, editor.labels) == (frame["id"], [])
    editor.draw_box((400, 200, 30, 24), "1")
    editor.done()
    editor.saved()
    assert [eye["label"] for eye in stored_shapes(sample, frame)] == ["late-estrus"]
    assert sample.rows("frames/", only="read-twice")[0]["id"] == frame["id"]
