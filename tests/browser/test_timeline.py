"""A pig's hormones, labels and predictions on one time axis."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor import EditorPage
from tests.browser.prelabels import add_prelabels


@pytest.fixture
def page(sample, open_page):
    return open_page(sample.site, "admin")


def open_pig(page, sample, name):
    [pig] = sample.rows("pigs/", search=name)
    page.goto(f"/farms/{sample.farm}/pigs/{pig['id']}/")
    expect(page.locator('[data-part="timeline"]')).not_to_have_attribute("aria-busy", "true")
    return sample.get(f"pigs/{pig['id']}/timeline/")


def tip(page):
    return page.locator('[data-part="tip"]')


def find_mark(page, row, number):
    """Step to a row's mark with the keys, and return where it is on screen."""
    plot = page.get_by_role("application", name=row)
    for key in ("Home", *["ArrowRight"] * number):
        plot.press(key)
    ring = plot.locator(".chart-ring").bounding_box()
    return ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2


def test_what_happened_at_one_moment_lines_up_at_any_zoom(page, sample):
    [pig] = sample.rows("pigs/", search="S-101")
    label = sample.get(f"pigs/{pig['id']}/timeline/")["labels"][3]
    found = {"label": "late-estrus", "score": 0.62, "box": [300, 200, 28, 22]}
    add_prelabels(sample.site, {label["frame"]: [found]})
    reading = {"analyte": "E2", "value": ">90", "unit": "pg/mL"}
    sample.post("results/", pig=pig["id"], drawn_at=label["at"], readings=[reading])
    results = open_pig(page, sample, "S-101")["results"]
    draw = [result["comparator"] for result in results if result["analyte"] == "E2"].index(">")

    for _zoom in range(2):
        labelled, _y = find_mark(page, "Labels", 3)
        drawn, _y = find_mark(page, "Estradiol", draw)
        expect(tip(page)).to_contain_text("E2 > 90 pg/mL")
        predicted, _y = find_mark(page, "Eyes model 1", 0)
        expect(tip(page)).to_contain_text("Late estrus")
        expect(tip(page)).to_contain_text("62% sure")
        assert [drawn, labelled] == pytest.approx([predicted] * 2, abs=1)
        page.get_by_role("button", name="Zoom in").click()


def test_a_mark_shows_its_crop_and_opens_its_frame_even_for_a_viewer(sample, open_page):
    sample.add_member("viewer", "viewer")
    page = open_page(sample.site, "viewer")
    label = open_pig(page, sample, "G-202")["labels"][0]
    expect(page.locator('[data-part="no-results"]')).to_be_visible()
    place = find_mark(page, "Labels", 0)
    page.keyboard.press("Escape")
    expect(tip(page)).to_be_hidden()

    page.mouse.move(*place)
    expect(tip(page).locator("img")).not_to_have_js_property("naturalWidth", 0)
    page.mouse.click(*place)
    page.wait_for_url("**/frames/**")
    assert EditorPage(page).ready().frame_id == label["frame"]


def test_dragging_zooms_every_row_and_all_brings_the_whole_back(page, sample):
    open_pig(page, sample, "S-102")

    def gap():
        return find_mark(page, "Labels", 1)[0] - find_mark(page, "Labels", 0)[0]

    whole = gap()
    plot = page.get_by_role("application", name="Progesterone").bounding_box()
    page.mouse.move(plot["x"] + 1, plot["y"] + 5)
    page.mouse.down()
    page.mouse.move(plot["x"] + plot["width"] / 2, plot["y"] + 5, steps=4)
    page.mouse.up()
    assert gap() == pytest.approx(2 * whole, rel=0.02)

    page.get_by_role("button", name="All", exact=True).click()
    assert gap() == pytest.approx(whole, abs=1)


def test_earlier_models_are_folded_away_and_new_predictions_appear_live(page, sample):
    label = open_pig(page, sample, "S-104")["labels"][0]
    found = {"label": "unreadable", "score": 0.5, "box": [1, 1, 9, 9]}
    for _model in range(3):
        add_prelabels(sample.site, {label["frame"]: [found]})
    lanes = page.get_by_role("heading", name="Eyes model")
    expect(lanes).to_have_count(2)

    page.get_by_role("button", name="Show earlier models").click()
    expect(lanes).to_have_count(3)


def test_a_first_result_appears_without_reloading_and_claims_no_time_it_lacks(page, sample):
    pig = sample.post("pigs/", name="Newcomer")
    open_pig(page, sample, "Newcomer")
    expect(page.get_by_text("will appear here")).to_be_visible()

    reading = {"analyte": "P4", "value": "<0.2", "unit": "ng/mL"}
    sample.post("results/", pig=pig["id"], drawn_at="2026-03-10", readings=[reading])
    find_mark(page, "Progesterone", 0)
    expect(tip(page)).to_contain_text("10 Mar 2026, time not known")
    expect(page.get_by_text("not measured")).to_have_count(2)


def test_a_timeline_that_fails_to_load_says_so_and_can_be_tried_again(page, sample):
    page.route("**/timeline/", lambda route: route.abort())
    open_pig(page, sample, "S-103")
    page.unroute("**/timeline/")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("application")).to_have_count(5)
    expect(page.get_by_text("could not be loaded")).to_be_hidden()
