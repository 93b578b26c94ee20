"""A lab's file, from the upload through the mapping screen to the undo."""

import pytest
from playwright.sync_api import expect

from tests.browser.site_pages import press
from tests.labeling.tables.files import real_file
from tests.running_site import running_site


@pytest.fixture(scope="module")
def farm(browser, tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site")) as site:
        yield site.set_up()


@pytest.fixture
def page(farm, open_page):
    return open_page(farm.site, "admin")


def send(page, farm, name, content, lab=""):
    page.goto(f"/farms/{farm.farm}/table-imports/")
    page.get_by_label("CSV or Excel file").set_input_files({"name": name, "mimeType": "", "buffer": content})
    page.get_by_label("Lab or program").fill(lab)
    press(page, "Read the file")


def figure(page, name):
    return page.locator(".figures > div", has_text=name).locator("dd")


def test_an_unclear_file_is_asked_about_once_for_its_lab_and_can_be_undone(page, farm):
    farm.post("pigs/", name="A1")
    send(page, farm, "week 14.csv", b"Round 1\n\nSow;Date;Gestagen\nA1;03/04/2026;5,5\nA1;;2\n", "North")
    page.get_by_label("Gestagen").select_option("P4")
    press(page, "Update the preview")
    page.get_by_label("Day first (3 April 2026)").check()
    page.get_by_label("gives no unit for P4").select_option("nmol/L")
    press(page, "Update the preview")
    expect(page.get_by_role("row", name="5 B It has no draw time.")).to_be_visible()
    press(page, "Import")
    expect(page.get_by_role("heading", name="What was imported")).to_be_visible()
    assert [result["reported"] for result in farm.rows("results/")] == ["5,5 nmol/L"]

    send(page, farm, "week 15.csv", b"Sow;Date;Gestagen\nA1;03/04/2026;6,5\n", "North")
    expect(page.get_by_text("P4 6,5 nmol/L · was 5,5 nmol/L")).to_be_visible()
    press(page, "Import")
    expect(page.get_by_role("heading", name="What was imported")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Undo the import")
    expect(page.get_by_role("heading", name="This import was undone")).to_be_visible()
    assert [result["reported"] for result in farm.rows("results/")] == ["5,5 nmol/L"]


def test_a_real_csv_goes_through_the_mapping_screen(page, farm):
    send(page, farm, "doves.csv", real_file("AllHorm_02042020_nomiss.csv"))
    for hormone in ("E2", "P4"):
        page.get_by_label(f"gives no unit for {hormone}").select_option("ng/mL")
    press(page, "Update the preview")
    page.get_by_label("Add them as provisional pigs").check()
    press(page, "Update the preview")
    page.get_by_label("The unit is right").check()
    press(page, "Update the preview")
    expect(page.locator(".problems li", has_text="It has no draw time.")).to_contain_text("18")
    previewed = figure(page, "New").inner_text()
    press(page, "Import")
    expect(page.get_by_role("heading", name="What was imported")).to_be_visible()
    expect(figure(page, "New")).to_have_text(previewed)
    assert int(previewed) > 450


def test_a_real_workbook_without_draw_times_adds_nothing_and_says_why(page, farm):
    send(page, farm, "doves.xlsx", real_file("parental_care_hormone_RIA_data_master.xlsx"))
    page.get_by_label("band_combo").select_option("pig")
    press(page, "Update the preview")
    expect(page.locator(".problems li", has_text="It has no draw time.")).to_be_visible()
    expect(figure(page, "New")).to_have_text("0")
    expect(page.get_by_role("button", name="Import", exact=True)).to_have_count(0)
