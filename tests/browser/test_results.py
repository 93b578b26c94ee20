"""The blood round's grid and blind reading, under the keys."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

DAY = date.today() - timedelta(days=200)  # noqa: DTZ011
PASTE = """text => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const event = new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true});
    document.activeElement.dispatchEvent(event);
}"""


@pytest.fixture
def page(sample, open_page):
    return open_page(sample.site, "admin")


def open_round(page, sample, day):
    page.goto(f"/farms/{sample.farm}/results/round/")
    page.get_by_label("Drawn on").fill(str(day))
    cell(page, "Pig", 1).click()


def cell(page, column, row):
    return page.get_by_label(f"{column}, row {row}", exact=True)


def note(page, column, row):
    return cell(page, column, row).locator("+ small")


def keys(page, *strokes):
    for stroke in strokes:
        is_a_key = stroke.startswith(("Arrow", "Enter", "Tab", "Control"))
        (page.keyboard.press if is_a_key else page.keyboard.type)(stroke)


def saved(sample, day):
    results = sample.rows("results/", since=str(day), until=str(day))
    return sorted((one["analyte"], one["reported"], one["well"]) for one in results)


def test_a_round_is_typed_queried_kept_and_saved(page, sample):
    open_round(page, sample, DAY)
    keys(page, "S-101", "Enter", "S-999", "ArrowRight", "ArrowRight", "ND", "ArrowUp", "318")
    expect(note(page, "P4", 1)).to_contain_text("Is the unit right?")
    expect(note(page, "Pig", 2)).to_contain_text("No pig wears the tag S-999")
    keys(page, "Control+Enter")
    expect(note(page, "P4", 1)).to_be_empty()

    page.context.set_offline(True)
    keys(page, "ArrowDown", "ArrowLeft", "ArrowLeft", "S-102", "Control+s")
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    page.context.set_offline(False)
    page.reload()
    expect(note(page, "P4", 2)).to_contain_text("needs the assay's lower limit")
    keys(page, "Control+s")
    expect(cell(page, "P4", 2)).to_be_focused()
    assert not saved(sample, DAY)

    page.get_by_label("P4 lower limit").fill("0,2")
    keys(page, "Control+s")
    expect(page.locator("#round-notice")).to_contain_text("Saved: 2 new")
    assert saved(sample, DAY) == [("P4", "318 ng/mL", 1), ("P4", "ND", 1)]

    page.get_by_label("Add pigs from").select_option("The last round")
    expect(cell(page, "E2", 1)).to_be_focused()
    keys(page, "ArrowRight", "31.8", "Control+s")
    expect(note(page, "P4", 1)).to_have_text("Corrects 318 ng/mL")
    expect(page.get_by_label("Reason for correcting")).to_be_focused()
    keys(page, "Point left out", "Control+s")
    expect(page.locator("#round-notice")).to_contain_text("1 corrected")


def test_a_pasted_block_brings_its_units_and_wells_and_can_be_undone(page, sample):
    day = DAY - timedelta(days=1)
    open_round(page, sample, day)
    keys(page, "typed")
    block = "Sow\tTime\tP4 a (nmol/l)\tP4 b\tNote\r\nS-101\t7:30\t10\t14\tcalm\r\nS-102\t7:45\t<0,5\t\t\r\n"
    page.evaluate(PASTE, block)
    expect(note(page, "P4 second well", 1)).to_contain_text("Mean 3.774 · CV 24% is high")
    expect(page.locator("#round-notice")).to_contain_text("not pasted: Note")
    keys(page, "Control+z")
    expect(cell(page, "Pig", 1)).to_have_value("typed")
    expect(page.get_by_label("P4 unit")).to_have_value("ng/mL")
    page.evaluate(PASTE, block)
    keys(page, "Control+s")
    expect(page.locator("#round-notice")).to_contain_text("Saved: 3 new")
    assert saved(sample, day) == [("P4", "10 nmol/L", 1), ("P4", "14 nmol/L", 2), ("P4", "<0,5 nmol/L", 1)]


def test_a_batch_is_made_read_through_a_lost_connection_and_reported(page, sample, open_page):
    sample.add_member("reader", "labeller")
    page.goto(f"/farms/{sample.farm}/blind-batches/")
    page.get_by_label("Name").fill("Trial")
    page.get_by_label("Eyes", exact=True).fill("4")
    page.get_by_role("checkbox", name="Reader").check()
    page.get_by_role("button", name="Make the batch").click()
    expect(page.locator("#progress")).to_contain_text("0 of 4")

    reading = open_page(sample.site, "reader")
    reading.goto(f"{page.url}read/", wait_until="networkidle")

    def answer(place, key):
        expect(reading.get_by_text(f"Eye {place} of 4")).to_be_visible()
        expect(reading.get_by_role("button", name="Unreadable")).to_be_enabled()
        reading.keyboard.press(key)

    answer(1, "3")
    reading.keyboard.press("ArrowLeft")
    expect(reading.get_by_role("button", name="Mid-estrus")).to_have_attribute("aria-pressed", "true")
    reading.route("**/readings/", lambda route: route.abort())
    answer(1, "0")
    answer(2, "1")
    expect(reading.get_by_role("alert")).to_contain_text("No connection")
    reading.on("dialog", lambda dialog: dialog.accept())
    reading.reload()
    answer(3, "2")
    reading.unroute("**/readings/")
    answer(4, "4")
    expect(reading.get_by_text("4 read, all saved")).to_be_visible()

    expect(page.locator("#progress")).to_contain_text("4 of 4")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Close the batch").click()
    expect(page.get_by_role("heading", name="Read blind")).to_be_visible()
    [batch] = sample.rows("blind-batches/")
    blind = sample.get(f"blind-batches/{batch['id']}/report/")["blind"].values()
    assert [sum(score[name] for score in blind) for name in ("readings", "readable")] == [4, 3]
