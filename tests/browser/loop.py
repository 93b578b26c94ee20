"""The product's main job, from the printed link to an export, in a browser and on the sample herd."""

import json
import zipfile
from datetime import date, timedelta

from playwright.sync_api import expect
from pycocotools.coco import COCO

from labeling.sample.eyes import draw_sow
from labeling.sample.pens import draw_pen
from tests.browser import site_pages as pages
from tests.browser.editor import EditorPage
from tests.browser.site_pages import follow, press
from tests.pictures import jpeg_of

TRAINING_MINUTES = 0.6
DRAW_DAY = date.today() - timedelta(days=2)  # noqa: DTZ011 (two days back is past in every zone)


def go_round_the_loop(site, open_page):
    admin = open_page(site)
    pages.set_up(admin, site)
    press(admin, "Open the sample herd")
    expect(admin.get_by_text("Train a first model").first).to_be_visible(timeout=60_000)
    vet = pages.invite(admin, open_page(site), "Veterinarian")
    reviewer = pages.invite(admin, open_page(site), "Reviewer")

    add_a_pig_a_pen_and_a_camera(vet)
    import_a_zip_with_labels(vet, site.folder)
    enter_lab_results(vet)
    label_an_eye_beside_her_hormones(vet, site.folder)
    label_a_pig(vet)
    for task in ("Eyes", "Ear tags"):
        retrain_and_put_in_service(vet, task)
    approve_correct_and_reject_prelabels(vet)
    see_a_new_upload_prelabelled(vet, site.folder)
    review_and_audit(reviewer, vet)
    export_both_tasks(reviewer)

    follow(admin, "Home")
    admin.once("dialog", lambda dialog: dialog.accept())
    press(admin, "Remove the sample herd")
    expect(admin.get_by_role("heading", name="Test farm")).to_be_visible()
    assert not [path for path in (site.folder / "data/files").rglob("*") if path.is_file()]
    assert "Traceback" not in site.log


def add_a_pig_a_pen_and_a_camera(page):
    follow(page, "Pigs")
    follow(page, "Pens and cameras")
    page.get_by_label("Pen name").fill("Service house")
    press(page, "Add the pen")
    page.get_by_label("Camera name").fill("Door camera")
    page.get_by_label("Looks at").select_option(label="Service house")
    press(page, "Add the camera")
    expect(page.get_by_role("row", name="Door camera")).to_contain_text("Service house")
    follow(page, "Pigs")
    page.get_by_label("Ear tag number").fill("S-900")
    page.locator("form[method=post]").get_by_label("Pen", exact=True).select_option(label="Service house")
    press(page, "Add the pig")
    expect(page.get_by_role("row", name="S-900")).to_contain_text("Service house")


def import_a_zip_with_labels(page, folder):
    coco = {
        "images": [],
        "annotations": [],
        "categories": [{"id": 1, "name": "ok"}, {"id": 2, "name": "bare"}],
    }
    with zipfile.ZipFile(folder / "pen.zip", "w") as archive:
        for number in range(3):
            drawing = draw_pen([True, False, True], seed=number)
            archive.writestr(f"pen/{number}.jpg", jpeg_of(drawing.image))
            coco["images"].append({"id": number, "file_name": f"{number}.jpg", "group": "old tool"})
            coco["annotations"] += [
                {"image_id": number, "category_id": 1 + (pig.label == "tag-lost"), "segmentation": pig.mask}
                for pig in drawing.objects
                if pig.label != "cannot-tell"
            ]
        archive.writestr("pen/cut.jpg", jpeg_of(drawing.image)[:5000])
        archive.writestr("pen/labels.json", json.dumps(coco))
    pages.upload(page, "Ear tags", [folder / "pen.zip"])
    pages.map_classes(page, {"ok": "Tagged", "bare": "Both ears seen, no tag"})
    outcome = pages.upload_outcome(page)
    assert outcome == {"Frames added": 3, "Labels imported": 3, "Already here": 0, "Problems": 1}
    expect(page.locator(".problems")).to_contain_text("pen/cut.jpg is damaged or cut off")


def enter_lab_results(page):
    follow(page, "Lab results")
    page.get_by_role("link", name="Blood round").first.click()
    page.get_by_label("Drawn on").fill(str(DRAW_DAY))
    page.get_by_label("E2 unit").select_option("pmol/L")
    for row, (clock, estradiol) in enumerate([("06:00", "110"), ("18:00", "150")], start=1):
        for column, text in {
            "Pig": "s-900",
            "E2": estradiol,
            "P4": "<0,2",
            "LH": "4.5",
            "Time": clock,
        }.items():
            page.get_by_label(f"{column}, row {row}", exact=True).fill(text)
    page.get_by_role("button", name="Save the round").click()
    expect(page.locator("#round-notice")).to_contain_text("Saved: 6 new")
    follow(page, "Lab results")
    expect(page.locator("#results")).to_contain_text("= 40.86 pg/mL")


def label_an_eye_beside_her_hormones(page, folder):
    drawing = draw_sow(7, "mid-estrus", seed=1)
    (folder / "her-eye.jpg").write_bytes(jpeg_of(drawing.image))
    details = {"Sow's tag": "S-900", "Taken at": f"{DRAW_DAY}T12:00"}
    pages.upload(page, "Eyes", [folder / "her-eye.jpg"], **details)
    assert pages.upload_outcome(page)["Frames added"] == 1
    follow(page, "See the frames")
    page.get_by_role("img", name="her-eye.jpg").click()
    editor = EditorPage(page).ready()
    expect(editor.part("curves").get_by_role("application", name="LH")).to_be_visible()
    editor.draw_box(drawing.objects[0].box, "3")
    editor.saved()
    page.reload()
    assert editor.ready().labels == ["mid-estrus"]
    editor.done()
    editor.saved()


def label_a_pig(page):
    pages.open_task(page, "Label", "Ear tags")
    editor = EditorPage(page).ready()
    editor.draw_polygon([(200, 200), (320, 210), (330, 270), (190, 260)], "2")
    editor.saved()
    page.reload()
    assert editor.ready().labels == ["tag-lost"]


def retrain_and_put_in_service(page, task):
    heard = []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(json.loads(text)))
    )
    section = pages.retrain(page, task, TRAINING_MINUTES)
    pages.put_in_service(section)
    reports = [event for event in heard if event.get("loss") and event.get("seconds_left")]
    assert reports[0]["progress"] < reports[-1]["progress"]
    follow(page, f"{task} model 1")
    expect(page.get_by_role("heading", name="On frames that it never saw")).to_be_visible()
    expect(page.get_by_text("Its scores say nothing about real pigs")).to_be_visible()


def approve_correct_and_reject_prelabels(page):
    pages.open_task(page, "Label", "Ear tags")
    editor = EditorPage(page).ready()
    editor.done()  # the frame that was started by hand
    assert editor.proposals.count() >= 4
    editor.done()

    count = editor.proposals.count()
    editor.objects.first.click()
    editor.press("Delete")
    editor.objects.first.click()
    editor.press("1" if editor.labels[0] != "tagged" else "2")
    assert len(editor.labels) == count - 1
    editor.done()
    editor.saved()

    pages.open_task(page, "Label", "Eyes")
    editor.ready()
    for _ in range(4):
        editor.done()
    editor.saved()


def see_a_new_upload_prelabelled(page, folder):
    (folder / "new").mkdir()
    (folder / "new/today.jpg").write_bytes(jpeg_of(draw_pen([True] * 4, seed=99).image))
    pages.upload(page, "Ear tags", folder / "new")
    assert pages.upload_outcome(page)["Frames added"] == 1
    follow(page, "See the frames")
    page.get_by_role("img", name="new/today.jpg").click()
    expect(EditorPage(page).ready().proposals.nth(2)).to_be_visible(timeout=60_000)


def review_and_audit(reviewer, vet):
    follow(reviewer, "Home")
    reviewer.locator(".steps li", has_text="Eyes").get_by_role("link", name="Review").click()
    editor = EditorPage(reviewer).ready()
    editor.done()
    editor.send_back("The box cuts off the lid.")
    follow(vet, "Home")
    follow(vet, "Correct")
    expect(vet.get_by_text("The box cuts off the lid.")).to_be_visible()

    follow(reviewer, "Pigs")
    follow(reviewer, "S-101")
    timeline = reviewer.locator('[data-part="timeline"]')
    for row in ("Estradiol", "Progesterone", "LH", "Labels", "Eyes model 1"):
        expect(timeline.get_by_role("heading", name=row).first).to_be_visible()


def export_both_tasks(page):
    coco, names = pages.export(page, "Ear tags")
    assert coco["info"]["simulated"]
    assert sorted(names) == sorted(["annotations.json", *(image["file_name"] for image in coco["images"])])
    assert sum(image["group"] == "old tool" for image in coco["images"]) == 3
    provenances = {item["attributes"]["provenance"] for item in coco["annotations"]}
    assert provenances == {"simulated", "imported", "drawn", "approved", "corrected"}
    reader = COCO()
    reader.dataset = coco
    reader.createIndex()
    assert all(reader.annToMask(item).sum() == item["area"] for item in coco["annotations"])

    coco, _names = pages.export(page, "Eyes")
    assert sum(image["accepted"] for image in coco["images"]) == 1
    hers = [item for item in coco["annotations"] if item["attributes"]["pig"] == "S-900"]
    assert [item["category_id"] for item in hers] == [3]
    assert any(item["attributes"]["provenance"] == "approved" for item in coco["annotations"])
