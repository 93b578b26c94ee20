import io

import pytest
from PIL import Image

from labeling.annotations.sheet import untouched_frames
from labeling.footage.models import Frame
from labeling.training.services import put_in_service, take_out_of_service
from tests.farm import add_frame, add_model, add_prelabel, label, pig_mask


@pytest.fixture
def crops(admin):
    frame, model = add_frame(admin.farm, "tags"), add_model(admin.farm, "tags")
    return [add_prelabel(frame, model, pig_mask(left=left)) for left in (0, 10, 20, 30)]


def give(api, crops, *labels):
    verdicts = [{"id": crop.pk, "label": label} for crop, label in zip(crops, labels, strict=False)]
    return api("post", "crops/", {"task": "tags", "verdicts": verdicts})


def shown(api, frame):
    objects = api("get", f"frames/{frame.pk}/").json()["prelabels"]["objects"]
    return [(found["label"], found["checked"]) for found in objects]


def test_verdicts_fill_in_the_frame_but_do_not_make_it_a_label(api, crops):
    frame = crops[0].frame
    assert give(api, crops, "tagged", "tag-lost", "").json() == {"applied": 3}
    assert shown(api, frame) == [("tagged", True), ("tag-lost", True), ("tagged", False)]
    assert [crop["id"] for crop in api("get", "crops/?label=tagged").json()["results"]] == [crops[3].pk]
    assert Frame.objects.get().state == "waiting"
    assert api("post", "models/", {"task": "tags"}).status_code == 400
    crops[1].refresh_from_db()
    assert crops[1].label == "tagged"

    give(api, crops, None, None, None)
    assert shown(api, frame) == [("tagged", False)] * 4


def test_a_shape_names_the_model_that_it_came_from(admin, crops):
    revision = label(
        admin, crops[0].frame, pig_mask(left=0, prelabel=crops[0].pk), pig_mask(tag_point=[9, 12])
    )
    assert [shape["model"] for shape in revision.shapes] == [crops[0].prediction.model_id, None]
    assert [shape["tag_point"] for shape in revision.shapes] == [None, [9, 12]]


def test_a_change_of_model_does_not_throw_verdicts_away(api, admin, crops):
    model = crops[0].prediction.model
    put_in_service(admin, model)
    give(api, crops, "tag-lost")
    take_out_of_service(admin, model)
    assert not untouched_frames(admin.farm, "tags").exists()
    assert shown(api, crops[0].frame)[0] == ("tag-lost", True)


def test_verdicts_stop_at_other_tasks_farms_and_started_frames(api, api_of, admin, stranger, crops):
    assert give(api, crops, "mid-estrus").status_code == 400
    assert give(api_of(stranger), crops, "").json() == {"applied": 0}
    label(admin, crops[0].frame, finished=False)
    assert give(api, crops, "").json() == {"applied": 0}


def test_a_crop_dims_what_is_not_the_pig(api, crops):
    picture = Image.open(io.BytesIO(api("get", f"crops/{crops[2].pk}/image/").content)).convert("L")
    assert picture.getpixel((1, 1)) < 0.7 * picture.getpixel((112, 112))


def test_a_colleague_on_the_same_sheet_cannot_undo_a_correction(api, api_of, vet, crops):
    give(api, crops, "tag-lost")
    assert give(api_of(vet), crops, "tagged", "tagged").json() == {"applied": 1}
    give(api_of(vet), crops, None, None)
    assert shown(api, crops[0].frame)[:2] == [("tag-lost", True), ("tagged", False)]


def test_a_frame_in_someones_editor_is_not_on_the_sheet(api, api_of, vet, crops):
    api_of(vet)("post", "queue/", {"task": "tags"})
    assert api("get", "crops/").json()["results"] == []
