import csv
import io
import json
from pathlib import PurePosixPath
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pycocotools import mask as coco_mask

from inference import masks
from inference.formats.labels import Annotation, LabelledImage
from inference.formats.writing import WRITERS
from inference.formats.writing.base import Header
from inference.formats.writing.names import Names
from inference.formats.writing.outlines import trace
from inference.formats.writing.targets import Folder
from tests.inference.real_data import real_data

quickly = settings(derandomize=True, deadline=None, max_examples=150)


def write(folder, kind, *images, classes=("sow", "boar"), columns=()):
    header = Header("Farm", {name: number for number, name in enumerate(classes, 1)}, columns=columns)
    with WRITERS[kind](Folder(folder), header) as writer:
        paths = [writer.add(image) for image in images]
    return paths, " ".join(writer.notices)


def picture(*objects, name="a.jpg", **fields):
    return LabelledImage(name, 64, 48, list(objects), **fields)


def masked(pixels, category="sow"):
    mask = masks.encode(pixels)
    return Annotation(category, masks.bounding_box(mask), mask)


def ring_and_dot():
    pixels = np.zeros((48, 64), bool)
    pixels[5:30, 5:30] = pixels[40:45, 50:60] = True
    pixels[10:20, 10:20] = False
    return pixels


def rows_of(folder):
    return list(csv.DictReader(io.StringIO((folder / "objects.csv").read_bytes().decode("utf-8-sig"), "")))


def filled(points, mask):
    height, width = mask["size"]
    return masks.from_polygons([np.ravel(points).tolist()], width=width, height=height)


@quickly
@given(arrays(bool, (7, 9), fill=st.nothing()).filter(np.any))
def test_one_polygon_gives_a_small_mask_back_exactly(pixels):
    mask = masks.encode(pixels)
    assert filled(trace(mask).points, mask) == mask


def test_polygons_follow_real_pigs_closely():
    coco = json.loads((real_data("pens-crowded") / "train/annotations.json").read_bytes())
    sizes = {image["id"]: [image["height"], image["width"]] for image in coco["images"]}
    overlaps = []
    for found in coco["annotations"][:100]:
        (height, width), outline = sizes[found["image_id"]], found["segmentation"]
        mask = (
            outline if isinstance(outline, dict) else masks.from_polygons(outline, width=width, height=height)
        )
        overlaps.append(coco_mask.iou([filled(trace(mask).points, mask)], [mask], [0]).item())
    assert min(overlaps) > 0.97


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("coco", []),
        ("yolo-seg", ["cannot hold holes", "cannot hold separate parts"]),
        *((kind, ["no outlines, holes or separate parts"]) for kind in ("yolo", "voc", "csv")),
    ],
)
def test_a_format_says_what_it_cannot_hold(tmp_path, kind, said):
    _paths, notices = write(tmp_path, kind, picture(masked(ring_and_dot())))
    assert bool(notices) == bool(said)
    assert all(words in notices and words in (tmp_path / "README.txt").read_text() for words in said)


def test_a_solid_mask_raises_no_notice_of_holes(tmp_path):
    _paths, notices = write(tmp_path, "yolo-seg", picture(masked(np.ones((48, 64), bool))))
    assert "cannot hold" not in notices


def test_yolo_numbers_classes_by_the_list_and_not_by_use(tmp_path):
    write(tmp_path, "yolo", picture(Annotation("boar", (16, 12, 32, 12))), picture(name="empty.png"))
    assert (tmp_path / "labels/train/a.txt").read_text() == "1 0.500000 0.375000 0.500000 0.250000\n"
    assert (tmp_path / "labels/train/empty.txt").read_text() == ""
    assert [row["class_id"] for row in rows_of(tmp_path)] == ["1", ""]


@pytest.mark.parametrize(
    ("subsets", "val", "said"),
    [
        (["train"], "train", "mean nothing"),
        (["train", "test"], "test", "too high"),
        (["train", "valid"], "valid", ""),
    ],
)
def test_yolo_says_what_it_validates_on(tmp_path, subsets, val, said):
    _paths, notices = write(tmp_path, "yolo", *(picture(subset=subset) for subset in subsets))
    data = yaml.safe_load((tmp_path / "data.yaml").read_bytes())
    assert (data["train"], data["val"]) == ("images/train", f"images/{val}")
    assert said in notices
    assert bool(said) == bool(notices)


@pytest.mark.parametrize(
    ("box", "corners"),
    [
        ((10, 5, 20, 8), [10, 5, 30, 13]),
        ((10.4, 5.6, 20.2, 8), [10, 6, 31, 14]),
        ((63.7, 0, 0.3, 0.2), [63, 0, 64, 1]),
    ],
)
def test_voc_boxes_are_whole_pixels_and_never_empty(tmp_path, box, corners):
    _paths, notices = write(tmp_path, "voc", picture(Annotation("sow", box)))
    written = ElementTree.parse(tmp_path / "Annotations/a.xml").find("object/bndbox")
    assert [int(side.text) for side in written] == corners
    assert ("rounded" in notices) == (box[0] != 10)


def test_coco_counts_the_area_of_many_masks_among_boxes(tmp_path):
    objects = [Annotation("boar", (0, 0, 2.5, 2)), *[masked(ring_and_dot())] * 300]
    write(tmp_path, "coco", picture(name="empty.jpg"), picture(*objects), picture(objects[0], name="b.jpg"))
    annotations = json.loads((tmp_path / "annotations.json").read_bytes())["annotations"]
    assert [found["area"] for found in annotations] == [5, *[575] * 300, 5]
    assert [found["id"] for found in annotations] == list(range(1, 303))


@pytest.mark.parametrize("text", ['</name><a b="&amp;">', '母猪, "7"\n', "no", "1: [x", "a\u2028b"])
def test_text_comes_out_of_every_format_as_it_went_in(tmp_path, text):
    for kind in WRITERS:
        (tmp_path / kind).mkdir()
        write(tmp_path / kind, kind, picture(Annotation(text, (1, 1, 5, 5)), pig=text), classes=[text])
    coco = json.loads((tmp_path / "coco/annotations.json").read_text("ascii"))
    voc, [row] = ElementTree.parse(tmp_path / "voc/Annotations/a.xml"), rows_of(tmp_path / "csv")
    assert {coco["categories"][0]["name"], coco["images"][0]["pig"], row["class"], row["pig"]} == {text}
    assert {voc.findtext("object/name"), voc.findtext("attributes/attribute/value")} == {text}
    assert yaml.safe_load((tmp_path / "yolo/data.yaml").read_bytes())["names"] == {0: text}


def test_a_character_that_xml_lacks_does_not_spoil_the_file(tmp_path):
    write(tmp_path, "voc", picture(pig="a\x1bb"))
    assert ElementTree.parse(tmp_path / "Annotations/a.xml").findtext(".//value") == "a\ufffdb"


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((f"{start}1+1", f"'{start}1+1") for start in ["=", "+", "-", "@", " ="]),
        ("a;=1", "a;'=1"),
        ("S-1", "S-1"),
    ],
)
def test_no_cell_starts_a_formula(tmp_path, text, cell):
    found = Annotation(text, (1, 1, 5, 5), attributes={text: text, "x": -1})
    write(tmp_path, "csv", picture(found, pig=text), classes=[text], columns=(text, "x"))
    [row] = rows_of(tmp_path)
    assert (row["class"], row["pig"], row[cell]) == (cell, cell, cell)
    assert (row["x"], row["attribute_x"]) == ("1", "-1")


@pytest.mark.parametrize("kind", WRITERS)
def test_every_picture_gets_a_safe_place_of_its_own(tmp_path, kind):
    names = [
        "x.jpg",
        "x.png",
        "X.JPG",
        "x-2.jpg",
        "../../x.jpg",
        "/etc/x.jpg",
        "C:/x.jpg",
        "nul.jpg",
        "",
        "..",
    ]
    names += [
        "x.jpg/y.jpg",
        "annotations.json/y.jpg",
        "猪" * 200 + ".jpg",
        "é.jpg",
        "e\u0301.jpg",
        'a<">\n.jpg',
    ]
    names.append(b"\xd6\xed.jpg".decode(errors="surrogateescape"))
    paths, notices = write(tmp_path, kind, *(picture(name=name, subset="../up") for name in names))
    for path in paths:
        Folder(tmp_path).put(path, b"")
        assert (tmp_path / path).resolve().is_relative_to(tmp_path)
        assert not set(path) & set('\\:<>"\n')
    assert len({path.casefold() for path in paths}) == len(names)
    assert "renamed" in notices


@pytest.mark.parametrize(
    ("name", "written"), [("a.JPEG", "a.JPEG"), ("a.heic", "a.jpg"), ("08.30.15", "08.30.15.jpg")]
)
def test_a_name_ends_as_its_picture_is_stored(tmp_path, name, written):
    with WRITERS["coco"](Folder(tmp_path), Header("Farm", {})) as writer:
        assert writer.add(picture(name=name), "jpg") == written


@quickly
@given(st.lists(st.text("aA2-. /\\", max_size=4), max_size=30))
def test_no_stem_is_given_out_twice(stems):
    names = Names(by_stem=True)
    given_out = [PurePosixPath(names.claim([], stem, ".jpg")).stem.lower() for stem in stems]
    assert len(set(given_out)) == len(stems)
