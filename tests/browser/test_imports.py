import pytest
from playwright.sync_api import expect

from tests.browser import site_pages as pages
from tests.inference.formats.files import zipped
from tests.pictures import new_jpeg
from tests.running_site import running_site


@pytest.fixture
def admin(browser, tmp_path):
    with running_site(tmp_path) as site:
        yield site.set_up()


def test_a_labelimg_folder_is_previewed_imported_and_taken_back(admin, open_page, tmp_path):
    admin.post("pigs/", name="A17")
    files = {"classes.txt": "Non-estrus\n<b>eye</b>"}
    for number in range(3):
        stem = f"A17_20260310_08000{number}"
        files |= {f"{stem}.jpg": new_jpeg(), f"{stem}.txt": f"{number % 2} .5 .5 .2 .2"}
    files |= {f"lost{number}.txt": "0 .5 .5 .2 .2" for number in range(25)}
    (tmp_path / "eyes.zip").write_bytes(zipped(files))
    page = open_page(admin.site, "admin")
    pages.upload(page, "Eyes", [tmp_path / "eyes.zip"])

    plan = page.locator("#plan")
    expect(page.get_by_label("Non-estrus", exact=True)).to_have_value("not-estrus")
    expect(page.get_by_role("img", name="An example of Non-estrus")).to_have_count(2)
    expect(plan).to_contain_text("Still to be matched: <b>eye</b>")
    page.get_by_label("<b>eye</b>", exact=True).select_option(label="Leave these out")
    page.get_by_label("Take each sow's tag from").select_option(label="Part 1 of the file's name: A17")
    page.get_by_label("Take times from the files' names").check()
    expect(plan.locator("dd")).to_have_text(["3", "2", "3", "3"])
    pages.press(page, "Next")
    expect(plan.locator(".problems li")).to_have_count(5)
    assert not admin.rows("frames/")

    pages.press(page, "Add the frames")
    outcome = pages.upload_outcome(page)
    assert outcome == {"Frames added": 3, "Labels imported": 2, "Already here": 0, "Problems": 25}
    assert all(frame["pig"] and frame["time_origin"] == "file-name" for frame in admin.rows("frames/"))
    page.on("dialog", lambda dialog: dialog.accept())
    pages.press(page, "Take this upload back")
    expect(page.get_by_text("This upload was taken back.")).to_be_visible()
    assert not admin.rows("frames/")
