"""An upload's steps: start it, add files, finish it, and match its classes if it brings labels."""

import hashlib
import re
from datetime import UTC, datetime
from pathlib import PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from inference import images
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import ConflictError, RefusedError
from labeling.footage.frames import check_subject
from labeling.footage.models import Upload, UploadFile
from labeling.herd.models import Camera, Pig
from labeling.history.services import record
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.jobs.services import end_job, enqueue
from labeling.storage import delete_folder
from labeling.vocabulary import classes_of

MAX_PATH_LENGTH = 500
_SYSTEM_FILES = re.compile(r"(^|/)(__MACOSX/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
_KINDS = {".json": UploadFile.Kind.COCO, ".zip": UploadFile.Kind.ZIP} | dict.fromkeys(
    images.SUFFIXES, UploadFile.Kind.IMAGE
)


@transaction.atomic
def start_upload(
    member: Member,
    *,
    task: str,
    camera: Camera | None = None,
    pig: Pig | None = None,
    taken_at: datetime | None = None,
) -> Upload:
    member.require(Action.UPLOAD, camera, pig)
    check_subject(task, pig, taken_at)
    upload = Upload.objects.create(
        farm=member.farm,
        task=task,
        camera=camera,
        pig=pig,
        taken_at=taken_at and taken_at.astimezone(UTC),
        created_by=member.user,
    )
    record(member, "upload.started", upload)
    return upload


def add_files(member: Member, upload: Upload, files: list[tuple[str, File]]) -> None:
    """Sending a file again, as after a lost connection, adds nothing."""
    member.require(Action.UPLOAD, upload)
    _expect(upload, Upload.State.RECEIVING)
    # Stored before the transaction, which on SQLite would keep everyone else waiting.
    rows = [store_file(upload, path, file) for path, file in files if not is_system_file(path)]
    with transaction.atomic():
        _expect(_locked(upload), Upload.State.RECEIVING)
        UploadFile.objects.bulk_create(rows, ignore_conflicts=True)


@transaction.atomic
def finish_upload(member: Member, upload: Upload) -> Upload:
    member.require(Action.UPLOAD, upload)
    upload = _expect(_locked(upload), Upload.State.RECEIVING)
    if not upload.files.exists():
        raise RefusedError(_("This upload has no files."))
    return advance(upload, Upload.State.INSPECTING, Kind.INSPECT)


@transaction.atomic
def map_classes(
    member: Member, upload: Upload, *, class_map: dict[str, str], empty_is_labelled: bool = False
) -> Upload:
    member.require(Action.UPLOAD, upload)
    upload = _expect(_locked(upload), Upload.State.MAPPING)
    allowed = classes_of(upload.task)
    for name, _count in upload.classes:
        if class_map.get(name) not in {*allowed, ""}:
            message = _("Match the class “%(name)s” to one of %(ours)s, or to “” to leave it out.")
            raise RefusedError(message % {"name": name, "ours": ", ".join(allowed)})
    upload.class_map = {name: class_map[name] for name, _count in upload.classes}
    upload.empty_is_labelled = empty_is_labelled
    record(member, "upload.mapped", upload, class_map=upload.class_map, empty_is_labelled=empty_is_labelled)
    return advance(upload, Upload.State.INGESTING, Kind.INGEST)


@transaction.atomic
def discard_upload(member: Member, upload: Upload) -> Upload:
    """Drop the files that have not become frames yet."""
    member.require(Action.UPLOAD, upload)
    # The job's row first, in the order that its worker locks them.
    if upload.job:
        end_job(upload.job, Job.State.CANCELLED)
    current = _locked(upload)
    if not current.is_open or current.job_id != upload.job_id:
        raise ConflictError(_("This upload has moved on. Look at it again."))
    current.job = None
    close_upload(current, Upload.State.DISCARDED)
    record(member, "upload.discarded", current)
    return current


def advance(upload: Upload, state: str, kind: str) -> Upload:
    upload.state = state
    upload.job = enqueue(upload.farm, kind, by=upload.created_by, task=upload.task, upload=upload.pk)
    upload.save()
    return upload


def close_upload(upload: Upload, state: str) -> None:
    upload.state = state
    upload.save()
    transaction.on_commit(lambda: delete_folder(upload.folder))


def with_outcomes(uploads: QuerySet[Upload]) -> QuerySet[Upload]:
    """Adds how many files were `added`, `labelled`, `duplicates` or had `problems`."""

    def files(condition: Q) -> Subquery:
        matching = UploadFile.objects.filter(condition, upload=OuterRef("pk"))
        return Subquery(matching.values(count=Func("pk", function="COUNT")), output_field=IntegerField())

    return uploads.annotate(
        received=files(Q()),
        added=files(Q(outcome=UploadFile.Outcome.ADDED)),
        labelled=files(Q(labelled=True)),
        duplicates=files(Q(outcome=UploadFile.Outcome.DUPLICATE)),
        problems=files(~Q(problem="")),
    )


def suggest_class(task: str, name: str) -> str | None:
    """Our class of the same name, however it is spelt. Anything else is for a person to say."""
    by_spelling = {
        _letters(spelling): key
        for key, label in classes_of(task).items()
        for spelling in (key, str(label.name))
    }
    return by_spelling.get(_letters(name))


def is_system_file(path: str) -> bool:
    return bool(_SYSTEM_FILES.search(path.replace("\\", "/")))


def describe_file(upload: Upload, path: str) -> UploadFile:
    path = path.replace("\\", "/").replace("\0", "")[-MAX_PATH_LENGTH:]
    kind = _KINDS.get(PurePosixPath(path).suffix.lower(), UploadFile.Kind.OTHER)
    return UploadFile(upload=upload, path=path, kind=kind)


def store_file(upload: Upload, path: str, file: File) -> UploadFile:
    """Put a file in storage and return its unsaved row."""
    row = describe_file(upload, path)
    if row.kind == UploadFile.Kind.OTHER:
        return left_out(row, _("%s is not an image, a COCO file (.json) or a zip.") % row.path)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    row.sha256 = digest.hexdigest()
    default_storage.save(row.key, file)
    return row


def left_out(row: UploadFile, problem: str) -> UploadFile:
    row.outcome, row.problem = UploadFile.Outcome.FAILED, problem
    return row


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _locked(upload: Upload) -> Upload:
    return Upload.objects.select_for_update(no_key=True).get(pk=upload.pk)


def _expect(upload: Upload, state: str) -> Upload:
    if upload.state != state:
        raise ConflictError(_("That step does not fit this upload now (%s).") % upload.get_state_display())
    return upload
