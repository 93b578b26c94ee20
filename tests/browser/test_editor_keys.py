"""Drawing without a pointer."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.editor import block, label_url, stored_pixels, stored_shapes
from tests.browser.scripted_model import ScriptedModel
from tests.pictures import new_jpeg

SIZE = (800, 500)


@pytest.fixture
def open_new(editor, sample):
    def open_new(task):
        upload = sample.upload(task, {"new.jpg": new_jpeg(SIZE)})
        [frame] = sample.rows("frames/", upload=upload["id"])
        editor.open(label_url(sample, frame))
        return frame

    return open_new


def creep(across=0, down=0):
    sideways = ["Shift+ArrowRight" if across > 0 else "Shift+ArrowLeft"] * abs(across)
    return sideways + ["Shift+ArrowDown" if down > 0 else "Shift+ArrowUp"] * abs(down)


def test_an_eye_is_boxed_and_then_the_arrows_move_the_box(editor, sample, open_new):
    frame = open_new("eyes")
    editor.press("ArrowUp", "Enter", *creep(3, 3), "Escape", "Enter", *creep(6, 4))
    expect(editor.part("hint")).to_contain_text("Enter lets go")
    editor.press("Space", "Enter", "3", "ArrowLeft")
    editor.saved()
    assert [eye["box"] for eye in stored_shapes(sample, frame)] == [[402, 253, 6, 4]]


def test_the_view_follows_the_cursor_to_the_frames_far_corner(editor, sample, open_new):
    frame = open_new("eyes")
    editor.press("ArrowUp", "+", "+", *["Control+ArrowRight", "Control+ArrowDown"] * 20)
    [(x, y)], stage = editor.on_screen([SIZE]), editor.stage.bounding_box()
    assert (x, y) == pytest.approx((stage["x"] + stage["width"], stage["y"] + stage["height"]), abs=1)
    editor.press("Control+Enter", *creep(-4, -4), "Shift+Enter", "1")
    editor.saved()
    assert stored_shapes(sample, frame)[0]["box"] == [796, 496, 4, 4]


def test_a_pig_is_outlined_reshaped_painted_and_tagged(editor, sample, open_new):
    frame = open_new("tags")

    def pig_after(*keys):
        editor.press(*keys)
        editor.saved()
        return stored_pixels(sample, frame)[0]

    corners = ["Enter", *creep(12), "Enter", *creep(0, 12), "Enter", *creep(-12), "Enter"]
    square = block(frame, 400, 250, 412, 262)
    assert np.array_equal(pig_after("ArrowUp", *corners, "Enter", "1"), square)

    wider = pig_after("Shift+V", "Enter", *creep(-2), "Enter")
    assert (wider & ~square).sum() == 12
    assert pig_after("Control+z", "b", "Enter", "Control+ArrowRight", "Enter")[262, 398:440].all()
    assert not pig_after("e", "[", "Enter", "Control+ArrowLeft", "Enter")[262, 398:440].any()

    editor.press("Control+z", "t", *creep(5, -5), "Enter")
    editor.saved()
    assert stored_shapes(sample, frame)[0]["tag_point"] == [403, 257]


def test_click_to_mask_takes_clicks_of_both_kinds_and_a_box(editor, sample, open_new):
    frame = open_new("tags")
    model, pig = ScriptedModel(editor), block(frame, 350, 200, 450, 300)
    editor.press("c", "1", "ArrowUp", "Enter", *creep(2), "Shift+Enter", "w", *creep(3, 4), "Enter")
    model.answer(pig, [400, 250, 1], [402, 250, 0], box=[402, 250, 3, 4])
    editor.saved()
    assert np.array_equal(stored_pixels(sample, frame), [pig])
