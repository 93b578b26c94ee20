"""Writing down what became of each file, and all that was skipped. Writing a line twice changes nothing."""

import hashlib
from collections.abc import Iterable

from inference.formats.labels import Problem
from labeling.footage.file_kinds import describe_file
from labeling.footage.models import Upload, UploadFile

BATCH_SIZE = 500


def note_row(upload: Upload, problem: Problem) -> UploadFile:
    return describe_file(
        upload,
        problem.file,
        kind=UploadFile.Kind.NOTE,
        sha256=hashlib.sha256(problem.message.encode()).hexdigest(),
        outcome=UploadFile.Outcome.SKIPPED,
        problem=problem.message,
    )


def save_rows(rows: Iterable[UploadFile]) -> None:
    # The first of a zip's identical files under one name speaks for them all.
    distinct = {(row.path, row.sha256): row for row in reversed(list(rows))}
    UploadFile.objects.bulk_create(
        reversed(distinct.values()),
        batch_size=BATCH_SIZE,
        update_conflicts=True,
        unique_fields=["upload", "path", "sha256"],
        update_fields=["outcome", "labelled", "problem"],
    )
