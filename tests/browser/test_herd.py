from playwright.sync_api import expect

from tests.browser.site_pages import follow, press


def open_herd(sample, open_page, path, **options):
    page = open_page(sample.site, "admin", **options)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/farms/{sample.farm}/{path}")
    return page


def drag(page, start, end):
    """Between two points given as shares of the picture."""
    box = page.locator('[data-part="canvas"]').bounding_box()
    for (x, y), act in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        act()


def test_regions_are_drawn_named_moved_and_kept(sample, open_page):
    camera = next(camera for camera in sample.rows("cameras/") if camera["name"] == "Stall 1")
    page = open_herd(sample, open_page, f"cameras/{camera['id']}/view/")
    page.get_by_label("Several stalls").check()
    drag(page, (0.1, 0.1), (0.4, 0.9))
    page.keyboard.type("1")
    drag(page, (0.9, 0.9), (0.6, 0.1))
    drag(page, (0.75, 0.5), (0.95, 0.5))
    drag(page, (0.5, 0.5), (0.5, 0.5))
    expect(page.locator(".region")).to_have_text(["1", "2"])
    press(page, "Save")
    expect(page.get_by_role("row", name="Stalls 1, 2")).to_be_visible()

    view = sample.rows("camera-views/", camera=camera["id"])[0]
    width = sample.get(f"frames/{view['frame']}/")["width"]
    assert [round(region["box"][0] / width, 1) for region in view["regions"]] == [0.1, 0.7]
    page.get_by_role("row", name="Stalls 1, 2").get_by_role("link", name="Correct").click()
    expect(page.locator(".region")).to_have_text(["1", "2"])


def test_a_heat_check_is_entered_by_the_row(sample, open_page):
    page = open_herd(sample, open_page, "events/")
    follow(page, "Enter by the row")
    page.get_by_role("radiogroup", name="S-102").get_by_label("Stood").check()
    press(page, "Did not stand for all the rest")
    page.get_by_label("Note").fill("Morning round")
    press(page, "Save the events")
    expect(page.get_by_role("status")).to_contain_text("events are on record")
    findings = [event["finding"] for event in sample.rows("events/") if event["note"] == "Morning round"]
    assert (findings.count("standing"), len(findings)) == (1, page.get_by_role("radiogroup").count())


def test_a_provisional_pig_is_merged_and_parted_again(sample, open_page):
    stray = sample.post("pigs/", name="X-1", provisional=True)
    page = open_herd(sample, open_page, f"pigs/{stray['id']}/")
    follow(page, "Merge")
    page.get_by_label("Find by tag").fill("103")
    expect(page.get_by_role("link", name="Compare")).to_have_count(1)
    follow(page, "Compare")
    press(page, "Merge them")
    expect(page.get_by_role("heading", level=1)).to_have_text("S-103")
    expect(page.get_by_role("row", name="X-1")).to_be_visible()
    press(page, "Undo the merge")
    expect(page.get_by_role("row", name="X-1")).to_have_count(0)
    assert sample.get(f"pigs/{stray['id']}/") == stray
