import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from inference import coco, masks
from inference.coco import read_coco
from inference.dataset import find_dataset
from inference.errors import InputError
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


def read(content):
    file = read_coco(content if isinstance(content, bytes) else json.dumps(content).encode(), "labels.json")
    return file, [
        item for image in file.images for item in image.objects(image.width or 40, image.height or 30)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_a_file_however_windows_saved_it(encoding):
    content = document({"file_name": "day 1\\a.jpg", "group": 7}, {"image_id": "1"}, {"name": " Säue\t"})
    file, objects = read(json.dumps(content, ensure_ascii=False).encode(encoding))
    assert file.classes == {"Säue": 1}
    assert (file.images[0].file_name, file.images[0].group) == ("day 1/a.jpg", "7")
    assert objects == [coco.CocoObject("Säue", (1, 2, 3, 4), None)]


@pytest.mark.parametrize("outline", [None, [], [[]]])
def test_an_empty_outline_means_a_box(outline):
    assert read(document(annotation={"segmentation": outline}))[1] == read(document())[1]


@pytest.mark.parametrize(
    "outline",
    [[[2, 0, 3, 0, 3, 10, 2, 10]], {"size": [30, 40], "counts": [60, 10, 1130]}],
    ids=["polygon", "runs"],
)
def test_the_mask_decides_the_box(outline):
    (item,) = read(document(annotation={"segmentation": outline, "bbox": [0, 0, 0, 0], "iscrowd": 1}))[1]
    assert (item.box, masks.area(item.mask)) == ((2, 0, 1, 10), 10)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "labels.json is empty"),
        (b'{"images": [', "not valid JSON"),
        (b"\x80\x81", "not valid JSON"),
        (b"[" * 200_000, "nested too deeply"),
        ([], 'no list of "images"'),
        (document() | {"images": [3]}, "not a JSON object"),
        (document() | {"images": [{"id": 1}]}, 'entry 1 of "images": "file_name" is missing'),
        (document(category={"id": 0}), 'the id 0 to 2 of its "categories"'),
        (document(category={"name": " "}), "category 2, which has an empty name"),
        (document(category={"name": "pig\0"}), '"name" contains the unprintable character U.0000'),
        (document(category={"name": "\ud800"}), '"name" contains the unprintable character U.D800'),
        (document({"group": "\x1b[32mpen"}), '"group" contains the unprintable character U.001B'),
        (document({"file_name": "a\0.jpg"}), '"file_name" contains the unprintable character'),
        (document({"width": -40}), '"width" is not valid'),
        (document({"width": 10**12}), "too large"),
        (document(annotation={"category_id": 5}), "category 5, which it does not list"),
        (document(annotation={"image_id": 5}), "image 5, which it does not list"),
        (
            document(annotation={"bbox": [1, 2, float("nan"), 4]}),
            'Annotation 9 of a.jpg .* "bbox" is not valid',
        ),
        (document(annotation={"bbox": [50, 2, 3, 4]}), "outside the image"),
        (document(annotation={"segmentation": {"size": [30, 40], "counts": [1200]}}), "mask is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_an_oversized_file_is_refused(monkeypatch):
    monkeypatch.setattr(coco, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read(document())


def test_labels_drawn_on_a_turned_image_are_refused():
    with pytest.raises(InputError, match="30x40 pixels, but its labels were drawn on 40x30"):
        read(document())[0].images[0].objects(30, 40)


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
    with suppress(InputError):
        file, (item,) = read(content)
        x, y, width, height = item.box
        assert 0 <= x < x + width <= (file.images[0].width or 40) + 0.011
        assert 0 <= y < y + height <= (file.images[0].height or 30) + 0.011


@pytest.mark.parametrize("name", REAL_FILES)
def test_real_exports_give_the_masks_that_pycocotools_gives(name):
    path = real_data("formats") / name
    file, objects = read(path.read_bytes())
    theirs = COCO(path)
    records = [record for image in file.images for record in theirs.imgToAnns[image.record["id"]]]
    assert len(objects) == len(theirs.anns) > 0
    for item, record in zip(objects, records, strict=True):
        assert item.category == theirs.cats[record["category_id"]]["name"]
        if record["segmentation"]:
            assert item.mask["counts"] == theirs.annToRLE(record)["counts"].decode()
        else:
            assert item.box == pytest.approx(record["bbox"], abs=0.011)


@pytest.mark.parametrize(("name", "count"), [("cvat-coco/car-damage", 2), ("roboflow-coco/sharks/train", 7)])
def test_real_exports_are_paired_with_their_images(name, count):
    frames = find_dataset(real_data("formats") / name).frames
    assert len(frames) == count
    assert all(frame.read()[0].size == (frame.labels.width, frame.labels.height) for frame in frames)
