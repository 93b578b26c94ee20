"""The jobs that preview a table, import it and undo that."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial, wraps
from typing import Any

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.accounts.models import Member
from labeling.jobs.runner import Run
from labeling.tables.kinds import Importer, Writing
from labeling.tables.memory import recall_lab, recall_same_file, worth_remembering
from labeling.tables.models import ImportedBatch, TableImport
from labeling.tables.reader import Mapping, Reader
from labeling.tables.report import Line
from labeling.tables.summary import describe_layout, keep_report

State = TableImport.State
MOST_KEPT_SHOWN = 100
TURN_SECONDS, GAP_SECONDS = 0.7, 0.11
Pass = Callable[[Run, TableImport, Importer[Any]], None]


def _leading_to(state: str) -> Callable[[Pass], Callable[[Run], None]]:
    """Makes a job of a pass over the file. What it sets on the import is saved as the job ends."""

    def decorate(work: Pass) -> Callable[[Run], None]:
        @wraps(work)
        def job(run: Run) -> None:
            if not (table_import := TableImport.objects.filter(job=run.job).first()):
                raise InputError(_("This step has been overtaken by a later one."))
            members = Member.objects.select_related("farm", "user")
            member = members.filter(farm=run.job.farm, user=run.job.created_by).first()
            if not member or not member.may[table_import.importer.needs]:
                raise InputError(_("The person who started this may no longer import files at this farm."))
            earlier_report = table_import.report
            work(run, table_import, table_import.importer(member, table_import))
            with run.finishing():
                table_import.state = state
                table_import.save()
                table_import.batches.filter(receipt__isnull=True).delete()
                table_import.batches.update(lines=[])
                if earlier_report not in ("", table_import.report):
                    transaction.on_commit(partial(default_storage.delete, earlier_report))

        return job

    return decorate


@_leading_to(State.MAPPING)
def read_table(run: Run, table_import: TableImport, importer: Importer[Any]) -> None:
    """A fault in the file or the mapping is kept for the person to see, since they may be able to mend it."""
    table_import.fault, table_import.report, table_import.questions = "", "", []
    table_import.counts, table_import.lines, table_import.causes = {}, {}, []
    try:
        is_new = not table_import.revision and not recall_same_file(table_import)
        reader = _open(run, table_import, importer)
        if is_new:
            recall_lab(table_import, reader)
        table_import.layout = describe_layout(reader)
        table_import.mapping = asdict(replace(reader.mapping, columns=reader.columns))
        reader.check_columns()
        entries = importer.read(reader)
        lines = []
        # Without its answers the rest would be a preview of something else.
        for line in [] if reader.open_questions else importer.preview(reader, entries):
            lines.append(line)
            if len(lines) % 1000 == 0:
                run.count(_("Comparing with the records"), len(lines), len(entries))
    except InputError as error:
        table_import.fault = str(error)
        return
    table_import.questions = [asdict(question) for question in reader.questions.values()]
    table_import.to_remember = worth_remembering(reader, table_import.to_remember)
    table_import.exposes = sorted(importer.exposes)
    if lines or not reader.open_questions:
        keep_report(table_import, reader, lines)


@_leading_to(State.IMPORTED)
def import_table(run: Run, table_import: TableImport, importer: Importer[Any]) -> None:
    reader = _open(run, table_import, importer)
    entries = importer.read(reader)
    written, done = table_import.batches.count(), 0
    writing = _taking_turns(run)
    if not written:
        importer.begin(reader, entries, writing)
    for number, batch in enumerate(importer.batches(entries)):
        if number >= written:
            run.count(_("Importing"), done, len(entries))
            with writing():
                importer.member.farm.lock()
                lines, receipt = importer.apply(reader, batch)
                ImportedBatch.objects.create(
                    table_import=table_import, number=number, lines=lines, receipt=receipt
                )
        done += len(batch)
    stored = table_import.batches.order_by("number").values_list("lines", flat=True)
    keep_report(table_import, reader, (Line(*line) for lines in stored for line in lines))
    table_import.exposes = sorted(importer.exposes.union(table_import.exposes))


@_leading_to(State.UNDONE)
def undo_table(run: Run, table_import: TableImport, importer: Importer[Any]) -> None:
    batches = table_import.batches.filter(receipt__isnull=False)
    ids = list(batches.order_by("-number").values_list("pk", flat=True))
    writing = _taking_turns(run)
    run.report(_("Undoing"), 0)
    for done, batch_id in enumerate(ids):
        run.count(_("Undoing"), done, len(ids))
        with writing():
            importer.member.farm.lock()
            batch = batches.get(pk=batch_id)
            table_import.kept = [*table_import.kept, *importer.undo(batch.receipt)][:MOST_KEPT_SHOWN]
            table_import.save(update_fields=["kept"])
            batch.delete()
    table_import.kept += importer.undo_rest(writing)


def _taking_turns(run: Run) -> Writing:
    """SQLite has no queue for its write lock: whoever waits tries every 100 ms, and needs a gap that long."""
    since = time.monotonic()

    @contextmanager
    def writing() -> Iterator[None]:
        nonlocal since
        if connection.vendor == "sqlite" and time.monotonic() - since > TURN_SECONDS:
            time.sleep(GAP_SECONDS)
            since = time.monotonic()
        with run.writing():
            yield

    return writing


def _open(run: Run, table_import: TableImport, importer: Importer[Any]) -> Reader:
    run.report(_("Reading the rows"), 0)
    with default_storage.open(table_import.key) as file:
        return Reader(file.read(), importer.fields, run.job.farm.zone, Mapping(**table_import.mapping))
