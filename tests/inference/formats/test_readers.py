import base64
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from inference import masks
from inference.formats.brush import decode_brush
from inference.formats.labels import Annotation
from inference.formats.reading import read_labels, read_picture
from inference.formats.sources import open_source
from tests.inference.formats.files import Memory, objects_of, read, told
from tests.inference.real_data import real_data
from tests.pictures import new_jpeg

seeded = settings(derandomize=True, deadline=None)
BOX = (4, 6, 20, 12)
RING = [[4, 6], [24, 6], [24, 18], [4, 18]]


def voc(name="pig", width=40, height=30):
    return (
        f'<annotation verified="yes"><filename>old.jpg</filename><size><width>{width}</width>'
        f"<height>{height}</height></size><object><name>{name}</name><difficult>1</difficult><bndbox>"
        "<xmin>4</xmin><ymin>6.0</ymin><xmax>24</xmax><ymax>18</ymax></bndbox></object></annotation>"
    )


def cvat(*shapes):
    return f'<annotations><image name="a.jpg" width="40" height="30">{"".join(shapes)}</image></annotations>'


def labelme(*shapes, **fields):
    listed = [{"label": "pig", "points": RING} | shape for shape in shapes]
    return {"shapes": listed, "imagePath": "..\\x\\a.jpg", "imageWidth": 40, "imageHeight": 30} | fields


def region(kind="rectanglelabels", **value):
    value = {"x": 10, "y": 20, "width": 50, "height": 40, kind: ["pig"]} | value
    return {"type": kind, "value": value, "original_width": 40, "original_height": 30}


def task(*results, image="/data/upload/1/6cdaa317-a.jpg", **fields):
    return [{"data": {"image": image}, "annotations": [{"result": list(results)}]} | fields]


BOXES = {
    "Pascal VOC": {"a.xml": voc()},
    "YOLO": {"a.txt": "1 0.35 0.4 0.5 0.4\n", "classes.txt": "cow\npig"},
    "LabelMe": {"a.json": labelme({"shape_type": "rectangle", "points": [[24, 6], [4, 18]]})},
    "CVAT XML": {"all.xml": cvat('<box label="pig" xtl="4" ytl="6" xbr="24" ybr="18"/>')},
    "Label Studio": {"all.json": task(region())},
}
OUTLINES = {
    "YOLO": {"a.txt": "0 .1 .2 .6 .2 .6 .6 .1 .6", "data.yaml": "names:\n  0: pig"},
    "LabelMe": {"a.json": labelme({})},
    "EISeg": {"a.json": [{"name": "pig", "labelIdx": 1, "points": RING}]},
    "CVAT XML": {"all.xml": cvat('<polygon label="pig" points="4,6;24,6;24,18;4,18"/>')},
    "Label Studio": {
        "all.json": task(region("polygonlabels", points=[[10, 20], [60, 20], [60, 60], [10, 60]]))
    },
}


@pytest.mark.parametrize(
    ("name", "files", "area"),
    [*((*one, None) for one in BOXES.items()), *((*one, 240) for one in OUTLINES.items())],
)
def test_every_format_gives_the_same_object(name, files, area):
    labelled = read(files, "a.jpg", "b.jpg")
    (found,) = objects_of(labelled)
    assert (found.category, found.box, found.mask and masks.area(found.mask)) == ("pig", BOX, area)
    assert (labelled.formats, labelled.images[0].path, labelled.unlabelled) == ([name], "a.jpg", ["b.jpg"])
    assert not labelled.problems


def test_voc_keeps_its_marks_and_takes_a_missing_size_from_the_picture():
    (image,) = read({"a.xml": voc(width=0, height=0)}, "a.jpg").images
    assert (image.file_name, image.width, image.attributes) == ("a.jpg", 40, {"verified": True})
    assert image.objects == [Annotation("pig", BOX, attributes={"difficult": True})]


def test_labels_saved_in_two_formats_count_once():
    labelled = read(BOXES["Pascal VOC"] | BOXES["YOLO"], "a.jpg")
    assert [image.label_file for image in labelled.images] == ["a.xml"]
    assert "a.txt: skipped images that have labels in a fuller format" in told(labelled)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_yolos_class_list_is_read_in_the_systems_encoding(encoding):
    names = "未发情\r\n发情前期\r\n发情中期\r\n发情后期".encode(encoding)
    labelled = read({"a.txt": "2 .5 .5 .1 .1\r\n\r\n".encode(encoding), "classes.txt": names}, "a.jpg")
    assert labelled.classes == {"发情中期": 1}


def test_yolo_tells_an_empty_image_from_an_unlabelled_one_and_a_prediction_from_a_label():
    files = {"a.txt": "", "c.txt": "1 .5 .5 .1 .1 0.75", "data.yaml": "names: [yes, no]"}
    labelled = read(files, "a.jpg", "b.jpg", "c.jpg")
    empty, predicted = labelled.images
    assert (empty.objects, empty.checked, labelled.unlabelled) == ([], True, ["b.jpg"])
    assert (predicted.predicted, predicted.objects[0].score, labelled.classes) == (True, 0.75, {"no": 1})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a.txt": "0 14 12 20 12", "classes.txt": "pig"},
            "line 1 of a.jpg is unusable: its numbers are not",
        ),
        ({"a.txt": "0 0,5 0,5 0,1 0,1"}, "line 1 is not numbers with points"),
        ({"a.txt": "3 .5 .5 .1 .1", "classes.txt": "pig"}, "class 3, but the list of classes has 1"),
        ({"a.txt": "0 .5 .5 .1", "classes.txt": "pig"}, "neither a box"),
        ({"a.txt": "0 .5 .5 .1 .1"}, "its classes go by their numbers"),
        ({"b.txt": "0 .5 .5 .1 .1"}, "does not give the size of b.jpg"),
        ({"a.txt": "0 .5 .5 .1 .1", "data.yaml": "names: [a"}, "data.yaml is not valid YAML"),
        ({"a.txt": "0 .5 .5 .1 .1 .4 .6", "data.yaml": "kpt_shape: [1, 2]"}, "is for key points"),
        ({"a.xml": voc(width=30, height=40)}, "showed the photo on its side"),
        ({"a.xml": voc().replace("24", "x")}, "its xmax is 'x', which is not a number"),
        ({"a.xml": voc()[:90]}, "a.xml is not valid XML"),
        ({"a.json": labelme({"points": [[1, 1], [2, 2]]})}, "at least three"),
        ({"a.json": labelme({"shape_type": "cuboid"})}, "'cuboid', which is not known"),
        ({"a.json": [{"image": "a.jpg", "annotator": 1, "annotation_id": 1}]}, "Export the project as JSON"),
    ],
)
def test_the_message_names_the_cause(files, message):
    assert message in told(read(files, "a.jpg"))


def test_labelme_joins_a_group_even_if_its_number_is_0():
    apart = {"points": [[30, 20], [35, 20], [35, 25], [30, 25]]}
    shapes = [{"group_id": 0}, apart | {"group_id": 0}, {"group_id": 0, "label": "tag"}, {}, apart]
    found = objects_of(read({"a.json": labelme(*shapes, {"label": "__ignore__"})}))
    assert [masks.area(one.mask) for one in found] == [265, 240, 240, 25]


@pytest.mark.parametrize("on", [1, 255])
def test_labelmes_mask_is_placed_at_its_corner(on):
    png = io.BytesIO()
    Image.fromarray(np.array([[on, 0, 0], [on, on, on]], np.uint8)).save(png, "PNG")
    shape = {
        "shape_type": "mask",
        "points": [[5.4, 7], [7.4, 8]],
        "mask": base64.b64encode(png.getvalue()).decode(),
    }
    (found,) = objects_of(read({"a.json": labelme(shape)}))
    assert (found.box, masks.area(found.mask)) == ((5, 7, 3, 2), 4)


def test_labelmes_own_copy_of_the_picture_is_used_where_the_file_is_missing():
    picture = new_jpeg((40, 30))
    source = Memory({"a.json": labelme({}, imageData=base64.b64encode(picture).decode())})
    assert read_picture(source, read_labels(source).images[0]) == picture


def test_cvats_runs_go_along_the_rows_of_their_own_box():
    painted = '<mask label="pig" rle="1, 3, 2" left="10" top="20" width="3" height="2"/>'
    (found,) = objects_of(read({"a.xml": cvat(painted)}))
    assert np.argwhere(masks.decode(found.mask)).tolist() == [[20, 11], [20, 12], [21, 10]]


def test_cvat_turns_a_box_about_its_centre_and_label_studio_about_its_corner():
    turned = cvat('<box label="pig" xtl="4" ytl="6" xbr="24" ybr="18" rotation="90"/>')
    assert objects_of(read({"a.xml": turned}))[0].box == (8, 2, 12, 20)
    assert objects_of(read({"a.json": task(region(x=50, rotation=90))}))[0].box == (8, 6, 12, 20)


def test_label_studio_gives_one_reading_of_a_task():
    def reading(name, **fields):
        return {"result": [region(rectanglelabels=[name])], **fields}

    readings = [reading("old", updated_at="2026-01"), reading("new", updated_at="2026-02")]
    readings.append(reading("skipped", updated_at="2026-03", was_cancelled=True))
    tasks = task(annotations=readings, predictions=[reading("guess")])
    tasks += task(image="/data/local-files/?d=day%201/b.jpg", annotations=[], predictions=[reading("guess")])
    labelled = read({"a.json": tasks}, "a.jpg", "day 1/b.jpg", "day 2/b.jpg")
    found = [(image.path, image.objects[0].category, image.predicted) for image in labelled.images]
    assert found == [("a.jpg", "new", False), ("day 1/b.jpg", "guess", True)]


@seeded
@given(st.lists(st.tuples(st.booleans(), st.integers(1, 8), st.sampled_from([0, 40, 255])), max_size=30))
def test_a_brush_stream_decodes_to_its_alpha(blocks):
    words = [word for _repeats, length, word in blocks for _ in range(length)]
    blocks += [(False, 1, 255)] * (4 - len(words) % 4 + 4)
    words += [255] * (4 - len(words) % 4 + 4)
    bits = f"{len(words):032b}00111" + "0010001101111111"
    for repeats, length, word in blocks:
        bits += f"{repeats:b}00{length - 1:03b}" + f"{word:08b}" * (1 if repeats else length)
    rle = [int(bits[at : at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8)]
    assert decode_brush(rle, len(words) // 4, 1)[0].tolist() == [word == 255 for word in words[3::4]]


odd = st.sampled_from(["", "-1", "nan", "1e999", "1e30", "0", "x", "[]", "null", '""', "\\ud800", "<a>", "٣"])


@settings(seeded, max_examples=500)
@given(st.sampled_from([*BOXES.values(), *OUTLINES.values()]), st.integers(0, 400), st.integers(0, 4), odd)
def test_no_damage_gives_a_crash_or_a_shape_outside_its_image(files, at, length, text):
    (name, content), *others = files.items()
    content = content if isinstance(content, str) else json.dumps(content)
    at %= len(content)
    labelled = read({name: content[:at] + text + content[at + length :], **dict(others)}, "a.jpg")
    told(labelled).encode()
    for image in labelled.images:
        for x, y, width, height in (found.box for found in image.objects):
            assert 0 <= x < x + width <= image.width + 0.011
            assert 0 <= y < y + height <= image.height + 0.011


@pytest.mark.parametrize(
    ("name", "images", "pictures", "objects", "outlined"),
    [
        ("cvat-coco/car-damage", 6, 2, None, None),
        ("cvat-xml/datumaro/for_images/export_project", 6, 6, 6, 3),
        ("cvat-xml/datumaro/for_video", 2, 2, 1, 0),
        ("cvat-xml/next-cvat-masks", 1, 0, 3, 3),
        ("cvat-xml/voc100/annotations.xml", 100, 0, 273, 0),
        ("label-studio/frontend-brush", 1, 0, 2, 2),
        ("label-studio/ml-backend-brush", 1, 1, 3, 3),
        ("label-studio/sdk-boxes-polygons/data_polygons.json", 1, 0, 1, 1),
        ("label-studio/sdk-mixed", 1, 0, 2, 1),
        ("labelimg-voc/raccoon", 5, 5, 9, 0),
        ("labelimg-voc/raccoon/annotations/raccoon-1.xml", 1, 1, 1, 0),
        ("labelimg-yolo/labelconvert", 5, 5, 13, 0),
        ("labelme/bbox", 1, 1, 3, 0),
        ("labelme/embedded", 1, 1, 4, 4),
        ("labelme/instance", 2, 2, 9, 9),
        ("labelme/primitives", 1, 1, 5, 3),
        ("roboflow-coco/sharks", 10, 10, 60, 17),
        ("roboflow-yolo/sharks", 10, 10, 60, None),
    ],
)
def test_real_exports_are_read_whole(name, images, pictures, objects, outlined):
    with open_source(real_data("formats") / name) as source:
        labelled = read_labels(source)
    found = objects_of(labelled)
    assert not labelled.unreadable
    assert not any(image.fault for image in labelled.images)
    assert (len(labelled.images), sum(bool(image.path) for image in labelled.images)) == (images, pictures)
    assert objects in {None, len(found)}
    assert outlined in {None, sum(bool(one.mask) for one in found)}
