"""The job that carries out an upload: its frames, their details, and their labels or pre-labels."""

import hashlib
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from inference.errors import InputError
from inference.formats.garbage import collecting_seldom
from inference.formats.labels import Problem
from labeling import events
from labeling.accounts.models import Member
from labeling.annotations.index import index_frames
from labeling.annotations.models import Revision
from labeling.annotations.shapes import Shape
from labeling.footage.choices import Choices
from labeling.footage.contents import Entry, Pixels
from labeling.footage.copies import groups_of_copies
from labeling.footage.file_kinds import MAX_PATH_LENGTH, describe_file
from labeling.footage.first_labels import add_first_labels, add_first_prelabels, imported_shape
from labeling.footage.frames import change_many
from labeling.footage.holdings import Holdings
from labeling.footage.inserting import as_json, insert_rows
from labeling.footage.inspection import contents_of, picture_file
from labeling.footage.models import Addition, Frame, Upload, UploadFile
from labeling.footage.pixels import store_pixels
from labeling.footage.planning import Planner, Step, tag_of
from labeling.footage.report import note_row, save_rows
from labeling.footage.uploads import close_upload
from labeling.herd.provisional import add_provisional_pigs
from labeling.history.services import apply_changes
from labeling.jobs.runner import Run
from labeling.training.services import request_prelabels

# A batch holds the farm's lock while it is written, and its pictures are not seen until then.
BATCH_WEIGHT, PICTURE_WEIGHT = 2000, 80


def ingest_upload(run: Run) -> None:
    upload = Upload.objects.select_related("camera").get(pk=run.job.params["upload"], farm=run.job.farm)
    if upload.state != Upload.State.INGESTING:
        raise InputError(_("This upload was discarded."))
    entries = contents_of(upload).entries
    # Whoever chose may have left the farm since; then no pigs are added in their name.
    author = upload.mapped_by or upload.created_by
    member = Member.objects.filter(farm=upload.farm, user=author).first() or Member(
        farm=upload.farm, user=author
    )
    has_pictures = any(entry.place for entry in entries)
    phase = _("Adding frames") if has_pictures else _("Adding labels")
    groups = groups_of_copies(upload, entries)
    # A decoded picture is too large to wait for the collector.
    with Holdings(upload) as holdings, nullcontext() if has_pictures else collecting_seldom():
        for entries_now in _batches(entries[upload.entries_done :]):
            batch = Batch(member, upload, entries_now, groups)
            for done, entry in enumerate(entries_now, upload.entries_done):
                run.count(phase, done, len(entries))
                batch.store_picture(holdings, entry)
            # Each batch is whole, with its labels and outcomes, so a later attempt goes on from here.
            with run.writing():
                batch.write()
    with run.finishing():
        close_upload(upload, Upload.State.DONE)


def _batches(entries: list[Entry]) -> Iterator[list[Entry]]:
    batch, weight = [], 0
    for entry in entries:
        batch.append(entry)
        weight += (PICTURE_WEIGHT if entry.place else 1) + (len(entry.labels.objects) if entry.labels else 3)
        if weight >= BATCH_WEIGHT:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


class Batch:
    def __init__(self, member: Member, upload: Upload, entries: list[Entry], groups: dict[str, str]) -> None:
        self._member, self._upload, self._entries, self._groups = member, upload, entries, groups
        self._choices = Choices.of(upload)
        self._extensions: dict[str, str] = {}

    def store_picture(self, holdings: Holdings, entry: Entry) -> None:
        if entry.place and not entry.damage:
            try:
                frame = store_pixels(self._upload.farm, picture_file(holdings, entry), entry.path)
                entry.pixels, self._extensions[frame.sha256] = Pixels.of(frame), frame.extension
            except InputError as error:
                entry.pixels, entry.damage = None, str(error)

    @collecting_seldom()
    def write(self) -> None:
        upload = self._upload
        upload.farm.lock()
        upload.refresh_from_db(fields=["pig"])  # she may have been merged meanwhile
        steps = self._plan()
        placed = [(step, step.frame) for step in steps if step.frame]
        here_before = [(step, frame) for step, frame in placed if frame.pk]
        new = self._add_frames([(step, frame) for step, frame in placed if not frame.pk])
        filled = [(step, frame) for step, frame in here_before if step.gaps]
        changes_of = {
            id(step): {name: [getattr(frame, name), value] for name, value in step.gaps.items()}
            for step, frame in filled
        }
        gaps: dict[Frame, dict[str, Any]] = {}
        for step, frame in filled:
            gaps.setdefault(frame, {}).update(step.gaps)
        change_many(self._member, list(gaps.items()))

        prelabels = [(frame, step.prelabels) for step, frame in placed if step.prelabels]
        labels = [(frame, self._shapes(step, frame)) for step, frame in placed if step.label is not None]
        add_first_prelabels(prelabels, self._choices.class_map)
        add_first_labels(labels, source=Revision.Source.IMPORT, author=self._member.user)
        # A camera's stalls may name the sows in a frame's pre-labels.
        stale = {*new, *(frame for frame, _found in prelabels if frame.camera_id)}
        if stale := stale - {frame for frame, _shapes in labels}:
            index_frames(list(stale))

        additions = (
            (
                frame.pk,
                None if step.label is None else frame.head_id,
                frame.prelabels_id if step.prelabels else None,
                as_json(changes_of.get(id(step))),
            )
            for step, frame in here_before
            if frame.upload_id != upload.pk and (step.gaps or step.prelabels or step.label is not None)
        )
        insert_rows(Addition(upload=upload), ["frame", "revision_id", "prediction_id", "details"], additions)
        save_rows(self._row(step) for step in steps if step.entry.place or step.notes)
        upload.entries_done += len(steps)
        upload.labels_alone += sum(step.label is not None and not step.entry.place for step in steps)
        upload.prelabelled += len(prelabels)
        upload.filled += sum(frame.upload_id != upload.pk for _step, frame in filled)
        upload.save()
        if new:
            request_prelabels(upload.farm, upload.task)
        events.publish(upload.farm_id, "frames")

    def _plan(self) -> list[Step]:
        locked = Frame.objects.select_for_update(no_key=True).order_by("pk")
        planner = Planner(self._member, self._upload, self._choices)
        steps = planner.plan(self._entries, locked)
        if not planner.pigs.wanted:
            return steps
        sightings = [(tag, when or timezone.now()) for tag, when in planner.pigs.wanted]
        self._upload.added_pigs += [pig.pk for pig in add_provisional_pigs(self._member, sightings)]
        without_more_pigs = replace(self._choices, add_pigs=False)
        return Planner(self._member, self._upload, without_more_pigs).plan(self._entries, locked)

    def _add_frames(self, arrivals: list[tuple[Step, Frame]]) -> list[Frame]:
        upload = self._upload
        for step, frame in arrivals:
            if step.is_new:
                frame.farm, frame.task, frame.upload = upload.farm, upload.task, upload
                frame.name = step.entry.path[-MAX_PATH_LENGTH:]
                frame.extension = self._extensions[frame.sha256]
                frame.group = self._groups.get(step.entry.path, "")
            apply_changes(frame, **step.gaps)
        return Frame.objects.bulk_create(frame for step, frame in arrivals if step.is_new)

    def _shapes(self, step: Step, frame: Frame) -> list[Shape]:
        return [
            imported_shape(
                frame, found, self._choices.class_map[found.category], step.pigs.get(tag_of(found))
            )
            for found in step.label or []
        ]

    def _row(self, step: Step) -> UploadFile:
        entry, problem = step.entry, " ".join(step.notes)
        if not entry.place:
            return note_row(self._upload, Problem(entry.path, problem))
        outcomes = UploadFile.Outcome
        outcome = outcomes.ADDED if step.is_new else outcomes.DUPLICATE if step.frame else outcomes.FAILED
        # A file that was sent by itself has its row already; a zip's member gets one under a key of its own.
        key = entry.place.stored
        if entry.place.member is not None:
            key = hashlib.sha256(repr(tuple(entry.place)).encode()).hexdigest()
        return describe_file(
            self._upload,
            entry.path,
            sha256=key,
            outcome=outcome,
            labelled=step.label is not None,
            problem=problem,
        )
