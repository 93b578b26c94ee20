import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from inference import masks
from inference.formats.labels import Annotation
from tests.inference.formats.files import objects_of, read, told
from tests.inference.real_data import real_data

REAL_FILES = [
    "cvat-coco/car-damage/annotations/instances_default.json",
    *(f"roboflow-coco/sharks/{side}/_annotations.coco.json" for side in ("train", "valid", "test")),
]


def document(image=(), annotation=(), category=()):
    return {
        "images": [{"id": 1, "file_name": "a.jpg", "width": 40, "height": 30, "group": "pen", **dict(image)}],
        "annotations": [{"id": 9, "image_id": 1, "category_id": 2, "bbox": [1, 2, 3, 4], **dict(annotation)}],
        "categories": [{"id": 0, "name": ""}, {"id": 2, "name": "pig", **dict(category)}],
    }


def read_one(content, *pictures):
    return read({"labels.json": content}, *pictures)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_a_file_however_windows_saved_it(encoding):
    content = document({"file_name": "day 1\\a.jpg", "group": 7}, {"image_id": "1"}, {"name": " Säue\t"})
    labelled = read_one(json.dumps(content, ensure_ascii=False).encode(encoding))
    assert labelled.classes == {"Säue": 1}
    assert (labelled.images[0].file_name, labelled.images[0].group) == ("day 1/a.jpg", "7")
    assert objects_of(labelled) == [Annotation("Säue", (1, 2, 3, 4))]


@pytest.mark.parametrize("outline", [None, [], [[]]])
def test_an_empty_outline_means_a_box(outline):
    labelled = read_one(document(annotation={"segmentation": outline}))
    assert objects_of(labelled) == [Annotation("pig", (1, 2, 3, 4))]


@pytest.mark.parametrize(
    "outline",
    [[[2, 0, 3, 0, 3, 10, 2, 10]], {"size": [30, 40], "counts": [60, 10, 1130]}],
    ids=["polygon", "runs"],
)
def test_the_mask_decides_the_box(outline):
    labelled = read_one(document(annotation={"segmentation": outline, "bbox": [0, 0, 0, 0], "iscrowd": 1}))
    (item,) = objects_of(labelled)
    assert (item.box, masks.area(item.mask)) == ((2, 0, 1, 10), 10)
    assert "iscrowd" in told(labelled)


def test_pig_time_and_attributes_are_kept():
    details = {"pig": 17, "taken_at": "2026-03-10T08:00:00+01:00", "time_origin": "exif"}
    (image,) = read_one(document(details, {"attributes": {"side": "left", "deep": {"a": 1}}})).images
    assert (image.pig, image.taken_at) == ("17", datetime(2026, 3, 10, 7, tzinfo=UTC))
    assert (image.attributes, image.objects[0].attributes) == ({"time_origin": "exif"}, {"side": "left"})


def test_the_time_of_an_export_or_a_bare_day_is_no_time_of_a_picture():
    labelled = read_one(document({"date_captured": "2022-10-26T17:31:51+00:00", "taken_at": "2026-03-10"}))
    assert labelled.images[0].taken_at is None
    assert "skipped times" in told(labelled)


def test_eisegs_pictures_of_masks_are_not_taken_for_photographs():
    content = document({"file_name": "a.png"}) | {"info": ""}
    masks_beside = ["label/a.png", "label/a_pseudo.png", "label/a_cutout.png"]
    labelled = read({"label/annotations.json": content}, "a.png", *masks_beside)
    assert (labelled.images[0].path, labelled.not_photographs, labelled.unlabelled) == (
        "a.png",
        masks_beside,
        [],
    )


def test_results_are_predictions_and_give_way_to_labels():
    results = [
        {"file_name": name, "category": "sow", "bbox": [1, 1, 5, 5], "score": 0.5}
        for name in ("a.jpg", "b.jpg")
    ]
    first, second = read({"found.json": results, "labels.json": document()}, "a.jpg", "b.jpg").images
    assert (first.predicted, first.objects[0].category) == (False, "pig")
    assert (second.predicted, second.objects[0].score) == (True, 0.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "labels.json is empty"),
        (b'{"images": [', "not valid JSON"),
        (b"\x80\x81", "not saved as UTF-8"),
        ([], "holds no labels"),
        ({"images": []}, '"annotations" is missing'),
        (document() | {"images": [3]}, "images[0] is not valid"),
        (document() | {"images": [{"id": 1}]}, '"file_name" is missing in images[0]'),
        (document(category={"id": 0}), 'the id 0 to 2 of its "categories"'),
        (document(category={"name": " "}), "its class has an empty name"),
        (document(category={"name": "pig\0"}), "unprintable character U+0000"),
        (document(category={"name": "\ud800"}), "unprintable character U+D800"),
        (document({"group": "\x1b[32mpen"}), "a group contains the unprintable character U+001B"),
        (document({"file_name": "a\0.jpg"}), "name contains the unprintable character"),
        (document({"width": -40}), "size is given as -40x30"),
        (document({"width": 10**9}), "too large"),
        (document({"width": None}), "needs that picture"),
        (document(annotation={"category_id": 5}), "category 5, which the file does not list"),
        (document(annotation={"image_id": 5}), "annotations of images that it does not list: 1"),
        (document(annotation={"bbox": [1, 2, float("nan"), 4]}), "annotation 9 of a.jpg is unusable"),
        (document(annotation={"bbox": [50, 2, 3, 4]}), "outside the image"),
        (document(annotation={"segmentation": {"size": [30, 40], "counts": [1200]}}), "mask is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_cause(content, message):
    labelled = read_one(content)
    assert message in told(labelled)
    assert not objects_of(labelled)


def test_labels_drawn_on_a_turned_image_are_refused():
    labelled = read_one(document({"width": 30, "height": 40}), "a.jpg")
    assert "40x30 pixels, but its labels were drawn on 30x40" in labelled.images[0].fault
    assert not objects_of(labelled)


numbers = st.integers(-5, 60) | st.integers() | st.floats()
anything = st.recursive(
    st.none() | st.booleans() | numbers | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(st.sampled_from(["size", "counts"]), inner),
    max_leaves=12,
)


def changes(*keys):
    return st.dictionaries(st.sampled_from(keys), anything, max_size=1)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.builds(document, image=changes("id", "file_name", "width", "height", "group"))
    | st.builds(document, annotation=changes("id", "image_id", "category_id", "bbox", "segmentation"))
    | st.builds(document, category=changes("id", "name"))
    | st.lists(numbers, min_size=4, max_size=4).map(lambda box: document(annotation={"bbox": box}))
    | st.lists(numbers, min_size=6, max_size=8).map(
        lambda ring: document(annotation={"segmentation": [ring]})
    )
)
def test_any_value_gives_an_object_in_its_image_or_a_message(content):
    labelled = read_one(content)
    assert objects_of(labelled) or told(labelled)
    for item in objects_of(labelled):
        x, y, width, height = item.box
        assert 0 <= x < x + width <= labelled.images[0].width + 0.011
        assert 0 <= y < y + height <= labelled.images[0].height + 0.011


@pytest.mark.parametrize("name", REAL_FILES)
def test_real_exports_give_the_masks_that_pycocotools_gives(name):
    path = real_data("formats") / name
    labelled = read_one(path.read_bytes())
    objects = objects_of(labelled)
    theirs = COCO(path)
    records = [record for image in labelled.images for record in theirs.imgToAnns[image.id]]
    assert len(objects) == len(theirs.anns) > 0
    for item, record in zip(objects, records, strict=True):
        assert item.category == theirs.cats[record["category_id"]]["name"]
        if record["segmentation"]:
            assert item.mask["counts"] == theirs.annToRLE(record)["counts"].decode()
        else:
            assert item.box == pytest.approx(record["bbox"], abs=0.011)


def test_a_models_answer_stays_one_after_converting():
    assert read({"a.json": document({"predicted": True})}).images[0].predicted
    assert not read({"a.json": document()}).images[0].predicted
    mark = "<attributes><attribute><name>predicted</name><value>true</value></attribute></attributes>"
    assert read({"a.xml": f"<annotation>{mark}</annotation>"}, "a.jpg").images[0].predicted
