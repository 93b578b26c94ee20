import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image
from pycocotools.coco import COCO

from inference import masks
from inference.errors import InputError
from inference.formats.writing import WRITERS
from inference.formats.writing.converting import convert
from tests.inference.real_data import real_data
from tests.pictures import jpeg_of, new_jpeg
from webapp.cli.convert import FORMATS
from webapp.cli.convert import convert as command

VOC = """<annotation><filename>{name}</filename><size><width>64</width><height>48</height></size>
<object><name>Mid Estrus</name>
<bndbox><xmin>4</xmin><ymin>6</ymin><xmax>{right}</xmax><ymax>20</ymax></bndbox></object>
</annotation>"""


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    folder.mkdir()
    (folder / "a.xml").write_text(VOC.format(name="a.jpg", right=30))
    return folder


def run(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)


def objects_of(folder):
    coco = COCO(folder / "annotations.json")
    return [
        (coco.imgs[found["image_id"]]["file_name"], coco.cats[found["category_id"]]["name"], found["bbox"])
        for found in coco.anns.values()
    ]


def test_the_command_offers_every_writer():
    assert list(FORMATS) == list(WRITERS)


def test_labels_alone_are_converted_without_a_site_or_torch(source, tmp_path):
    done = run(
        "-X", "importtime", "-m", "webapp", "convert", source, "--to", "coco", "--out", tmp_path / "out"
    )
    assert done.returncode == 0, done.stderr
    assert objects_of(tmp_path / "out") == [("a.jpg", "Mid Estrus", [4, 6, 26, 14])]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"torch", "cv2", "django.db"}


def test_bad_input_ends_with_one_sentence_and_leaves_nothing(source, tmp_path):
    (source / "a.xml").write_text("<annotation>")
    done = run("-m", "webapp", "convert", source, "--out", tmp_path / "out")
    assert done.returncode == 1
    [sentence] = done.stderr.splitlines()
    assert "a.xml" in sentence
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("files", "message"), [({}, "holds no labels"), ({"a.txt": "0 .5 .5 .1 .1"}, "needs that picture")]
)
def test_a_source_with_nothing_to_convert_is_refused(tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        convert(tmp_path, "coco", tmp_path / "out")


@pytest.mark.parametrize("name", ["annotations.json", "a.jpg"])
def test_nothing_is_overwritten(source, tmp_path, name):
    (source / "a.jpg").write_bytes(new_jpeg())
    (out := tmp_path / "out").mkdir()
    (out / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} exists already"):
        convert(source, "coco", out)
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [(name, "mine")]


def test_it_says_what_it_skipped(source, tmp_path):
    (source / "broken.xml").write_text("<annotation>")
    (source / "flat.xml").write_text(VOC.format(name="flat.jpg", right=4))
    (source / "bare.jpg").write_bytes(new_jpeg())
    (source / "cut.xml").write_text(VOC.format(name="cut.jpg", right=30))
    (source / "cut.jpg").write_bytes(new_jpeg()[:-20])
    said = CliRunner().invoke(command, [str(source), "--out", str(tmp_path / "out")]).stderr
    assert all(name in said for name in ("broken.xml", "flat", "bare.jpg", "cut.jpg is damaged", "a.jpg"))
    # One that lost its only object is not passed off as empty.
    images = json.loads((tmp_path / "out/annotations.json").read_bytes())["images"]
    assert [image["file_name"] for image in images] == ["a.jpg", "cut.jpg"]


def test_a_turned_photo_is_written_upright_from_a_zip(source, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.write(source / "a.xml", "a.xml")
        archive.writestr("a.jpg", jpeg_of(Image.new("RGB", (48, 64)), exif=exif))
    convert(tmp_path / "in.zip", "coco", tmp_path / "out")
    assert Image.open(tmp_path / "out/a.jpg").size == (64, 48)


def test_a_photos_time_moves_to_its_labels(source, tmp_path):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2026:03:10 08:00:00"
    (source / "a.jpg").write_bytes(jpeg_of(Image.new("RGB", (64, 48)), exif=exif))
    convert(source, "coco", tmp_path / "out")
    assert not Image.open(tmp_path / "out/a.jpg").getexif()
    assert COCO(tmp_path / "out/annotations.json").imgs[1]["taken_at"] == "2026-03-10T08:00:00"


def test_voc_holds_only_jpeg_pictures(source, tmp_path):
    Image.new("RGB", (64, 48)).save(source / "a.png")
    done = convert(source, "voc", tmp_path / "out")
    assert Image.open(tmp_path / "out/JPEGImages/a.jpg").format == "JPEG"
    assert any("only JPEG" in remark for remark in done.remarks)


def test_a_split_survives_a_stay_in_coco(source, tmp_path):
    (source / "test").mkdir()
    (source / "test/b.xml").write_text(VOC.format(name="b.jpg", right=30))
    convert(source, "coco", tmp_path / "coco")
    convert(tmp_path / "coco", "yolo", tmp_path / "yolo")
    written = sorted(path.parts[-2:] for path in (tmp_path / "yolo/labels").glob("*/*"))
    assert written == [("test", "b.txt"), ("train", "a.txt")]


def test_coco_comes_through_coco_and_yolo_segments_unchanged(tmp_path):
    pixels = np.zeros((48, 64), bool)
    pixels[5:30, 5:30] = pixels[40:45, 50:60] = True
    pixels[10:20, 10:20] = False
    found = {"id": 1, "image_id": 40, "category_id": 9, "segmentation": masks.encode(pixels)}
    classes = [{"id": 3, "name": "unused"}, {"id": 9, "name": "猪"}]
    images = [{"id": 40, "file_name": "a.jpg", "width": 64, "height": 48, "pig": "007"}]
    (source := tmp_path / "source").mkdir()
    (source / "a.jpg").write_bytes(new_jpeg())
    (source / "a.json").write_text(
        json.dumps({"images": images, "annotations": [found], "categories": classes})
    )

    convert(source, "coco", tmp_path / "same")
    same = COCO(tmp_path / "same/annotations.json")
    assert found.items() <= same.anns[1].items()
    assert images[0].items() <= same.imgs[40].items()
    assert list(same.cats) == [3, 9]

    convert(source, "yolo-seg", tmp_path / "yolo")
    convert(tmp_path / "yolo", "coco", tmp_path / "back")
    back = COCO(tmp_path / "back/annotations.json")
    assert back.anns[1]["segmentation"] == found["segmentation"]
    assert back.cats[back.anns[1]["category_id"]]["name"] == "猪"


@pytest.mark.parametrize("sample", ["labelimg-voc", "labelimg-yolo", "labelme/instance", "roboflow-coco"])
@pytest.mark.parametrize(("kind", "tolerance"), [("yolo", 0.011), ("voc", 1)])
def test_real_samples_keep_their_boxes_through_another_format(tmp_path, sample, kind, tolerance):
    convert(real_data("formats") / sample, "coco", tmp_path / "direct")
    convert(real_data("formats") / sample, kind, tmp_path / "between")
    convert(tmp_path / "between", "coco", tmp_path / "back")
    direct, back = (
        sorted(objects_of(tmp_path / name), key=lambda row: row[0]) for name in ("direct", "back")
    )
    assert [row[:2] for row in back] == [row[:2] for row in direct]
    assert np.allclose([row[2] for row in back], [row[2] for row in direct], atol=tolerance)
