import io
import json
import random
import struct
from datetime import UTC, datetime

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from PIL import ExifTags, Image, PngImagePlugin

from labeling.annotations.queue import take_frames_to_label
from labeling.errors import RefusedError
from labeling.footage import uploads
from labeling.footage.mapping import map_classes
from labeling.footage.models import Frame
from labeling.footage.pixels import read_pixels
from labeling.footage.undoing import take_back_upload
from labeling.herd.pigs import save_pig
from labeling.review.services import review_label
from labeling.storage import local_path
from tests.farm import add_member, add_model, add_prelabel, eye, label, upload_files, work
from tests.inference.formats.files import zipped
from tests.inference.real_data import real_data
from tests.pictures import new_jpeg

OUTLINE = [[5, 5, 30, 5, 30, 25, 5, 25]]


def coco(*names, empty=(), **annotation):
    images = [
        {"id": number, "file_name": name, "group": "day 1"} for number, name in enumerate([*names, *empty])
    ]
    shape = {"category_id": 1, "bbox": [5, 5, 25, 20], "segmentation": OUTLINE} | annotation
    annotations = [{"id": number, "image_id": number, **shape} for number in range(len(names))]
    return json.dumps(
        {"images": images, "annotations": annotations, "categories": [{"id": 1, "name": "pig"}]}
    ).encode()


def problems(upload):
    return dict(upload.files.exclude(problem="").values_list("path", "problem"))


def photo(clock=None, orientation=1):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    if clock:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = clock
    return new_jpeg(exif=exif)


@pytest.mark.parametrize("pack", [lambda files: files, lambda files: {"all.zip": zipped(files)}])
def test_a_folder_or_zip_brings_its_labels_and_groups(vet, pack):
    files = {"set/a.jpg": new_jpeg(), "set/b.jpg": new_jpeg(), "set/annotations.json": coco("a.jpg")}
    upload = upload_files(vet, "tags", pack(files | {"set/.DS_Store": b"x"}), class_map={"pig": "tag-lost"})
    labelled, waiting = Frame.objects.order_by("name")
    assert (upload.state, problems(upload), waiting.state) == ("done", {}, "waiting")
    assert (labelled.state, labelled.group) == ("labelled", "day 1")
    [shape] = labelled.label.shapes
    assert (shape["label"], shape["box"], shape["provenance"]) == ("tag-lost", [5, 5, 25, 20], "imported")
    assert not local_path(upload.folder).exists()


def test_each_bad_file_is_named_with_its_cause_and_the_rest_goes_on(vet):
    bad = {
        "cut.jpg": (new_jpeg((400, 400))[:900], "damaged or cut off"),
        "words.png": (b"hello", "is not a JPEG, PNG"),
        "empty.jpg": (b"", "is not a JPEG, PNG"),
        "notes.txt": (b"hello", "holds no labels"),
        "notes.doc": (b"hello", "is not an image"),
        "sows.csv": (b"a,b\n1,2", "needs a column"),
        "out.zip": (zipped({"../../escaped.jpg": new_jpeg()}), "leads out of it"),
        "broken.json": (b'{"images": [', "JSON"),
        "half.zip": (zipped({"a.jpg": new_jpeg()})[:100], "cut off"),
        "bomb.zip": (zipped({"a.jpg": bytes(300 * 2**20)}), "would unpack to 300 MB"),
        "elsewhere.json": (coco("absent.jpg"), "absent.jpg"),
    }
    files = {name: content for name, (content, _cause) in bad.items()}
    told = problems(upload_files(vet, "eyes", files | {"good.jpg": new_jpeg()}))
    assert Frame.objects.get().name == "good.jpg"
    assert told.keys() == bad.keys()
    for name, (_content, cause) in bad.items():
        assert name in told[name]
        assert cause in told[name]


def test_nothing_is_added_until_every_class_is_matched(vet):
    upload = upload_files(vet, "tags", {"a.jpg": new_jpeg(), "a.json": coco("a.jpg")})
    assert (upload.state, upload.classes, Frame.objects.count()) == ("mapping", [["pig", 1]], 0)
    for class_map in ({}, {"pig": "mid-estrus"}):
        with pytest.raises(RefusedError, match="pig"):
            map_classes(vet, upload, class_map=class_map)
    uploads.discard_upload(vet, upload)
    assert not local_path(upload.folder).exists()


@pytest.mark.parametrize(("is_labelled", "state"), [(False, "waiting"), (True, "labelled")])
def test_an_image_without_objects_is_empty_only_if_a_person_says_so(vet, is_labelled, state):
    files = {"a.jpg": new_jpeg(), "b.jpg": new_jpeg(), "a.json": coco("a.jpg", empty=["b.jpg"])}
    upload_files(vet, "eyes", files, class_map={"pig": "not-estrus"}, empty_is_labelled=is_labelled)
    assert Frame.objects.get(name="b.jpg").state == state


def test_boxes_are_not_passed_off_as_masks(vet):
    files = {"a.jpg": new_jpeg(), "a.json": coco("a.jpg", segmentation=[])}
    upload = upload_files(vet, "tags", files, class_map={"pig": "tagged"})
    assert "only a box" in problems(upload)["a.jpg"]
    assert Frame.objects.get().state == "waiting"


def test_an_import_never_overwrites_a_persons_label(vet):
    picture = new_jpeg()
    upload_files(vet, "eyes", {"a.jpg": picture, "copy.jpg": picture})
    own = label(vet, Frame.objects.get(), eye())
    again = upload_files(
        vet, "eyes", {"a.jpg": picture, "a.json": coco("a.jpg")}, class_map={"pig": "unreadable"}
    )
    assert Frame.objects.get().label == own
    assert "already has a label" in problems(again)["a.jpg"]


def test_files_sent_again_after_a_break_count_once(vet):
    upload, picture = uploads.start_upload(vet, task="eyes"), new_jpeg()
    for _ in range(2):
        uploads.add_files(vet, upload, [("a.jpg", ContentFile(picture))])
    uploads.finish_upload(vet, upload)
    work()
    assert upload.files.get().outcome == "added"


def test_a_turned_photo_is_stored_upright(vet):
    upload_files(vet, "eyes", {"a.jpg": photo(orientation=6)})
    frame = Frame.objects.get()
    assert (frame.width, frame.height) == read_pixels(frame).size == (48, 64)
    assert Image.open(local_path(frame.image_key)).size == (48, 64)


@pytest.mark.parametrize(
    ("clock", "expected"),
    [
        ("2026:07:01 12:00:00", datetime(2026, 7, 1, 10, tzinfo=UTC)),
        ("2026:10:25 02:30:00", None),  # the clocks repeat this hour
        ("2000:01:01 00:00:07", None),
        ("0000:00:00 00:00:00", None),
        (None, None),
    ],
)
def test_a_frames_time_is_known_or_unknown_and_never_a_guess(vet, clock, expected):
    upload_files(vet, "eyes", {"a.jpg": photo(clock)})
    frame = Frame.objects.get()
    assert (frame.taken_at, frame.time_origin) == (expected, "exif" if expected else "")


def test_a_real_coco_folder_comes_in_whole(vet):
    folder = real_data("pens-crowded/train")
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}
    upload = upload_files(vet, "tags", files, class_map={"standing": "tagged", "lying": "tag-lost"})
    theirs = json.loads(files["annotations.json"])
    assert problems(upload) == {}
    assert {frame.name: frame.group for frame in Frame.objects.all()} == {
        image["file_name"]: image["group"] for image in theirs["images"]
    }
    assert sum(len(frame.label.shapes) for frame in Frame.objects.all()) == len(theirs["annotations"])


def with_odd_metadata():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif).update(
        {ExifTags.Base.DateTimeOriginal: "2026:07:01 12:00:00", ExifTags.Base.OffsetTimeOriginal: "+20:00"}
    )
    negative_pointer = b"Exif\0\0II*\0" + struct.pack("<IHHHIiI", 8, 1, ExifTags.IFD.Exif, 9, 1, -5, 0)
    text, png = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_text("comment", "x" * 70_000)
    Image.new("RGB", (8, 8)).save(png, "PNG", pnginfo=text)
    return {"a.jpg": new_jpeg(exif=exif), "b.jpg": new_jpeg(exif=negative_pointer), "c.png": png.getvalue()}


def test_odd_metadata_does_not_stop_a_good_picture(vet):
    upload = upload_files(vet, "eyes", with_odd_metadata())
    assert (upload.state, problems(upload), Frame.objects.count()) == ("done", {}, 3)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_no_damage_to_a_photos_header_stops_the_upload(vet):
    chance, files, whole = random.Random(0), {}, photo("2026:07:01 12:00:00", orientation=6)
    for number in range(150):
        content = bytearray(whole)
        for _ in range(3):
            content[chance.randrange(24, 110)] = chance.randrange(256)
        files[f"{number}.jpg"] = bytes(content)
    upload = upload_files(vet, "eyes", files)
    assert upload.state == "done"
    assert set(upload.files.values_list("outcome", flat=True)) == {"added", "duplicate", "failed"}


def test_labels_are_not_given_to_two_files_of_one_name(vet):
    upload = uploads.start_upload(vet, task="eyes")
    files = [("1.jpg", new_jpeg()), ("1.jpg", new_jpeg()), ("a.json", coco("1.jpg"))]
    uploads.add_files(vet, upload, [(path, ContentFile(content)) for path, content in files])
    uploads.finish_upload(vet, upload)
    work()
    assert [frame.state for frame in Frame.objects.all()] == ["waiting", "waiting"]
    assert "not clearly one file" in problems(upload)["a.json"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("sü.jpg", "utf-8"), ("sü.jpg", "cp437"), ("Säue.jpg", "cp437"), ("母猪17号.jpg", "gbk")],
)
def test_names_in_a_zip_match_however_its_system_wrote_them(vet, name, encoding):
    written = name.encode(encoding)
    stand_in = "x" * len(written)
    archive = zipped({stand_in: new_jpeg(), "a.json": coco(name)}).replace(stand_in.encode(), written)
    upload_files(vet, "tags", {"a.zip": archive}, class_map={"pig": "tagged"})
    assert Frame.objects.get().state == "labelled"


def test_a_real_farm_refuses_simulated_frames(vet):
    simulated = json.dumps(json.loads(coco("a.jpg")) | {"info": {"simulated": True}}).encode()
    upload = upload_files(vet, "tags", {"a.jpg": new_jpeg(), "a.json": simulated, "own.jpg": new_jpeg()})
    assert Frame.objects.get().name == "own.jpg"
    assert "is simulated" in problems(upload)["a.jpg"]


def test_uploading_again_fills_in_what_was_forgotten_and_changes_nothing_else(vet):
    first, second = save_pig(vet, name="A1"), save_pig(vet, name="A2")
    files, moment = {"a.jpg": new_jpeg()}, datetime(2026, 7, 1, tzinfo=UTC)
    upload_files(vet, "eyes", files, pig=first)
    upload_files(vet, "eyes", files, pig=second, taken_at=moment)
    frame = Frame.objects.get()
    assert (frame.pig, frame.taken_at, frame.time_origin) == (first, moment, "user")


def test_taking_an_upload_back_spares_all_that_someone_worked_on(vet, reviewer):
    names = ["open.jpg", "edited.jpg", "reviewed.jpg", "imported.jpg", "waiting.jpg"]
    files = {name: new_jpeg() for name in names} | {"a.json": coco(*names[1:4])}
    upload = upload_files(vet, "eyes", files, class_map={"pig": "not-estrus"})
    frames, labeller = {frame.name: frame for frame in Frame.objects.all()}, add_member(vet.farm, "labeller")
    take_frames_to_label(labeller, "eyes", count=1)
    label(vet, frames["edited.jpg"], eye())
    add_prelabel(frames["waiting.jpg"], add_model(vet.farm), eye())
    review_label(
        reviewer, frames["reviewed.jpg"], revision=frames["reviewed.jpg"].label.uuid, verdict="accepted"
    )
    with pytest.raises(PermissionDenied):
        take_back_upload(labeller, upload)
    assert take_back_upload(vet, upload).removed == 2
    assert {frame.name for frame in Frame.objects.all()} == set(names[:3])
