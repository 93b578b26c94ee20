import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import ExifTags, Image

from inference.formats.writing import WRITERS
from labeling.annotations.models import LabelledObject
from labeling.errors import RefusedError
from labeling.exchange.folders import lay_out_dataset
from labeling.exchange.models import Export
from labeling.exchange.services import delete_export, open_export, start_export
from labeling.footage.models import Frame
from labeling.herd.merging import merge_pigs
from labeling.herd.models import Placement
from labeling.herd.pigs import save_pig
from labeling.herd.places import save_camera, save_pen, set_view
from labeling.hormones.models import ResultsSeen
from labeling.hormones.services import Reading, record_draw
from labeling.review.services import review_label
from tests.exports import add_dataset, exported
from tests.farm import add_frame, add_model, add_prelabel, eye, label, pig_mask, upload_files, work
from tests.pictures import jpeg_of

SURGE_AT = datetime(2026, 3, 10, 8, tzinfo=UTC)


@pytest.fixture
def two_sows(vet):
    """A frame of a sow at her LH surge, which shows her neighbour's eye too."""
    sow, neighbour = save_pig(vet, name="A1"), save_pig(vet, name="=B2")
    record_draw(
        vet, sow, drawn=SURGE_AT, readings=[Reading("P4", "0.4", "ng/mL"), Reading("LH", "8", "ng/mL")]
    )
    frame = add_frame(vet.farm, pig=sow, taken_at=SURGE_AT)
    label(vet, frame, eye("pre-estrus", side="left"), eye("unreadable", pig=neighbour.pk))
    return frame


def coco_of(files, folder=""):
    return json.loads(files[f"{folder}annotations.json"])


def rows_of(files):
    return list(csv.DictReader(io.StringIO(files["objects.csv"].decode("utf-8-sig"))))


def contents(farm):
    return {
        (frame.sha256, frame.group): [
            (shape["label"], shape["box"], shape["mask"]) for shape in frame.label.shapes
        ]
        for frame in Frame.objects.filter(farm=farm)
    }


@pytest.mark.parametrize(("task", "shape"), [("eyes", eye(box=[1.25, 2.5, 10, 7.75])), ("tags", pig_mask())])
def test_an_export_comes_back_in_unchanged(vet, stranger, task, shape):
    label(vet, add_frame(vet.farm, task, group="day 1"), shape)
    label(vet, add_frame(vet.farm, task, group="day 2"))
    class_map = {shape["label"]: shape["label"]}
    upload_files(stranger, task, exported(vet, task), class_map=class_map, empty_is_labelled=True)
    assert contents(stranger.farm) == contents(vet.farm)


def test_a_photos_place_stays_on_the_farm_and_its_export_is_still_a_duplicate(vet):
    exif, scene = Image.Exif(), Image.new("RGB", (64, 48), "pink")
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52, 5, 0)
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2026:03:10 09:00:00"
    photo = jpeg_of(scene, exif=exif)
    upload_files(vet, "eyes", {"a.jpg": photo})
    frame = Frame.objects.get()
    label(vet, frame, eye())
    files = exported(vet, "eyes")
    assert (files["a.jpg"], frame.taken_at) == (jpeg_of(scene), SURGE_AT)
    upload_files(vet, "eyes", {"b.jpg": files["a.jpg"], "c.jpg": photo})
    assert Frame.objects.count() == 1

    default_storage.save(frame.image_key, ContentFile(photo))  # as early frames were stored
    assert default_storage.open(frame.image_key).read() == photo
    assert exported(vet, "eyes")["a.jpg"] == jpeg_of(scene)


def test_only_finished_labels_are_exported(vet, reviewer):
    names = ["accepted", "labelled", "returned", "draft", "prelabelled"]
    frames = {name: add_frame(vet.farm, name=f"{name}.jpg") for name in names}
    add_prelabel(frames["prelabelled"], add_model(vet.farm), eye())
    label(vet, frames["draft"], eye(), finished=False)
    with pytest.raises(RefusedError, match="No frame"):
        start_export(vet, task="eyes")
    revisions = {name: label(vet, frames[name], eye()) for name in names[:3]}
    for verdict in ("accepted", "returned"):
        review_label(
            reviewer, frames[verdict], revision=revisions[verdict].uuid, verdict=verdict, comment="So"
        )
    assert set(exported(vet, "eyes")) == {"annotations.json", "accepted.jpg", "labelled.jpg"}
    assert set(exported(vet, "eyes", accepted_only=True)) == {"annotations.json", "accepted.jpg"}
    assert set(exported(vet, "eyes", with_images=False)) == {"annotations.json"}


def test_file_names_are_safe_and_distinct(vet):
    for name in ["a/x.jpg", "b/X.JPG", "../../x.jpg", 'c:<">.jpg', "annotations.json", "猪" * 200 + ".jpg"]:
        label(vet, add_frame(vet.farm, name=name), eye())
    files = exported(vet, "eyes")
    listed = [image["file_name"] for image in json.loads(files.pop("annotations.json"))["images"]]
    assert listed == list(files)
    assert len({name.casefold() for name in listed}) == 6
    assert not any(set(name) & set('/\\:<>"') or len(name.encode()) > 255 for name in listed)


def test_every_format_has_its_writer():
    assert Export.Format.values == list(WRITERS)


@pytest.mark.parametrize("kind", ["yolo", "voc", "csv"])
def test_each_eye_comes_with_its_sow_time_author_and_stage(vet, two_sows, kind):
    files = exported(vet, "eyes", format=kind)
    rows = rows_of(files)
    assert [(row["pig"], row["class"], row["hormone_stage"]) for row in rows] == [
        ("A1", "pre-estrus", "mid-estrus"),
        ("'=B2", "unreadable", "unknown"),
    ]
    assert {(row["taken_at"], row["author"]) for row in rows} == {
        ("2026-03-10T09:00:00+01:00", "Veterinarian")
    }
    assert files[rows[0]["file_name"]] == default_storage.open(two_sows.image_key).read()


def test_coco_keeps_the_label_and_the_hormones_apart(vet, two_sows):
    coco = coco_of(exported(vet, "eyes"))
    hers, other = coco["annotations"]
    assert [category["id"] for category in coco["categories"]] == [1, 2, 3, 4, 5]
    assert (hers["category_id"], other["category_id"]) == (2, 5)
    stage = {
        "hormone_stage": "mid-estrus",
        "hormone_certainty": two_sows.stages.get(pig__name="A1").certainty,
    }
    assert (stage | {"pig": "A1", "origin": "own"}).items() <= hers["attributes"].items()
    assert stage.items() <= coco["images"][0].items()
    assert (other["attributes"]["pig"], other["attributes"]["hormone_stage"]) == ("=B2", "unknown")


def test_whoever_downloads_stages_has_seen_those_sows_results(vet, reviewer, two_sows):
    assert b"hormone_stage" not in b"".join(exported(vet, "eyes", with_hormones=False).values())
    exported(vet, "eyes")
    without, with_stages = Export.objects.order_by("pk")
    seen = ResultsSeen.objects.filter(user=reviewer.user).values_list("pig__name", flat=True)
    open_export(reviewer, without).close()
    assert list(seen.all()) == []
    open_export(reviewer, with_stages).close()
    assert list(seen.all()) == ["A1"]


def test_a_dataset_version_keeps_its_labels_and_its_split(vet, two_sows):
    held_back = add_frame(vet.farm, name="held.jpg")
    label(vet, held_back, eye())
    dataset = add_dataset([two_sows], [held_back])
    label(vet, two_sows, eye("not-estrus"))
    label(vet, add_frame(vet.farm, name="later.jpg"), eye())
    files = exported(vet, dataset=dataset)
    assert set(files) == {
        "train/annotations.json",
        "train/frame.jpg",
        "test/annotations.json",
        "test/held.jpg",
    }
    frozen = coco_of(files, "train/")["annotations"]
    assert [(found["category_id"], found["attributes"]["pig"]) for found in frozen] == [(2, "A1"), (5, "=B2")]
    assert [row["split"] for row in rows_of(exported(vet, dataset=dataset, format="csv"))].count("test") == 1


def test_an_eye_is_named_by_its_stall_and_after_a_merge(vet):
    pen = save_pen(vet, name="Stalls")
    camera, kept, doubled = (
        save_camera(vet, name="1", pen=pen),
        save_pig(vet, name="K"),
        save_pig(vet, name="D"),
    )
    Placement.objects.create(
        farm=vet.farm, pig=save_pig(vet, name="S"), pen=pen, stall="1", since=SURGE_AT - timedelta(days=9)
    )
    frame = add_frame(vet.farm, camera=camera, taken_at=SURGE_AT)
    label(vet, frame, eye(), eye(box=[40, 10, 9, 9], pig=doubled.pk), eye(box=[40, 30, 9, 9]))
    set_view(vet, camera, pen=pen, regions=[{"stall": "1", "box": [0, 0, 32, 48]}], frame=frame)
    merge_pigs(vet, doubled, into=kept)
    found = [found["attributes"] for found in coco_of(exported(vet, "eyes"))["annotations"]]
    assert [one["pig"] for one in found] == ["S", "K", None]
    assert [one["pig_id"] for one in found] == [one.pig_id for one in LabelledObject.objects.order_by("pk")]


def test_what_cannot_be_exported_is_refused(vet, stranger, two_sows):
    dataset = add_dataset([two_sows])
    for options, message in [
        ({}, "Choose a task"),
        ({"task": "eyes", "format": "yolo-seg"}, "Eyes have boxes"),
        ({"task": "eyes", "format": "pdf"}, "one of the formats"),
        ({"task": "eyes", "matching": Frame.objects.none()}, "None of these frames"),
        ({"task": "tags", "dataset": dataset}, "other task"),
        ({"dataset": dataset, "accepted_only": True}, "exported whole"),
        ({"dataset": add_model(vet.farm).dataset}, "has not finished"),
    ]:
        with pytest.raises(RefusedError, match=message):
            start_export(vet, **options)
    with pytest.raises(PermissionDenied):
        start_export(stranger, dataset=dataset)
    with pytest.raises(RefusedError, match="None of these frames"):
        start_export(stranger, task="eyes", matching=Frame.objects.all())
    assert not Export.objects.exists()


@pytest.mark.parametrize("kind", WRITERS)
def test_simulated_data_is_marked_in_every_format(vet, kind):
    vet.farm.simulated = True
    vet.farm.save()
    label(vet, add_frame(vet.farm, "tags"), pig_mask())
    files = exported(vet, "tags", format=kind)
    assert Export.objects.get().file_name.startswith("simulated-")
    if kind == "coco":
        assert coco_of(files)["info"]["simulated"] is True
    else:
        assert "SIMULATED.txt" in files
        assert [row["simulated"] for row in rows_of(files)] == ["true"]


def test_a_masked_clock_is_black_in_an_export_and_in_training(vet, tmp_path):
    frame = add_frame(vet.farm, clock_mask=[0, 0, 32, 16])
    label(vet, frame, eye())
    lay_out_dataset(add_dataset([frame]), tmp_path)
    picture = exported(vet, "eyes")["frame.jpg"]
    assert picture == (tmp_path / "train/frame.jpg").read_bytes()
    assert max(Image.open(io.BytesIO(picture)).getpixel((8, 8))) < 5


def test_a_missing_picture_is_named(vet, two_sows):
    default_storage.delete(two_sows.image_key)
    job = start_export(vet, task="eyes").job
    work()
    job.refresh_from_db()
    assert "The picture of frame.jpg is missing" in job.error


def test_an_export_deleted_as_it_is_stored_leaves_no_file(vet, two_sows, monkeypatch):
    export, save = start_export(vet, task="eyes"), default_storage.save
    key = export.key
    monkeypatch.setattr(default_storage, "save", lambda *file: (delete_export(vet, export), save(*file)))
    work()
    assert not Export.objects.exists()
    assert not default_storage.exists(key)


def test_more_frames_take_no_more_queries(vet, two_sows, monkeypatch):
    monkeypatch.setattr("labeling.jobs.runner.REPORT_SECONDS", 1000)

    def queries():
        with CaptureQueriesContext(connection) as made:
            exported(vet, "eyes")
        return len(made)

    few = queries()
    for _ in range(5):
        label(vet, add_frame(vet.farm, pig=two_sows.pig, taken_at=SURGE_AT), eye())
    assert queries() == few
