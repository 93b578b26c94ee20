"""The job that writes an export."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from labeling.exchange.coco import Entry, write_coco
from labeling.exchange.models import Export
from labeling.exchange.services import frames_to_export
from labeling.jobs.runner import Run
from labeling.storage import local_path, scratch_folder
from labeling.training.groups import groups_of

BATCH_SIZE = 500


def write_export(run: Run) -> None:
    export = Export.objects.select_related("farm").get(job=run.job)
    with scratch_folder() as scratch:
        annotations, archive = Path(scratch, "annotations.json"), Path(scratch, "export.zip")
        images = write_coco(annotations, export.farm, export.task, _entries(run, export))
        with zipfile.ZipFile(archive, "w", strict_timestamps=False) as contents:
            contents.write(annotations, annotations.name, zipfile.ZIP_DEFLATED, compresslevel=1)
            for done, (file_name, key) in enumerate(images.items() if export.with_images else []):
                run.count(_("Packing images"), done, len(images))
                contents.write(local_path(key), file_name)
        with archive.open("rb") as file:
            default_storage.save(export.key, File(file))
    with run.finishing():
        export.frames, export.size = len(images), default_storage.size(export.key)
        export.save(update_fields=["frames", "size"])


def _entries(run: Run, export: Export) -> Iterator[Entry]:
    frames = frames_to_export(export).select_related("label__author").order_by("pk")
    total, done, last = frames.count(), 0, 0
    # A query per batch: SQLite cannot write progress while a long read is open on the same connection.
    while batch := list(frames.filter(pk__gt=last)[:BATCH_SIZE]):
        run.count(_("Writing labels"), done, total)
        for frame in batch:
            assert frame.label is not None
            named = (shape["pig"] for shape in frame.label.shapes)
            yield Entry(frame, frame.label, sorted(groups_of(frame, named, export.farm.zone)))
        done, last = done + len(batch), batch[-1].pk
