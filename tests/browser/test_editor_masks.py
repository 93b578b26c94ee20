"""The mask tools, judged by the pixels that the server ends up with."""

import io
import json
import zipfile

import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from inference import masks
from labeling.sample.pens import draw_pen
from tests.browser.editor import TABLET, EditorPage, block, label_url, rectangle, stored_pixels, stored_shapes
from tests.browser.prelabels import add_prelabels, proposed_pig
from tests.browser.scripted_model import ScriptedModel
from tests.pictures import jpeg_of, new_jpeg
from tests.running_site import wait_for


@pytest.fixture
def frame(sample):
    upload = sample.upload("tags", {"pen.jpg": new_jpeg((800, 500))})
    return sample.rows("frames/", upload=upload["id"])[0]


@pytest.fixture
def editor(sample, frame, open_page):
    return EditorPage(open_page(sample.site, "admin")).open(label_url(sample, frame))


@pytest.fixture
def assert_stored(editor, sample, frame):
    def assert_stored(*expected):
        editor.saved()
        assert np.array_equal(stored_pixels(sample, frame), expected)

    return assert_stored


def test_a_prelabels_corner_is_moved_and_the_rest_of_it_stays_exact(editor, sample, frame, assert_stored):
    rows, columns = np.indices((frame["height"], frame["width"]))
    pig = block(frame, 200, 100, 400, 300) | (np.hypot(rows - 200, columns - 200) < 90)
    pig &= np.hypot(rows - 200, columns - 220) > 30
    add_prelabels(sample.site, {frame["id"]: [proposed_pig(pig)]})
    expect(editor.proposals).to_have_count(1)

    editor.press("Tab", "Shift+V")
    editor.drag((400, 100), (450, 100))
    editor.drag((400, 300), (450, 300))
    wider = pig | block(frame, 400, 100, 450, 300)
    assert_stored(wider)

    editor.drag((450, 200), (520, 200))
    editor.saved()
    [pointed] = stored_pixels(sample, frame)
    assert (pointed & ~wider).sum() == pytest.approx(70 * 200 / 2, rel=0.02)
    editor.press("Delete")
    assert_stored(wider)
    assert stored_shapes(sample, frame)[0]["provenance"] == "corrected"


def test_masks_are_split_and_merged_and_the_tag_goes_with_its_piece(editor, sample, frame, assert_stored):
    editor.draw_polygon(rectangle(100, 100, 500, 200), "1")
    editor.press("t")
    editor.click((450.5, 150.5))
    editor.press("k")
    editor.click(*rectangle(300, 50, 550, 250))
    editor.press("Enter", "2")
    assert_stored(block(frame, 100, 100, 300, 200), block(frame, 300, 100, 500, 200))
    assert [pig["tag_point"] for pig in stored_shapes(sample, frame)] == [None, [450, 150]]

    for merge in (lambda: editor.click((400, 150)), lambda: editor.press("Tab", "m")):
        editor.click((150, 150))
        editor.press("m")
        merge()
        assert_stored(block(frame, 100, 100, 500, 200))
        [pig] = stored_shapes(sample, frame)
        assert (pig["label"], pig["tag_point"]) == ("tagged", [450, 150])
        editor.press("Control+z")
        assert editor.labels == ["tagged", "tag-lost"]


def test_the_head_is_magnified_where_it_is_clicked_or_tagged(editor):
    editor.draw_polygon(rectangle(100, 100, 500, 200), "1")
    *middle, whole = editor.magnified()
    assert middle == pytest.approx([300, 150], abs=1)

    editor.press("v")
    editor.click((130, 140))
    *middle, scale = editor.magnified()
    assert middle == pytest.approx([130, 140], abs=1)
    assert scale > 2 * whole

    editor.press("t")
    editor.click((150, 120), view="magnifier")
    editor.saved()
    editor.page.reload()
    editor.ready().click((400, 150))
    assert editor.magnified()[:2] == pytest.approx((150, 120), abs=1)


def test_a_locked_mask_cannot_be_changed_and_a_hidden_one_is_not_approved_unseen(
    editor, frame, assert_stored
):
    floor = editor.colour_at((120, 120))
    editor.draw_polygon(rectangle(100, 100, 300, 200), "1")
    editor.press("l", "2", "Delete")
    for tool in "be":
        editor.press(tool)
        editor.drag((200, 80), (200, 220))
    assert_stored(block(frame, 100, 100, 300, 200))
    assert editor.labels == ["tagged"]

    editor.objects.first.get_by_title("Lock").click()
    editor.press("v", "2", "Shift+H")
    assert (editor.labels, editor.colour_at((120, 120))) == (["tag-lost"], floor)
    editor.press("Space")
    assert editor.frame_id == frame["id"]
    assert editor.colour_at((120, 120)) != floor


def test_masks_stay_on_their_pigs_during_a_zoom(editor):
    editor.draw_polygon(rectangle(300, 200, 400, 300), "1")
    editor.press("Escape", "Escape")
    editor.saved()
    places = [(390, 290), (410, 290), (390, 310)]
    before = [editor.colour_at(place) for place in places]
    editor.page.evaluate("window.setTimeout = () => 1")  # the zoom never counts as over
    editor.press("+", "+")
    assert [editor.colour_at(place) for place in places] == before


def test_masks_are_kept_apart_by_choice(editor, frame, assert_stored):
    first, second = block(frame, 100, 100, 300, 200), block(frame, 250, 150, 450, 250)
    editor.draw_polygon(rectangle(100, 100, 300, 200), "1")
    editor.press("o")
    editor.draw_polygon(rectangle(250, 150, 450, 250), "1")
    editor.press("b")
    editor.drag((150, 150), (280, 170))
    assert_stored(first, second & ~first)

    editor.press("o", "Shift+P")
    editor.click(*rectangle(250, 150, 450, 250))
    editor.press("Enter")
    assert_stored(first, second)


def test_clicks_add_up_to_a_mask_and_undo_takes_one_back(editor, frame, assert_stored):
    model = ScriptedModel(editor)
    large, small = block(frame, 100, 100, 400, 200), block(frame, 100, 100, 300, 200)
    editor.press("c", "1")
    editor.click((150.5, 150.5))
    model.answer(None, [150, 150, 1])
    editor.press("Space")
    expect(editor.part("toast")).to_contain_text("A mask is on its way")
    model.answer(large, [150, 150, 1])

    editor.click((350.5, 150.5), button="right")
    model.answer(small, [150, 150, 1], [350, 150, 0])
    assert_stored(small)

    editor.press("Control+z")
    editor.drag((90, 90), (410, 210))
    model.answer(large, [150, 150, 1], box=[90, 90, 320, 120])
    assert_stored(large)


def test_a_mask_asked_for_ahead_is_used_by_the_click_and_by_nothing_else(editor, frame, assert_stored):
    model, pig = ScriptedModel(editor), block(frame, 100, 100, 300, 200)
    with editor.page.expect_response("**/segment/"):
        editor.press("c", "1")
    for x in (450, 150):
        editor.page.mouse.move(*editor.on_screen([(x + 0.5, 150.5)])[0])
        model.answer(pig if x == 150 else ~pig, [x, 150, 1])
        assert editor.labels == []

    editor.page.mouse.down()
    editor.page.mouse.up()
    assert_stored(pig)
    assert not model.asked


def test_a_tool_leaves_no_trace_of_where_it_has_been(editor):
    editor.draw_polygon(rectangle(100, 100, 300, 200), "1")
    editor.press("v")
    before = editor.stage.screenshot()
    for tool in ("b", "Shift+V", "x"):
        editor.press(tool)
        editor.drag((300, 200), (500, 300), (600, 100))
        editor.press("+", "f")
        editor.press("Escape" if tool == "x" else "Control+z")
    editor.press("v")
    wait_for(lambda: editor.stage.screenshot() == before, 10)


def test_a_click_outlines_a_pig_with_the_real_model(sample, open_page):
    pen = draw_pen([True] * 3, seed=5)
    upload = sample.upload("tags", {"pen.jpg": jpeg_of(pen.image)})
    [frame] = sample.rows("frames/", upload=upload["id"])
    pig = masks.decode(pen.objects[0].mask)
    editor = EditorPage(open_page(sample.site, "admin")).open(label_url(sample, frame))
    editor.press("c", "1")
    editor.click(np.argwhere(pig).mean(axis=0)[::-1].tolist())
    expect(editor.objects).to_have_count(1, timeout=300_000)
    editor.saved()
    [found] = stored_pixels(sample, frame)
    assert (found & pig).sum() / (found | pig).sum() > 0.7


def test_late_answers_neither_undo_a_later_click_nor_lose_a_pig(editor, frame, assert_stored):
    model = ScriptedModel(editor)
    stale, first, second = (block(frame, left, 100, left + 100, 200) for left in (50, 100, 400))
    editor.press("c", "1")
    editor.click((120.5, 150.5), (180.5, 150.5))
    editor.press("n")
    editor.click((450.5, 150.5))

    model.answer(second, [450, 150, 1])
    model.answer(first, [120, 150, 1], [180, 150, 1])
    model.answer(stale, [120, 150, 1])
    assert_stored(second, first)


def test_a_finger_repairs_a_prelabel_with_clicks(sample, frame, open_page):
    pig, repaired = proposed_pig(block(frame, 100, 100, 400, 200)), block(frame, 100, 100, 300, 200)
    add_prelabels(sample.site, {frame["id"]: [pig]})
    editor = EditorPage(open_page(sample.site, "admin", **TABLET)).open(label_url(sample, frame))
    model = ScriptedModel(editor)
    editor.tap((150, 150))
    for command in ("tool-segment", "clicks-exclude"):
        editor.button(command).tap()
    editor.tap((350, 150))

    model.answer(repaired, [pytest.approx(350, abs=1), pytest.approx(150, abs=1), 0], mask=pig["mask"])
    editor.saved()
    assert np.array_equal(stored_pixels(sample, frame), [repaired])


def test_without_the_model_the_reason_is_given_and_the_hand_tools_work(editor, frame, assert_stored):
    ScriptedModel(editor, "unavailable", "Its weights could not be downloaded.")
    editor.press("c")
    expect(editor.part("segment-unavailable")).to_contain_text("Its weights could not be downloaded.")
    editor.draw_polygon(rectangle(100, 100, 300, 200), "1")
    assert_stored(block(frame, 100, 100, 300, 200))
    expect(editor.part("segment-unavailable")).to_be_hidden()


def test_a_two_part_mask_with_a_hole_comes_out_of_an_export_pixel_for_pixel(editor, sample, frame):
    editor.draw_polygon(rectangle(100, 100, 300, 250), "1")
    for tool, corners in (("x", rectangle(150, 150, 200, 200)), ("Shift+P", rectangle(350, 100, 400, 150))):
        editor.press(tool)
        editor.click(*corners, corners[0])
    editor.done()
    editor.saved()

    path = f"exports/{sample.post('exports/', task='tags', with_images=False)['id']}/"
    wait_for(lambda: sample.get(path)["ready"])
    with zipfile.ZipFile(io.BytesIO(sample.call("GET", f"{path}download/").content)) as archive:
        coco = json.loads(archive.read("annotations.json"))
    [pig] = [found for found in coco["annotations"] if found["bbox"] == [100, 100, 300, 150]]
    drawn = block(frame, 100, 100, 300, 250) & ~block(frame, 150, 150, 200, 200)
    assert np.array_equal(masks.decode(pig["segmentation"]), drawn | block(frame, 350, 100, 400, 150))


def test_a_mask_lies_on_what_was_outlined_in_all_eight_exif_orientations(sample, open_page):
    stored = Image.new("RGB", (480, 320), "blue")
    stored.paste("red", (0, 0, 96, 96))
    # Where the red corner is seen: in orientations 5 to 8 the picture lies on its side.
    corners = [(0, 0), (384, 0), (384, 224), (0, 224), (0, 0), (224, 0), (224, 384), (0, 384)]
    files, exif = {}, Image.Exif()
    for orientation in range(1, 9):
        exif[ExifTags.Base.Orientation] = orientation
        files[f"{orientation}.jpg"] = jpeg_of(stored, exif=exif)
    frames = sample.rows("frames/", upload=sample.upload("tags", files)["id"])
    editor = EditorPage(open_page(sample.site, "admin"))

    for frame, (left, top) in zip(sorted(frames, key=lambda frame: frame["name"]), corners, strict=True):
        editor.open(label_url(sample, frame))
        assert editor.colour_at((left + 48, top + 48)) == pytest.approx((255, 0, 0), abs=12), frame["name"]
        editor.draw_polygon(rectangle(left + 8, top + 8, left + 88, top + 88), "1")
        editor.saved()

        [pig] = stored_pixels(sample, frame)
        pixels = np.asarray(Image.open(io.BytesIO(sample.call("GET", frame["image_url"]).content)))
        assert (pig.shape, pig.sum()) == ((320, 480) if frame["name"] < "5" else (480, 320), 80 * 80)
        assert pixels[pig].mean(axis=0) == pytest.approx((255, 0, 0), abs=12), frame["name"]
