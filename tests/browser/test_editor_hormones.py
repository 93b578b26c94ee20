"""Labelling beside the hormones."""

import uuid
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.editor import label_url, stored_shapes
from tests.pictures import new_jpeg

SURGE_AT = datetime.fromisoformat("2026-03-10T08:00+01:00")
EYE, OTHER_EYE = (100, 100, 40, 24), (400, 100, 40, 24)


def add_sow(api, **details):
    return api.post("pigs/", name=uuid.uuid4().hex[:6], **details)["id"]


def bleed(api, sow, hours, **values):
    readings = [{"analyte": name, "value": value, "unit": "ng/mL"} for name, value in values.items()]
    api.post("results/", pig=sow, drawn_at=(SURGE_AT + timedelta(hours=hours)).isoformat(), readings=readings)


def add_frame(api, hours=22, **details):
    taken_at = (SURGE_AT + timedelta(hours=hours)).isoformat()
    upload = api.upload("eyes", {"eye.jpg": new_jpeg((640, 360))}, taken_at=taken_at, **details)
    return api.rows("frames/", upload=upload["id"])[0]


def origins(api, frame):
    return [(shape["label"], shape["origin"]) for shape in stored_shapes(api, frame)]


@pytest.fixture
def in_heat(sample):
    sow = add_sow(sample)
    bleed(sample, sow, 0, P4="<0.2", LH="8")
    bleed(sample, sow, 24, P4="0.4")
    return sow


def test_one_key_takes_the_stage_and_a_new_result_shows_at_once(editor, sample, in_heat):
    frame = add_frame(sample, pig=in_heat)
    editor.open(label_url(sample, frame))
    expect(editor.part("verdict")).to_contain_text("Mid-estrus (firm)")
    expect(editor.part("verdict")).to_contain_text(
        "LH surge 22 h earlier, P4 still low 2 h later. Nearest draw 2"
    )
    editor.draw_box(EYE, "1")
    editor.draw_box(OTHER_EYE, "0")
    editor.press("e")
    editor.saved()
    assert origins(sample, frame) == [("mid-estrus", "hormones"), ("unreadable", "own")]

    bleed(sample, in_heat, -24, P4="30")
    expect(editor.part("verdict")).to_contain_text("No normal cycle fits")
    editor.press("Tab", "2", "e")
    expect(editor.page.get_by_text("The hormones give no stage")).to_be_visible()
    editor.saved()
    assert origins(sample, frame)[0] == ("pre-estrus", "own")


def test_a_label_against_a_firm_stage_asks_why_and_the_reviewer_reads_it(editor, sample, in_heat):
    frame = add_frame(sample, pig=in_heat)
    editor.open(label_url(sample, frame))
    editor.draw_box(EYE, "4")
    expect(editor.part("against-note")).to_be_visible()
    editor.press("Space")
    editor.page.get_by_label("Why do you differ?").fill("<b>Swelling gone</b>")
    editor.move_on("Enter")
    editor.saved()
    editor.open(f"/farms/{sample.farm}/review/eyes/")
    assert editor.frame_id == frame["id"]
    expect(editor.part("against-note")).to_have_text("Against the hormones: <b>Swelling gone</b>")


def test_each_eye_has_the_stage_of_the_sow_in_its_stall(editor, sample, in_heat):
    unbled, name = add_sow(sample), uuid.uuid4().hex[:6]
    pen, camera = (sample.post(rows, name=name)["id"] for rows in ("pens/", "cameras/"))
    moves = [{"pig": sow, "pen": pen, "stall": stall} for sow, stall in [(unbled, "1"), (in_heat, "2")]]
    sample.call("POST", "placements/", json={"at": "2026-03-01T08:00", "moves": moves})
    frame = add_frame(sample, camera=camera)
    regions = [{"stall": "1", "box": [0, 0, 320, 360]}, {"stall": "2", "box": [320, 0, 320, 360]}]
    view = {"pen": pen, "regions": regions, "frame": frame["id"], "since": "2026-03-01T08:00"}
    sample.post("camera-views/", camera=camera, **view)

    editor.open(label_url(sample, frame))
    editor.draw_box(OTHER_EYE, "4")
    expect(editor.part("verdict")).to_contain_text("Mid-estrus (firm)")
    editor.draw_box(EYE, "1")
    expect(editor.part("verdict")).to_be_hidden()
    expect(editor.part("against-note")).to_contain_text("Eye 1: Against the hormones")
    editor.press("Space")
    expect(editor.part("verdict")).to_contain_text("Mid-estrus (firm)")
    editor.press("Escape", "e")
    editor.saved()
    assert origins(sample, frame) == [("mid-estrus", "hormones"), ("not-estrus", "own")]

    editor.open(label_url(sample, frame))
    editor.press("2")
    editor.saved()
    editor.press("Control+z")
    editor.saved()
    assert origins(sample, frame)[0] == ("mid-estrus", "hormones")


def test_hidden_hormones_are_not_fetched_and_give_nothing_away(editor, sample, in_heat):
    first, second = add_frame(sample, pig=in_heat), add_frame(sample, pig=in_heat)
    editor.open(label_url(sample, first))
    editor.press("Shift+E")
    asked = []
    editor.page.on("request", lambda request: "/pigs/" in request.url and asked.append(request.url))
    before = sample.get("staging/agreement/")["hormones_hidden"]
    editor.open(label_url(sample, second))
    editor.draw_box(EYE, "4")
    editor.press("e")
    editor.done()
    editor.saved()
    assert (origins(sample, second), asked) == ([("late-estrus", "own")], [])
    assert sample.get("staging/agreement/")["hormones_hidden"] == before | {"eyes": before["eyes"] + 1}


def test_a_span_is_chosen_on_the_timeline_and_shown_before_it_is_staged(open_page, sample, in_heat):
    frames = [add_frame(sample, hours, pig=in_heat) for hours in (-40, 10, 20)]
    for frame in frames:
        shapes = [{"label": "not-estrus", "box": EYE}]
        sample.post(f"frames/{frame['id']}/labels/", id=str(uuid.uuid4()), shapes=shapes)
    page = open_page(sample.site, "admin")
    page.goto(f"/farms/{sample.farm}/pigs/{in_heat}/stage-span/")
    plot = page.get_by_role("application", name="LH")
    plot.hover()
    size = plot.bounding_box()
    page.mouse.down()
    page.mouse.move(size["x"] + size["width"] - 3, size["y"] + 20, steps=4)
    page.mouse.up()
    page.get_by_role("button", name="Show what would change").click()
    expect(page.locator(".figures")).to_contain_text("2 judged by a person")
    assert origins(sample, frames[1]) == [("not-estrus", "own")]
    page.get_by_role("button", name="Stage these eyes").click()
    expect(page.get_by_text("2 eyes have been staged.")).to_be_visible()
    assert [origins(sample, frame)[0][1] for frame in frames] == ["own", "hormones", "hormones"]
