"""The job that looks through an upload before anything is added: unpacks zips and reads COCO files."""

from collections import Counter, defaultdict

from django.utils.translation import gettext as _

from inference.coco import CocoFile, CocoImage, read_coco
from inference.coco_paths import match_images
from inference.errors import InputError
from labeling.footage.archives import read_file, unpack
from labeling.footage.models import Upload, UploadFile
from labeling.footage.uploads import advance, left_out
from labeling.jobs.kinds import Kind
from labeling.jobs.runner import Run

BATCH_SIZE = 200
NAMES_SHOWN = 5


def inspect_upload(run: Run) -> None:
    upload = Upload.objects.get(pk=run.job.params["upload"], farm=run.job.farm)
    if upload.state != Upload.State.INSPECTING:
        raise InputError(_("This upload was discarded."))
    for archive in upload.files.filter(kind=UploadFile.Kind.ZIP, outcome=UploadFile.Outcome.PENDING):
        _unpack(run, archive)
    run.report(_("Reading labels"), 1)
    outcomes, listings = read_listings(upload)
    listed = [image for images in listings.values() for image in images]
    upload.classes = list(Counter(name for image in listed for name, _record in image.annotations).items())
    upload.empty_images = sum(not image.annotations for image in listed)
    with run.finishing():
        UploadFile.objects.bulk_update(outcomes, ["outcome", "problem"], batch_size=BATCH_SIZE)
        if upload.classes:
            upload.state = Upload.State.MAPPING
            upload.save()
        else:
            advance(upload, Upload.State.INGESTING, Kind.INGEST)


def read_listings(upload: Upload) -> tuple[list[UploadFile], dict[str, list[CocoImage]]]:
    """The files whose outcome is now known, unsaved; and what the COCO files say of each image, by path."""
    images = upload.files.filter(kind=UploadFile.Kind.IMAGE)
    paths = Counter(images.values_list("path", flat=True))
    coco_files = list(upload.files.filter(kind=UploadFile.Kind.COCO).exclude(sha256="").order_by("path"))
    listings, simulated = defaultdict(list), set[str]()
    for row in coco_files:
        try:
            coco = read_coco(read_file(row), row.path)
        except InputError as error:
            left_out(row, str(error))
            continue
        matches = match_images(row.path, (image.file_name for image in coco.images), paths)
        if coco.info.get("simulated") is True and not upload.farm.simulated:
            simulated |= {row.path, *matches.values()}
            continue
        found = {name: path for name, path in matches.items() if paths[path] == 1}
        row.outcome, row.problem = UploadFile.Outcome.READ, _unmatched(row.path, coco, found)
        for image in coco.images:
            if image.file_name in found:
                listings[found[image.file_name]].append(image)
    outcomes = coco_files + [row for row in (images if simulated else []) if row.path in simulated]
    for row in outcomes:
        if row.path in simulated:
            left_out(row, _("%s is simulated, so it can only be added to a sample herd.") % row.path)
    return outcomes, listings


def _unmatched(name: str, coco: CocoFile, found: dict[str, str]) -> str:
    missing = [image.file_name for image in coco.images if image.file_name not in found]
    if not missing:
        return ""
    message = _(
        "%(name)s lists images that are not in this upload, or not clearly one file (%(count)d): %(some)s"
    )
    some = ", ".join(missing[:NAMES_SHOWN]) + (", …" if len(missing) > NAMES_SHOWN else ".")
    return message % {"name": name, "count": len(missing), "some": some}


def _unpack(run: Run, archive: UploadFile) -> None:
    rows = []
    try:
        for row, share in unpack(archive):
            rows.append(row)
            run.report(_("Unpacking"), share)
        archive.outcome = UploadFile.Outcome.READ
    except InputError as error:
        left_out(archive, str(error))
    for start in range(0, len(rows), BATCH_SIZE):
        with run.writing():
            UploadFile.objects.bulk_create(rows[start : start + BATCH_SIZE], ignore_conflicts=True)
    with run.writing():
        archive.save()
