"""Uploads that bring labels or tables: the dry run, the import, and taking it back."""

import base64
import uuid
from datetime import UTC, datetime

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from labeling.annotations.models import LabelledObject, Prediction, Revision
from labeling.annotations.queue import take_frames_to_label
from labeling.annotations.sheet import untouched_frames
from labeling.errors import ConflictError, RefusedError
from labeling.exchange.services import start_export
from labeling.footage import ingest, uploads
from labeling.footage.choices import suggest_class
from labeling.footage.dry_run import dry_run
from labeling.footage.frames import correct_frame
from labeling.footage.inspection import contents_of
from labeling.footage.mapping import map_classes
from labeling.footage.models import Frame, Upload
from labeling.footage.undoing import take_back_upload
from labeling.herd.models import Pig
from labeling.herd.pigs import save_pig
from labeling.jobs.services import retry_job
from labeling.storage import local_path
from labeling.training.groups import origin_of
from tests.farm import add_frame, add_member, eye, label, pig_mask, upload_files, work
from tests.inference.formats.files import as_bytes, zipped
from tests.inference.real_data import real_data
from tests.pictures import new_jpeg

MORNING = datetime(2026, 3, 10, 7, tzinfo=UTC)
YOLO_EYE = "0 .5 .5 .25 .25"


def sent(member, files, task="eyes", **details):
    return upload_files(member, task, {path: as_bytes(content) for path, content in files.items()}, **details)


def imported(member, upload, **chosen):
    """Imports it, and checks that the dry run had said just that, and had changed nothing."""
    before = list(Frame.objects.values()), Pig.objects.count()
    plan = dry_run(member, upload, **chosen)
    assert (list(Frame.objects.values()), Pig.objects.count()) == before
    map_classes(member, upload, **chosen)
    work()
    upload = uploads.with_outcomes(Upload.objects.all()).get(pk=upload.pk)
    assert upload.state == "done", upload.job.error
    for count in ("added", "duplicates", "labelled", "prelabelled", "filled"):
        assert getattr(upload, count) == getattr(plan, count), count
    assert sorted(upload.files.exclude(problem="").values_list("problem", flat=True)) == sorted(plan.problems)
    assert Pig.objects.count() - before[1] == len(plan.new_pigs)
    return upload, plan


def frames():
    return {frame.name.rpartition("/")[2]: frame for frame in Frame.objects.all()}


def yolo(*stems, name="Mid-estrus"):
    return {"classes.txt": name} | {f"{stem}.txt": YOLO_EYE for stem in stems}


def pictures(*stems):
    return {f"{stem}.jpg": new_jpeg() for stem in stems}


@pytest.mark.parametrize(
    ("task", "theirs", "ours"),
    [
        ("eyes", "Non-estrus", "not-estrus"),
        ("eyes", "Pre_oestrus", "pre-estrus"),
        ("eyes", "proestrus", "pre-estrus"),
        ("eyes", "Post-estrus", "late-estrus"),
        ("eyes", "发情中期", "mid-estrus"),
        ("tags", "ET_Drop", "tag-lost"),
        ("tags", "ET_NotDrop", "tagged"),
        ("tags", "pig", None),
        ("tags", "Mid-estrus", None),
    ],
)
def test_the_papers_spellings_are_known(task, theirs, ours):
    assert suggest_class(task, theirs) == ours


@pytest.mark.parametrize(
    ("name", "task", "added", "labelled", "prelabelled"),
    [
        ("cvat-coco/car-damage", "tags", 2, 2, 0),
        ("cvat-xml/datumaro/for_video", "eyes", 1, 1, 0),
        ("label-studio/ml-backend-brush", "tags", 1, 0, 1),
        ("labelimg-voc/raccoon", "eyes", 5, 5, 0),
        ("labelimg-yolo/labelconvert", "eyes", 2, 2, 0),
        ("labelme/embedded", "tags", 1, 1, 0),
        ("roboflow-yolo/sharks", "eyes", 10, 10, 0),
    ],
)
def test_real_exports_come_in_as_their_dry_run_says(vet, name, task, added, labelled, prelabelled):
    folder = real_data("formats") / name
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}
    upload = sent(vet, {"export.zip": zipped(files)}, task)
    assert all(contents_of(upload).samples[name] for name, _count in upload.classes)
    ours = "tagged" if task == "tags" else "not-estrus"
    upload, plan = imported(vet, upload, class_map={name: ours for name, _count in upload.classes})
    assert (upload.added, upload.labelled, upload.prelabelled) == (added, labelled, prelabelled)
    assert prelabelled or plan.objects[ours] == LabelledObject.objects.count()


@pytest.mark.parametrize("task", ["eyes", "tags"])
def test_an_export_makes_the_round_trip_to_another_farm(vet, stranger, task):
    sow, other = save_pig(vet, name="A1"), save_pig(vet, name="A2")
    details = {"taken_at": MORNING, "group": "day 1", "pig": sow if task == "eyes" else None}
    shapes = [eye(side="left", box=[10.25, 10, 20.5, 12]), eye("unreadable", pig=other.pk)]
    if task == "tags":
        shapes = [pig_mask(tag_point=[7.5, 12], pig=sow.pk), pig_mask("tag-lost", left=30)]
    label(vet, add_frame(vet.farm, task, **details), *shapes)
    label(vet, add_frame(vet.farm, task, group="day 2"))
    export = start_export(vet, task=task, with_images=True)
    work()
    export.refresh_from_db()
    _upload, plan = imported(stranger, sent(stranger, {"a.zip": local_path(export.key).read_bytes()}, task))

    def state_of(farm):
        names = dict(Pig.objects.filter(farm=farm).values_list("pk", "name"))
        return {
            frame.sha256: (
                *(names.get(frame.pig_id), frame.taken_at, frame.time_origin, frame.group),
                [
                    (
                        *(shape[key] for key in ("label", "box", "mask", "side", "tag_point")),
                        names.get(shape["pig"]),
                    )
                    for shape in frame.label.shapes
                ],
            )
            for frame in Frame.objects.filter(farm=farm)
        }

    assert (state_of(stranger.farm), plan.problems) == (state_of(vet.farm), [])
    assert take_back_upload(stranger, Upload.objects.get()).pigs == len(plan.new_pigs) > 0


def exported(member, kind, **details):
    """A zip of one frame with an eye of each origin."""
    shapes = [eye("mid-estrus", from_hormones=True), eye("mid-estrus", box=[40, 20, 10, 10])]
    label(member, add_frame(member.farm, **details), *shapes)
    export = start_export(member, task="eyes", format=kind, with_images=True)
    work()
    export.refresh_from_db()
    return {"a.zip": local_path(export.key).read_bytes()}


@pytest.mark.parametrize("kind", ["coco", "voc", "yolo"])
def test_a_class_that_was_taken_from_the_hormones_says_so_after_a_round_trip(vet, stranger, kind):
    imported(stranger, sent(stranger, exported(vet, kind)))
    eyes = LabelledObject.objects.filter(frame__farm=stranger.farm).order_by("x")
    assert [found.origin for found in eyes] == ["hormones", "import"]


def test_approving_an_imported_prelabel_does_not_hide_that_its_class_is_the_hormones(vet, stranger):
    imported(stranger, sent(stranger, exported(vet, "coco")), as_prelabels=True)
    frame = Frame.objects.get(farm=stranger.farm)
    approved = [eye(one.label, box=list(one.box), prelabel=one.pk) for one in frame.prelabels.shown]
    assert [shape["origin"] for shape in label(stranger, frame, *approved).shapes] == ["hormones", "prelabel"]


def test_a_prelabel_is_only_as_sure_as_its_file_says(vet):
    lines = [YOLO_EYE, f"{YOLO_EYE} 0.4", f"{YOLO_EYE} 85"]
    imported(vet, sent(vet, pictures("a") | yolo() | {"a.txt": "\n".join(lines)}), as_prelabels=True)
    assert [found.score for found in Frame.objects.get().prelabels.shown] == [0.4, None, None]


def roboflow_copies(*stems):
    return pictures(*(f"{stem}_jpg.rf.{uuid.uuid4().hex}" for stem in stems))


def test_roboflows_copies_stay_together_across_uploads(vet):
    uploaded = [sent(vet, roboflow_copies(*stems)) for stems in ("aab", "ac", "d")]
    first, later, other = ({origin_of(frame) for frame in upload.frames.all()} for upload in uploaded)
    assert len(first) == 1
    assert first == later != other


def test_a_tables_row_is_about_all_of_roboflows_copies(vet):
    sow = save_pig(vet, name="A1")
    sent(vet, roboflow_copies(*"aab"))
    imported(vet, sent(vet, {"sows.csv": "file,sow,group\na.jpg,A1,day 1\n"}))
    named = Frame.objects.filter(pig=sow, group="day 1")
    assert [frame.name[0] for frame in named] == ["a", "a"]


def test_labels_alone_go_to_frames_on_the_site_and_can_be_taken_back(vet, stranger):
    sent(stranger, pictures("theirs"))
    sent(vet, pictures("a", "b", "own", "day1/twin", "day2/twin"))
    own = label(vet, frames()["own.jpg"], eye("unreadable"))
    upload, plan = imported(vet, sent(vet, yolo("a", "b", "own", "twin", "theirs")))
    assert {name for name, frame in frames().items() if frame.label} == {"a.jpg", "b.jpg", "own.jpg"}
    assert (frames()["own.jpg"].label, frames()["a.jpg"].label.shapes[0]["box"]) == (own, [24, 18, 16, 12])
    assert len(plan.problems) == 3

    label(vet, frames()["b.jpg"], eye("late-estrus"))
    assert vars(take_back_upload(vet, upload)) == {"removed": 0, "restored": 1, "kept": 1, "pigs": 0}
    assert (frames()["a.jpg"].state, frames()["a.jpg"].revisions.count()) == ("waiting", 0)
    assert sorted(LabelledObject.objects.values_list("label", flat=True)) == ["late-estrus", "unreadable"]
    assert take_back_upload(vet, upload).restored == 0


def test_prelabels_wait_for_a_person_and_nothing_replaces_them(vet):
    sent(vet, pictures("a"))
    upload, _plan = imported(vet, sent(vet, yolo("a")), as_prelabels=True)
    frame = Frame.objects.get()
    assert (frame.state, [found.label for found in frame.prelabels.shown]) == ("waiting", ["mid-estrus"])
    assert (Revision.objects.count(), untouched_frames(vet.farm, "eyes").count()) == (0, 0)
    _again, plan = imported(vet, sent(vet, yolo("a", name="unreadable")), as_prelabels=True)
    assert plan.problems == ["a.jpg already has pre-labels here, which were kept."]
    take_back_upload(vet, upload)
    assert (Frame.objects.get().prelabels, Prediction.objects.count()) == (None, 0)


def test_a_label_with_an_unusable_shape_is_not_passed_off_as_finished(vet):
    files = pictures("a") | yolo() | {"a.txt": f"{YOLO_EYE}\n0 .5 .5 0 0"}
    _upload, plan = imported(vet, sent(vet, files))
    assert (Frame.objects.get().label, len(Frame.objects.get().prelabels.shown)) == (None, 1)
    assert "line 2 of a.jpg is unusable" in plan.problems[0]


def test_a_frame_in_someones_editor_gets_no_label_under_their_hands(vet):
    sent(vet, pictures("a"))
    take_frames_to_label(add_member(vet.farm, "labeller"), "eyes", count=1)
    upload, plan = imported(vet, sent(vet, yolo("a")))
    assert (upload.labelled, "open in someone's editor" in plan.problems[0]) == (0, True)


def test_taking_frames_back_spares_those_that_a_later_import_labelled(vet):
    first = sent(vet, pictures("a", "b"))
    imported(vet, sent(vet, yolo("a")))
    assert (take_back_upload(vet, first).removed, list(frames())) == (1, ["a.jpg"])


def test_sow_and_time_come_from_names_only_if_asked(vet):
    sow = save_pig(vet, name="A-17")
    files = pictures("A-17_20260310_080000", "B9_20260310_090000", "A-17_undated")
    upload = sent(vet, files, dry_run=True)
    assert (dry_run(vet, upload).with_pig, dry_run(vet, upload).with_time) == (0, 0)
    with pytest.raises(RefusedError):
        dry_run(vet, upload, pig_from="9")
    _upload, plan = imported(vet, upload, pig_from="1", time_from_names=True)
    frame = frames()["A-17_20260310_080000.jpg"]
    assert (frame.pig, frame.taken_at, frame.time_origin) == (sow, MORNING, "file-name")
    assert (plan.with_pig, plan.with_time, len(plan.problems), plan.new_pigs) == (2, 2, 2, [])


def test_a_table_fills_gaps_only_and_is_undone_where_nobody_has_changed_them(vet):
    sow, other = save_pig(vet, name="A1"), save_pig(vet, name="A2")
    sent(vet, pictures("a", "b", "named", "day"))
    correct_frame(vet, frames()["named.jpg"], pig=other)
    table = (
        "File name;Sow;Date;Time\na.jpg;A1;10.03.2026;08:00\nb;A1;10.03.2026;08:00\n"
        "named.jpg;A1;;\nday.jpg;;10.03.2026;\nabsent.jpg;A1;;\n"
    )
    upload, plan = imported(vet, sent(vet, {"sows.csv": table}))
    frame = frames()["a.jpg"]
    assert (frame.pig, frame.taken_at, frame.time_origin) == (sow, MORNING, "table")
    assert (frames()["named.jpg"].pig, frames()["day.jpg"].taken_at, len(plan.problems)) == (other, None, 3)
    correct_frame(vet, frames()["b.jpg"], pig=other)
    take_back_upload(vet, upload)
    assert [(frames()[name].pig, frames()[name].taken_at) for name in ("a.jpg", "b.jpg")] == [
        (None, None),
        (other, None),
    ]


def test_only_someone_who_keeps_the_herd_adds_pigs_by_import(vet):
    labeller = add_member(vet.farm, "labeller")
    document = {
        "images": [{"id": 1, "file_name": "a.jpg", "pig": "N1"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [1, 1, 5, 5]}],
        "categories": [{"id": 1, "name": "mid-estrus"}],
    }
    upload, plan = imported(labeller, sent(labeller, pictures("a") | {"a.json": document}))
    assert (upload.labelled, Pig.objects.count(), "N1" in plan.problems[0]) == (1, 0, True)


def test_a_simulated_export_of_any_format_stays_out_of_a_real_farm(vet):
    files = pictures("a") | yolo("a") | {"SIMULATED.txt": "Drawn by Sowsight."}
    assert "is simulated" in sent(vet, {"a.zip": zipped(files)}).files.exclude(problem="").get().problem
    assert not Frame.objects.exists()


def test_an_import_that_stops_half_way_goes_on_and_adds_everything_once(vet, monkeypatch):
    stems = [str(number) for number in range(30)]
    upload = sent(vet, {"a.zip": zipped(pictures(*stems) | yolo(*stems))})
    write = ingest.Batch.write

    def write_only_the_first(batch):
        write(batch)
        if Frame.objects.count() == len(stems):
            raise OSError

    with monkeypatch.context() as patch:
        patch.setattr(ingest.Batch, "write", write_only_the_first)
        upload = map_classes(vet, upload)
        work()
    assert 0 < Frame.objects.count() < len(stems)
    with pytest.raises(ConflictError):
        map_classes(vet, upload)
    retry_job(vet, upload.job)
    work()
    done = uploads.with_outcomes(Upload.objects.all()).get()
    assert (done.added, done.labelled, done.problems, Revision.objects.count()) == (30, 30, 0, 30)


def test_an_upload_that_waits_from_before_contents_were_stored_still_comes_in(vet):
    upload = sent(vet, pictures("a", "b") | yolo("a"))
    local_path(f"{upload.folder}/contents").unlink()
    upload, _plan = imported(vet, upload)
    assert (upload.added, upload.labelled) == (2, 1)


@pytest.mark.parametrize("as_prelabels", [False, True])
def test_queries_do_not_grow_with_the_labels(vet, as_prelabels):
    def queries(stems):
        for stem in stems:
            add_frame(vet.farm, name=f"{stem}.jpg")
        upload = uploads.start_upload(vet, task="eyes")
        uploads.add_files(vet, upload, [("a.zip", ContentFile(zipped(yolo(*stems))))])
        uploads.finish_upload(vet, upload)
        work()
        map_classes(vet, upload, as_prelabels=as_prelabels)
        with CaptureQueriesContext(connection) as captured:
            work()
        return sum("labeling_job" not in query["sql"] for query in captured)

    assert queries("ab") == queries("cdefghijklmnopqrst")


def test_a_picture_inside_a_label_file_is_not_taken_for_a_namesake_on_the_site(vet):
    sent(vet, pictures("a"))
    inside = base64.b64encode(new_jpeg()).decode()
    shapes = [{"label": "mid-estrus", "shape_type": "rectangle", "points": [[1, 1], [9, 9]]}]
    upload, _plan = imported(vet, sent(vet, {"a.json": {"shapes": shapes, "imageData": inside}}))
    assert [frame.upload_id for frame in Frame.objects.exclude(label=None)] == [upload.pk]


def test_extreme_ids_and_times_do_not_stop_an_import(vet):
    times = ["0001-01-01T00:00+05:00", "2026-10-25T02:30", "2999-01-01T00:00"]
    document = {
        "images": [{"id": 10**30 + n, "file_name": f"{n}.jpg", "taken_at": at} for n, at in enumerate(times)],
        "annotations": [{"image_id": 10**30, "category_id": 1, "bbox": [1, 1, 5, 5]}],
        "categories": [{"id": 1, "name": "mid-estrus"}],
    }
    upload, plan = imported(vet, sent(vet, pictures(*"012") | {"a.json": document}))
    assert (upload.added, upload.labelled, plan.with_time, len(plan.problems)) == (3, 1, 0, 3)


def test_an_export_with_its_clock_blacked_out_is_recognised_on_its_own_farm(vet):
    upload, _plan = imported(vet, sent(vet, exported(vet, "coco", clock_mask=[0, 0, 30, 8])))
    assert (upload.added, upload.duplicates, Frame.objects.count()) == (0, 1, 1)
