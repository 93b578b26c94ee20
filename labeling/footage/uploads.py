"""An upload's steps: start it, add files, and finish or discard it."""

import hashlib
from datetime import UTC, datetime

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from inference.formats.zips import is_system_file
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import ConflictError, RefusedError
from labeling.footage.file_kinds import describe_file, why_not_read
from labeling.footage.frames import check_subject
from labeling.footage.models import Upload, UploadFile
from labeling.herd.models import Camera, Pig
from labeling.history.services import record
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.jobs.services import end_job, enqueue
from labeling.storage import delete_folder


@transaction.atomic
def start_upload(
    member: Member,
    *,
    task: str,
    camera: Camera | None = None,
    pig: Pig | None = None,
    taken_at: datetime | None = None,
    dry_run: bool = False,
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
        dry_run=dry_run,
    )
    record(member, "upload.started", upload)
    return upload


def add_files(member: Member, upload: Upload, files: list[tuple[str, File]]) -> None:
    """Sending a file again, as after a lost connection, adds nothing."""
    member.require(Action.UPLOAD, upload)
    expect_state(upload, Upload.State.RECEIVING)
    # Stored before the transaction, which on SQLite would keep everyone else waiting.
    rows = [_store_file(upload, path, file) for path, file in files if not is_system_file(path)]
    with transaction.atomic():
        expect_state(lock_upload(upload), Upload.State.RECEIVING)
        UploadFile.objects.bulk_create(rows, ignore_conflicts=True)


@transaction.atomic
def finish_upload(member: Member, upload: Upload) -> Upload:
    member.require(Action.UPLOAD, upload)
    upload = expect_state(lock_upload(upload), Upload.State.RECEIVING)
    if not upload.files.exists():
        raise RefusedError(_("This upload has no files."))
    return advance(upload, Upload.State.INSPECTING, Kind.INSPECT)


@transaction.atomic
def discard_upload(member: Member, upload: Upload) -> Upload:
    """Drop the files that have not become frames yet."""
    member.require(Action.UPLOAD, upload)
    # The job's row first, in the order that its worker locks them.
    if upload.job:
        end_job(upload.job, Job.State.CANCELLED)
    current = lock_upload(upload)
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
        labelled=files(Q(labelled=True)) + F("labels_alone"),
        duplicates=files(Q(outcome=UploadFile.Outcome.DUPLICATE)),
        problems=files(~Q(problem="")),
    )


def _store_file(upload: Upload, path: str, file: File) -> UploadFile:
    """Put a file in storage and return its unsaved row."""
    row = describe_file(upload, path)
    if row.kind == UploadFile.Kind.OTHER:
        row.outcome, row.problem = UploadFile.Outcome.FAILED, why_not_read(row.path)
        return row
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    row.sha256 = digest.hexdigest()
    default_storage.save(row.key, file)
    return row


def lock_upload(upload: Upload) -> Upload:
    return Upload.objects.select_for_update(no_key=True).get(pk=upload.pk)


def expect_state(upload: Upload, state: str) -> Upload:
    if upload.state != state:
        raise ConflictError(_("That step does not fit this upload now (%s).") % upload.get_state_display())
    return upload
