"""Drawing, approving and reviewing, judged by what the server ends up with."""

import numpy as np
import pytest
from playwright.sync_api import expect

from inference import masks
from tests.browser.editor import (
    TABLET,
    EditorPage,
    label_url,
    open_waiting,
    rectangle,
    save_elsewhere,
    stored_shapes,
    waiting_frames,
)
from tests.browser.prelabels import add_prelabels


def test_an_eye_is_boxed_staged_and_finished(editor, sample):
    frame = open_waiting(editor, sample, "eyes")
    editor.drag((400, 200), (430, 224))
    editor.press("Space")
    expect(editor.part("toast")).to_contain_text("Choose this eye's stage")
    assert editor.frame_id == frame["id"]

    editor.press("3", "s")
    editor.done()
    editor.saved()

    [eye] = stored_shapes(sample, frame)
    assert (eye["label"], eye["side"], eye["box"]) == ("mid-estrus", "left", [400, 200, 30, 24])
    assert sample.get(f"frames/{frame['id']}/")["state"] == "labelled"


def test_a_box_is_mended_in_either_view_and_every_step_can_be_undone(editor, sample):
    frame = open_waiting(editor, sample, "eyes")
    editor.draw_box((400, 200, 30, 24), "1")

    def box_after(*keys):
        editor.press(*keys)
        editor.saved()
        return [eye["box"] for eye in stored_shapes(sample, frame)]

    editor.drag((410, 210), (420, 215))
    assert box_after() == [[410, 205, 30, 24]]
    editor.drag((441, 230), (445, 232), view="magnifier")
    assert box_after() == [[410, 205, 34, 26]]
    assert box_after("ArrowLeft", "ArrowLeft", "Shift+ArrowUp") == [[408, 205, 34, 25]]
    assert box_after("Delete") == []
    assert box_after(*["Control+z"] * 3) == [[410, 205, 34, 26]]
    assert box_after("Control+y") == [[408, 205, 34, 26]]


def test_a_box_lands_on_the_same_pixels_after_zooming_and_panning(editor, sample):
    frame = open_waiting(editor, sample, "eyes")
    whole = editor.view()
    editor.page.mouse.move(*editor.on_screen([(500, 250)])[0])
    editor.page.mouse.wheel(0, -600)
    editor.drag((500, 250), (470, 230), button="right")
    assert editor.view()[2] > 3 * whole[2]

    editor.draw_box((490, 240, 26, 18), "2")
    editor.press("f")
    editor.saved()
    assert editor.view() == whole
    assert [eye["box"] for eye in stored_shapes(sample, frame)] == [[490, 240, 26, 18]]


def test_her_hormones_follow_the_frames_sow_and_time(editor, sample):
    frame = open_waiting(editor, sample, "eyes")
    curves = editor.part("curves")
    expect(curves.get_by_role("application")).to_have_count(4)

    pig = sample.post("pigs/", name="<b>New sow</b>")
    editor.button("set-pig").click()
    editor.choose_pig("New sow")
    expect(editor.part("sow")).to_have_text("<b>New sow</b>")
    expect(editor.part("curves-note")).to_have_text("She has no lab results yet.")
    expect(curves).to_be_empty()

    editor.button("set-time").click()
    editor.part("time-input").fill("2026-03-10T08:00")
    editor.press("Enter")
    expect(editor.part("moment")).to_have_text("10 Mar 2026, 08:00")
    reading = {"analyte": "E2", "value": "41", "unit": "pg/mL"}
    sample.post("results/", pig=pig["id"], drawn_at="2026-03-10T05:00+01:00", readings=[reading])
    expect(curves).to_contain_text("41 pg/mL · 3 hrs before")
    assert sample.get(f"frames/{frame['id']}/")["taken_at"] == "2026-03-10T08:00:00+01:00"


def test_masks_are_outlined_cut_painted_and_erased_to_the_pixel(editor, sample):
    frame = open_waiting(editor, sample, "tags")
    editor.draw_polygon(rectangle(100, 100, 300, 250), "2")
    for tool, corners in (("x", rectangle(150, 150, 200, 200)), ("Shift+P", rectangle(350, 100, 400, 150))):
        editor.press(tool)
        editor.click(*corners, corners[0])
    editor.press("i")
    editor.choose_pig("G-203")
    editor.saved()

    expected = np.zeros((frame["height"], frame["width"]), bool)
    expected[100:250, 100:300] = expected[100:150, 350:400] = True
    expected[150:200, 150:200] = False
    [pig] = stored_shapes(sample, frame)
    assert (masks.decode(pig["mask"]) == expected).all()
    assert (pig["label"], sample.get(f"pigs/{pig['pig']}/")["name"]) == ("tag-lost", "G-203")

    editor.press("e")
    editor.drag((250, 80), (250, 270))
    editor.press("b", "n", "1")
    editor.drag((500, 400), (600, 400))
    editor.saved()

    erased, painted = stored_shapes(sample, frame)
    expected[:, 234:266] = False
    assert (masks.decode(erased["mask"]) == expected).all()
    assert (painted["label"], painted["box"], painted["pig"]) == ("tagged", [484, 384, 132, 32], None)


def test_keys_are_text_in_a_dialog_and_commands_the_moment_it_closes(editor, sample):
    open_waiting(editor, sample, "eyes")
    editor.draw_box((400, 200, 30, 24), "1")
    editor.press("i", "3")
    assert editor.labels == ["not-estrus"]

    editor.part("pig-search").evaluate("""field => {
        field.closest("dialog").close();
        field.dispatchEvent(new KeyboardEvent("keydown", {key: "2", bubbles: true}));
    }""")
    assert editor.labels == ["pre-estrus"]


def test_space_finishes_an_empty_frame_after_tab_has_strayed_to_a_link(editor, sample):
    frame = open_waiting(editor, sample, "eyes")
    editor.press("Tab")
    expect(editor.page.locator("a:focus")).to_have_count(1)
    editor.done()
    editor.saved()
    assert stored_shapes(sample, frame) == []


def test_an_open_outline_is_not_left_behind(editor, sample):
    frame = open_waiting(editor, sample, "tags")
    editor.click((100, 100), (300, 100), (300, 250), (50, 400))
    editor.press("Space", "d")
    assert editor.frame_id == frame["id"]

    editor.press("Backspace", "Enter", "1")
    editor.saved()
    [pig] = stored_shapes(sample, frame)
    assert pig["box"] == pytest.approx([100, 100, 200, 150], abs=1)


def test_prelabels_arrive_live_and_are_approved_corrected_or_rejected(editor, sample):
    frame = open_waiting(editor, sample, "eyes")
    found = [
        {"label": "pre-estrus", "score": score, "box": [x, 200.5, 26.25, 20]}
        for x, score in ((100, 0.9), (200, 0.5), (300, 0.7), (400, 0.8))
    ]
    add_prelabels(sample.site, {frame["id"]: found})
    expect(editor.proposals).to_have_count(4)
    expect(editor.objects.first).to_contain_text("50%")
    expect(editor.button("done")).to_contain_text("Approve")

    editor.press("Tab", "Delete", "Tab", "4")
    expect(editor.proposals).to_have_count(2)
    editor.done()
    editor.saved()

    assert [(eye["box"][0], eye["label"], eye["provenance"]) for eye in stored_shapes(sample, frame)] == [
        (200, "pre-estrus", "approved"),
        (400, "late-estrus", "corrected"),
        (100, "pre-estrus", "approved"),
    ]
    editor.move_on("a")
    assert (editor.frame_id, editor.proposals.count()) == (frame["id"], 0)
    seen = sample.site.run_python(
        "from labeling.footage.models import Frame\n"
        f"label = Frame.objects.get(pk={frame['id']}).label\n"
        "print(label.hormones_visible, label.prelabels_visible)"
    )
    assert seen.split() == ["True", "True"]

    editor.open(f"/farms/{sample.farm}/review/eyes/?frame={frame['id']}")
    expect(editor.objects).to_contain_text(["as pre-labelled", "corrected", "as pre-labelled"])


def test_a_held_key_approves_one_frame_and_the_next_needs_no_network(editor, sample):
    first, second = waiting_frames(sample, "tags")[:2]
    pixels = np.zeros((first["height"], first["width"]), bool)
    pixels[50:90, 60:160] = True
    pig = {"label": "tagged", "score": 0.9, "box": [60, 50, 100, 40], "mask": masks.encode(pixels)}
    add_prelabels(sample.site, {first["id"]: [pig], second["id"]: [pig]})
    editor.open(label_url(sample, first))
    editor.page.wait_for_load_state("networkidle")

    editor.page.context.set_offline(True)
    for _ in range(4):
        editor.page.keyboard.down("Space")
        editor.ready()
    assert editor.frame_id not in {first["id"], None}
    expect(editor.part("save-state")).to_contain_text("Frames kept in this browser: 1")
    editor.page.context.set_offline(False)
    editor.saved()

    [approved] = stored_shapes(sample, first)
    assert (approved["provenance"], approved["mask"]) == ("approved", pig["mask"])
    assert sample.get(f"frames/{second['id']}/")["revision"] is None


def test_a_reviewer_accepts_or_sends_back_and_the_labeller_is_told_why(editor, sample, open_page):
    sample.add_member("reviewer", "reviewer")
    review = EditorPage(open_page(sample.site, "reviewer")).open(f"/farms/{sample.farm}/review/eyes/")
    before = review.labels
    review.press("Delete", "0")
    assert review.labels == before != []

    accepted = review.done()
    returned = review.send_back("The box is <too> wide")
    states = [sample.get(f"frames/{frame}/")["state"] for frame in (accepted, returned)]
    assert states == ["accepted", "returned"]

    editor.open(f"/farms/{sample.farm}/label/eyes/")
    assert editor.frame_id == returned
    expect(editor.part("returned")).to_have_text("Reviewer sent this back: The box is <too> wide")
    editor.done()
    editor.saved()
    assert sample.get(f"frames/{returned}/")["state"] == "labelled"


def test_a_verdict_is_not_given_on_a_label_that_has_changed(editor, sample):
    editor.open(f"/farms/{sample.farm}/review/eyes/")
    frame = sample.get(f"frames/{editor.frame_id}/")
    save_elsewhere(sample, frame, "unreadable")

    editor.press("Space")
    expect(editor.part("toast")).to_contain_text("This label has changed")
    assert editor.labels == ["unreadable"]
    assert sample.get(f"frames/{frame['id']}/")["state"] == "labelled"


def test_a_viewer_can_look_but_not_change(sample, open_page):
    sample.add_member("viewer", "viewer")
    frame = sample.rows("frames/", task="tags", state="labelled")[-1]
    editor = EditorPage(open_page(sample.site, "viewer")).open(f"/farms/{sample.farm}/frames/{frame['id']}/")
    before = editor.labels

    editor.press("Tab", "0", "Delete", "Space", "d", "?")
    expect(editor.part("help-dialog")).to_contain_text("Show the whole frame")
    expect(editor.part("magnifier-empty")).to_be_hidden()
    assert (editor.frame_id, editor.labels) == (frame["id"], before)


def test_fingers_alone_label_a_frame_and_a_pinch_draws_nothing(sample, open_page):
    editor = EditorPage(open_page(sample.site, "admin", **TABLET))
    frame = open_waiting(editor, sample, "eyes")
    scale = editor.view()[2]

    editor.touch([(450, 250), (400, 250)], [(500, 280), (550, 310)])
    assert editor.view()[2] > 2 * scale
    assert editor.labels == []

    editor.touch([(460, 250), (490, 270)])
    for command in ("class-late-estrus", "side-right", "done"):
        editor.button(command).tap()
    editor.saved()
    [eye] = stored_shapes(sample, frame)
    assert (eye["label"], eye["side"], eye["box"]) == ("late-estrus", "right", [460, 250, 30, 20])
    assert editor.page.evaluate("document.documentElement.scrollWidth") == TABLET["viewport"]["width"]


def test_skipped_frames_come_round_again_at_the_end_of_the_queue(editor, sample):
    editor.open(f"/farms/{sample.farm}/label/tags/")
    skipped = []
    while editor.frame_id:
        skipped.append(editor.move_on("d"))
    assert len(set(skipped)) == len(skipped) > 4
    expect(editor.part("some-left")).to_be_visible()

    editor.button("restart").click()
    expect(editor.stage).to_have_attribute("data-frame", str(skipped[0]))
