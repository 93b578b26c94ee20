"""The job that looks through an upload before anything is added: its zips, labels, tables and pictures."""

import io
import posixpath
from collections.abc import Callable
from functools import partial

from django.utils.translation import gettext as _
from PIL import Image

from inference.errors import InputError
from inference.formats import origins
from inference.formats.garbage import collecting_seldom
from inference.formats.labels import LabelledSet, Problem
from inference.formats.reading import read_labels, unwrap_picture
from inference.images import read_image
from labeling.footage.contents import Contents, Entry, Pixels, save_contents, stored_contents
from labeling.footage.file_kinds import kind_of
from labeling.footage.holdings import Holdings
from labeling.footage.models import Frame, Upload, UploadFile
from labeling.footage.picture_tables import read_table
from labeling.footage.pixels import describe_pixels, read_pixels
from labeling.footage.report import BATCH_SIZE, note_row, save_rows
from labeling.footage.samples import sample_crops
from labeling.footage.source import UploadSource
from labeling.footage.uploads import advance
from labeling.jobs.kinds import Kind
from labeling.jobs.runner import Run

MAX_CLASSES = 200

Progress = Callable[[str, float], None]


def inspect_upload(run: Run) -> None:
    upload = Upload.objects.get(pk=run.job.params["upload"], farm=run.job.farm)
    if upload.state != Upload.State.INSPECTING:
        raise InputError(_("This upload was discarded."))
    survey = Survey(upload, run.report)
    contents = survey.make()
    labels = [entry.labels for entry in contents.entries if entry.labels]
    upload.classes = list(survey.classes.items())
    upload.empty_images = sum(not (image.objects or image.fault) for image in labels)

    sent = {row.path: row for row in upload.files.filter(outcome=UploadFile.Outcome.PENDING)}
    failed, notes = [], [note_row(upload, problem) for problem in survey.problems]
    for problem in survey.left_out:
        if row := sent.get(problem.file):
            row.outcome, row.problem = UploadFile.Outcome.FAILED, problem.message
            failed.append(row)
        else:
            notes.append(note_row(upload, problem))
    for start in range(0, len(notes), BATCH_SIZE):
        with run.writing():
            save_rows(notes[start : start + BATCH_SIZE])
    with run.finishing():
        UploadFile.objects.bulk_update(failed, ["outcome", "problem"], batch_size=BATCH_SIZE)
        read = upload.files.filter(outcome=UploadFile.Outcome.PENDING).exclude(kind=UploadFile.Kind.IMAGE)
        read.update(outcome=UploadFile.Outcome.READ)
        if upload.dry_run or upload.classes or any(entry.row for entry in contents.entries):
            upload.state = Upload.State.MAPPING
            upload.save()
        else:
            advance(upload, Upload.State.INGESTING, Kind.INGEST)


def contents_of(upload: Upload) -> Contents:
    """An upload that was checked under the first schema has only its files."""
    return stored_contents(upload) or Survey(upload, lambda _phase, _share: None).make()


def picture_file(holdings: Holdings, entry: Entry) -> bytes:
    assert entry.place
    content = holdings.read(entry.place, entry.path)
    return unwrap_picture(content, entry.labels) if entry.labels else content


class Survey:
    def __init__(self, upload: Upload, progress: Progress) -> None:
        self.upload, self._progress = upload, progress
        self.classes: dict[str, int] = {}
        self.left_out: list[Problem] = []  # whole files
        self.problems: list[Problem] = []

    def make(self) -> Contents:
        with Holdings(self.upload) as self._holdings:
            source = UploadSource(self.upload, self._holdings)
            # Pictures alone are decoded only once, as they are added.
            if self.upload.dry_run or len(source.paths) > len(source.own):
                for done, entry in enumerate(source.own):
                    self._progress(_("Looking at the pictures"), done / len(source.own))
                    self._examine(entry)
            return self._gather(source)

    @collecting_seldom()
    def _gather(self, source: UploadSource) -> Contents:
        labelled = read_labels(source, partial(self._progress, _("Reading labels")))
        self.left_out += source.left_out + labelled.unreadable
        embedded = self._attach_labels(source, labelled)
        self._attach_tables(source)
        spoken_of = [entry for entry in source.entries.values() if entry.labels or entry.row]
        entries = self._without_strays([*(source.own or spoken_of), *embedded], labelled)
        self._count_classes(entries, labelled)
        contents = Contents(entries, labelled.formats, sample_crops(entries, self._picture))
        save_contents(self.upload, contents)
        return contents

    def _examine(self, entry: Entry) -> None:
        try:
            frame = describe_pixels(self.upload.farm, picture_file(self._holdings, entry), entry.path)
            entry.pixels = Pixels.of(frame)
        except InputError as error:
            entry.damage = str(error)

    def _attach_labels(self, source: UploadSource, labelled: LabelledSet) -> list[Entry]:
        """Returns the pictures that came inside label files."""
        embedded = []
        told_later = {image.fault for image in labelled.images}
        told_already = set(labelled.unreadable)
        self.problems += [
            problem
            for problem in labelled.problems
            if problem.message not in told_later and problem not in told_already
        ]
        for image in labelled.images:
            if image.embedded:
                path = posixpath.join(posixpath.dirname(image.label_file), image.file_name)
                embedded.append(Entry(path, source.places[image.label_file], labels=image))
                self._examine(embedded[-1])
            elif image.path:
                source.entries[image.path].labels = image
            else:
                message = _(
                    "%(labels)s lists %(name)s, which is not in this upload, or not clearly one file."
                )
                if not source.own:
                    message = _(
                        "%(labels)s lists %(name)s, which is not clearly one frame here. Send its image too."
                    )
                names = {"labels": image.label_file, "name": image.file_name}
                self.problems.append(Problem(image.label_file, message % names))
        return embedded

    def _attach_tables(self, source: UploadSource) -> None:
        for path in source.paths:
            # An export's list of objects repeats its labels.
            if kind_of(path) != UploadFile.Kind.TABLE or posixpath.basename(path) == origins.TABLE:
                continue
            try:
                rows, problems = read_table(self.upload.farm, source, path)
            except InputError as error:
                self.left_out.append(Problem(path, f"{path}: {error}"))
                continue
            self.problems += problems
            for picture, row in rows.items():
                entry = source.entries[picture]
                if entry.row and entry.row != row:
                    message = _("%(table)s was not used for %(name)s, as another table says otherwise.")
                    self.problems.append(Problem(path, message % {"table": path, "name": entry.path}))
                entry.row = entry.row or row

    def _without_strays(self, entries: list[Entry], labelled: LabelledSet) -> list[Entry]:
        masks, kept = set(labelled.not_photographs), []
        for entry in entries:
            if entry.path in masks:
                self.left_out.append(
                    Problem(entry.path, _("%s is a picture of masks, not a photo.") % entry.path)
                )
            elif entry.labels and entry.labels.simulated and not self.upload.farm.simulated:
                message = _("%s is simulated, so it can only be added to a sample herd.")
                self.left_out.append(Problem(entry.path, message % entry.path))
            else:
                kept.append(entry)
        return kept

    def _count_classes(self, entries: list[Entry], labelled: LabelledSet) -> None:
        images = [entry.labels for entry in entries if entry.labels]
        self.classes = LabelledSet(images, class_ids=labelled.class_ids).classes
        if len(self.classes) > MAX_CLASSES:
            message = _("These labels have %(count)d classes, and the limit is %(limit)d.")
            raise InputError(message % {"count": len(self.classes), "limit": MAX_CLASSES})

    def _picture(self, entry: Entry) -> Image.Image:
        if entry.place:
            return read_image(io.BytesIO(picture_file(self._holdings, entry)), entry.path)
        same = Frame.objects.filter(farm=self.upload.farm, task=self.upload.task)
        if not (entry.pixels and (frame := same.filter(sha256=entry.pixels.sha256).first())):
            raise FileNotFoundError(entry.path)
        return read_pixels(frame)
