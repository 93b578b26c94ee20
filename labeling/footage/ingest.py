"""The job that turns an upload's images into frames, each with its imported label."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from inference.coco import CocoImage
from inference.errors import InputError
from labeling import events
from labeling.accounts.models import Member
from labeling.annotations.labels import add_first_labels
from labeling.annotations.models import Revision
from labeling.annotations.shapes import Shape, new_shape
from labeling.footage.archives import read_file
from labeling.footage.frames import change_details
from labeling.footage.inspection import read_listings
from labeling.footage.models import Frame, Upload, UploadFile
from labeling.footage.pixels import store_pixels
from labeling.footage.uploads import close_upload, left_out
from labeling.history.services import apply_changes
from labeling.jobs.runner import Run
from labeling.training.services import request_prelabels
from labeling.vocabulary import shape_of

BATCH_SIZE = 25


@dataclass
class Arrival:
    row: UploadFile
    frame: Frame | None = None
    shapes: list[Shape] | None = None  # None: it comes without a label


def ingest_upload(run: Run) -> None:
    upload = Upload.objects.get(pk=run.job.params["upload"], farm=run.job.farm)
    if upload.state != Upload.State.INGESTING:
        raise InputError(_("This upload was discarded."))
    _outcomes, listings = read_listings(upload)
    pending = upload.files.filter(kind=UploadFile.Kind.IMAGE, outcome=UploadFile.Outcome.PENDING)
    rows = list(pending.order_by("path", "pk"))
    for start in range(0, len(rows), BATCH_SIZE):
        arrivals = []
        for done, row in enumerate(rows[start : start + BATCH_SIZE], start):
            run.count(_("Adding frames"), done, len(rows))
            arrivals.append(_prepare(upload, row, listings.get(row.path, [])))
        # Each batch is whole, with its labels and outcomes, so a later attempt goes on from here.
        with run.writing():
            _add(upload, arrivals)
    with run.finishing():
        close_upload(upload, Upload.State.DONE)


def _prepare(upload: Upload, row: UploadFile, listings: list[CocoImage]) -> Arrival:
    try:
        frame = store_pixels(upload.farm, read_file(row), row.path)
    except InputError as error:
        return Arrival(left_out(row, str(error)))
    frame.task, frame.upload, frame.pig, frame.camera = upload.task, upload, upload.pig, upload.camera
    frame.pen_id = upload.camera.pen_id if upload.camera else None
    if upload.taken_at and not frame.taken_at:
        frame.taken_at, frame.time_origin = upload.taken_at, Frame.TimeOrigin.USER
    if not listings:
        return Arrival(row, frame)
    frame.group = listings[0].group.replace("\0", "")[:200]
    try:
        return Arrival(row, frame, _imported_shapes(upload, frame, listings))
    except InputError as error:
        row.problem = _("%s Its labels were left out.") % error
        return Arrival(row, frame)


def _imported_shapes(upload: Upload, frame: Frame, listings: list[CocoImage]) -> list[Shape] | None:
    objects, *others = (listing.objects(frame.width, frame.height) for listing in listings)
    if any(other != objects for other in others):
        raise InputError(_("%s is listed more than once, with different objects.") % frame.name)
    kept = [found for found in objects if upload.class_map[found.category]]
    needs_masks = shape_of(upload.task) == "mask"
    if needs_masks and not all(found.mask for found in kept):
        raise InputError(_("%s has an object with only a box, and ear tags need outlines.") % frame.name)
    if not kept and not upload.empty_is_labelled:
        return None
    return [
        new_shape(
            frame, upload.class_map[found.category], found.box, found.mask, source=Revision.Source.IMPORT
        )
        for found in kept
    ]


def _add(upload: Upload, arrivals: list[Arrival]) -> None:
    upload.farm.lock()
    hashes = [arrival.frame.sha256 for arrival in arrivals if arrival.frame]
    same = Frame.objects.filter(farm=upload.farm, task=upload.task, sha256__in=hashes)
    frames = {frame.sha256: frame for frame in same.select_for_update(no_key=True)}
    labels: dict[str, tuple[Frame, list[Shape]]] = {}
    for arrival in arrivals:
        if not arrival.frame:
            continue
        row, frame = arrival.row, frames.setdefault(arrival.frame.sha256, arrival.frame)
        if frame is arrival.frame:
            row.outcome = UploadFile.Outcome.ADDED
        else:
            row.outcome = UploadFile.Outcome.DUPLICATE
            _fill_gaps(upload, frame, arrival.frame)
        if arrival.shapes is None:
            continue
        if frame.head_id or frame.sha256 in labels:
            row.problem = _("%s already has a label here, which was kept.") % row.path
        else:
            labels[frame.sha256], row.labelled = (frame, arrival.shapes), True
    Frame.objects.bulk_create([frame for frame in frames.values() if frame.pk is None])
    add_first_labels(list(labels.values()), source=Revision.Source.IMPORT, author=upload.created_by)
    UploadFile.objects.bulk_update([arrival.row for arrival in arrivals], ["outcome", "problem", "labelled"])
    request_prelabels(upload.farm, upload.task)
    events.publish(upload.farm_id, "frames")


def _fill_gaps(upload: Upload, frame: Frame, again: Frame) -> None:
    """A picture that is uploaded again gains the details that it lacked, and keeps those that it had."""
    details = ("group", "pig", "camera", "pen", "taken_at", "time_origin")
    gaps = {name: getattr(again, name) for name in details if not frame.serializable_value(name)}
    if frame.camera_id:
        gaps.pop("pen", None)
    if frame.pk:
        change_details(Member(farm=upload.farm, user=upload.created_by), frame, **gaps)
    else:
        apply_changes(frame, **gaps)
