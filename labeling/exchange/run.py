"""The job that writes an export."""

from contextlib import closing
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from inference.errors import InputError
from inference.formats.writing import WRITERS
from inference.formats.writing.targets import Zip
from inference.metadata import without_metadata
from labeling.exchange.models import Export
from labeling.exchange.records import Records
from labeling.exchange.selection import picks_of
from labeling.footage.models import Frame
from labeling.footage.pixels import shown_key
from labeling.jobs.runner import LeaseLostError, Run
from labeling.storage import scratch_folder


def write_export(run: Run) -> None:
    export = Export.objects.select_related("farm", "dataset").get(job=run.job)
    with scratch_folder() as scratch:
        archive = Path(scratch, "export.zip")
        with closing(Zip(archive)) as target:
            _write(run, export, target)
        with run.writing():  # a run that has been overtaken must not replace its successor's file
            export.size = archive.stat().st_size
        with archive.open("rb") as file:
            default_storage.save(export.key, File(file))
    try:
        with run.finishing():
            export.save(update_fields=["frames", "shapes", "size", "notices", "staged_pig_ids"])
    except LeaseLostError:
        if not Export.objects.filter(pk=export.pk).exists():
            default_storage.delete(export.key)
        raise


def _write(run: Run, export: Export, target: Zip) -> None:
    picks, phase = picks_of(export), _("Writing the files")
    if not picks:
        raise InputError(_("None of these frames has a finished label any more."))
    records = Records(export.farm, export.task, with_hormones=export.with_hormones)
    header = records.header(selection=export.selection or None, dataset_version=export.dataset_id)
    with WRITERS[export.format](target, header) as writer:
        for frame, image in records.of(picks):
            run.count(phase, writer.images, len(picks))
            writer.add(image, frame.extension, _picture(frame) if export.with_images else None)
    export.frames, export.shapes, export.notices = writer.images, writer.objects, writer.notices
    export.staged_pig_ids = sorted(records.staged_pig_ids)


def _picture(frame: Frame) -> bytes:
    try:
        with default_storage.open(shown_key(frame)) as file:
            return without_metadata(file.read())  # an early frame was stored with its own
    except FileNotFoundError:
        message = _("The picture of %s is missing from the data folder. Restore it, or export labels alone.")
        raise InputError(message % frame.name) from None
