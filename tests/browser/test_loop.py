import json

import pytest

from inference.dataset import read_dataset
from inference.evaluation import score
from inference.formats.labels import Annotation
from inference.spec import Detection
from tests.browser import site_pages as pages
from tests.browser.editor import EditorPage
from tests.browser.loop import go_round_the_loop
from tests.inference.real_data import real_data
from tests.running_site import running_site


def test_the_whole_loop_on_the_sample_herd(tmp_path, open_page):
    with running_site(tmp_path) as site:
        go_round_the_loop(site, open_page)


@pytest.mark.slow
def test_five_minutes_on_crowded_pens_give_prelabels_worth_approving(tmp_path, open_page):
    data = real_data("pens-crowded")
    frames = read_dataset(data / "test").frames
    with running_site(tmp_path) as site:
        page = open_page(site)
        pages.set_up(page, site)
        pages.upload(page, "Ear tags", data / "train")
        pages.map_classes(page, {"standing": "Tagged", "lying": "Both ears seen, no tag"})
        assert pages.upload_outcome(page)["Labels imported"] == 48
        section = pages.retrain(page, "Ear tags", 5, all_frames=True)
        pages.put_in_service(section)
        assert "Not yet evaluated" in section.inner_text()

        pages.upload(page, "Ear tags", [frame.path for frame in frames])
        assert pages.upload_outcome(page)["Frames added"] == 24
        pages.follow(page, "Home")
        page.get_by_text("Check 24 pre-labelled frames").wait_for(timeout=300_000)
        pages.follow(page, "Check")
        editor, shown = EditorPage(page).ready(), {}
        while editor.frame_id:
            frame = page.request.get(f"/api/farms/1/frames/{editor.frame_id}/").json()
            shown[frame["name"]] = frame["prelabels"]["objects"]
            editor.done()
        editor.saved()
        coco, _names = pages.export(page, "Ear tags")

    approved = [item for item in coco["annotations"] if item["attributes"]["provenance"] == "approved"]
    assert len(approved) == sum(map(len, shown.values()))
    found = [
        [Detection("pig", item["score"], {}, item["box"], item["mask"]) for item in shown[frame.path.name]]
        for frame in frames
    ]
    truths = [[Annotation("pig", item.box, item.mask) for item in frame.objects()] for frame in frames]
    scores = score(truths, found, ["pig"], "mask", min_score=0)
    print(json.dumps(scores))
    assert scores["ap50"] >= 0.90
