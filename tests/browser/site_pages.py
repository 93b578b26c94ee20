"""What a person does on the site's pages, outside the editor."""

import json
import zipfile

from playwright.sync_api import expect

from tests.running_site import PASSWORD


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def open_task(page, menu, task):
    page.locator("summary", has_text=menu).click()
    page.locator("details[open]").get_by_role("link", name=task, exact=True).click()


def create_account(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("E-mail or user name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)


def set_up(page, site):
    page.goto(site.link)
    create_account(page, "Admin")
    page.get_by_label("Farm name").fill("Test farm")
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Berlin")
    press(page, "Create the farm")
    expect(page.get_by_role("heading", name="Test farm")).to_be_visible()


def invite(admin, newcomer, role):
    admin.locator(".whoami summary").click()
    follow(admin, "Members and settings")
    admin.get_by_label("Who it is for").fill(role)
    admin.get_by_label(f"{role}:").check()
    press(admin, "Make an invitation link")
    newcomer.goto(admin.get_by_label("Invitation link").input_value())
    create_account(newcomer, role)
    press(newcomer, "Join the farm")
    expect(newcomer.get_by_role("heading", name="What to do next")).to_be_visible()
    return newcomer


def upload(page, task, paths, **details):
    """`paths` is a folder or a list of files; `details` are typed into the fields with those labels."""
    follow(page, "Frames")
    follow(page, "Upload")
    page.get_by_label("Choose files" if isinstance(paths, list) else "Choose a folder").set_input_files(paths)
    page.get_by_label(task, exact=True).check()
    for label, text in details.items():
        page.get_by_label(label).fill(text)
    press(page, "Upload")
    page.wait_for_url("**/uploads/*/")


def map_classes(page, ours_by_theirs):
    for theirs, ours in ours_by_theirs.items():
        page.get_by_label(theirs, exact=True).select_option(label=ours)
    press(page, "Add the frames")


def upload_outcome(page):
    figures = page.locator(".figures > div")
    expect(figures).to_have_count(4, timeout=120_000)
    return {name: int(count) for name, count in (text.split("\n") for text in figures.all_inner_texts())}


def retrain(page, task, minutes, *, all_frames=False):
    """Returns the task's part of the page, once the run shows its loss and time left."""
    follow(page, "Models")
    section = page.get_by_role("region", name=task)
    section.get_by_label("Minutes to train").fill(str(minutes))
    section.get_by_label("Learn from all frames").set_checked(all_frames)
    press(section, "Retrain")
    expect(section).to_contain_text("Loss", timeout=300_000)
    expect(section).to_contain_text("left")
    return section


def put_in_service(section):
    section.get_by_role("button", name="Put in service").first.click(timeout=600_000)
    expect(section.get_by_text("In service", exact=True)).to_be_visible()
    expect(section.get_by_role("progressbar")).to_have_count(0, timeout=300_000)


def export(page, task):
    """Returns the COCO file and the names of all files in the zip."""
    follow(page, "Export")
    page.get_by_label(task, exact=True).check()
    press(page, "Export COCO")
    with page.expect_download() as download:
        page.locator("#exports li").first.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        return json.loads(archive.read("annotations.json")), archive.namelist()
