"""Importing a table: upload it, choose what its columns mean, confirm the preview, and perhaps undo it."""

import hashlib
from dataclasses import asdict
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.errors import ConflictError, RefusedError
from labeling.history.services import record
from labeling.hormones.exposure import note_results_seen
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.jobs.services import end_job, enqueue
from labeling.storage import delete_folder
from labeling.tables.kinds import importer_for
from labeling.tables.models import TableImport
from labeling.tables.reader import Mapping
from labeling.tables.sheets import check_size, tidy

State = TableImport.State
LONGEST_ANSWER = 100


def start_import(member: Member, *, content: str, file: File, source: str = "") -> TableImport:
    """`source` names the lab or program. Its last mapping is taken up."""
    member.require(importer_for(content).needs)
    check_size(file.size)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    table_import = TableImport.objects.create(
        farm=member.farm,
        created_by=member.user,
        content=content,
        file_name=tidy(file.name or "")[-200:] or _("table"),
        source=tidy(source),
        sha256=digest.hexdigest(),
    )
    try:
        default_storage.save(table_import.key, file)
    except OSError:
        table_import.delete()
        raise
    with transaction.atomic():
        _advance(member, table_import, State.READING, Kind.READ_TABLE)
        record(member, "table.uploaded", table_import, file=table_import.file_name)
    return table_import


def list_imports(member: Member) -> QuerySet[TableImport]:
    imports = TableImport.objects.filter(farm=member.farm).select_related("job", "created_by")
    return imports.defer("lines", "layout", "exposes", "mapping").order_by("-pk")


def open_import(member: Member, table_import: TableImport) -> TableImport:
    """Call this before showing its cells or its report."""
    member.require(table_import.importer.needs, table_import)
    note_results_seen(member, table_import.exposes)
    return table_import


@transaction.atomic
def choose_mapping(member: Member, table_import: TableImport, **changes: Any) -> TableImport:
    """Change parts of the `Mapping`, and make a new preview. What is not named stays as it is."""
    table_import = _locked(member, table_import)
    if not table_import.is_open:
        raise ConflictError(
            _("This file has been imported. To read it another way, undo that and send it again.")
        )
    mapping = Mapping(**table_import.mapping)
    _check_choices(table_import, changes.get("columns", {}), changes.get("answers", {}))
    mapping.sheet = changes.get("sheet", mapping.sheet)
    mapping.header_row = changes.get("header_row", mapping.header_row)
    mapping.columns |= changes.get("columns", {})
    mapping.answers |= {key: tidy(answer) for key, answer in changes.get("answers", {}).items()}
    table_import.mapping = asdict(mapping)
    table_import.revision += 1
    _advance(member, table_import, State.READING, Kind.READ_TABLE)
    record(member, "table.mapped", table_import)
    return table_import


@transaction.atomic
def confirm_import(member: Member, table_import: TableImport, *, revision: int | None = None) -> TableImport:
    """`revision` is that of the preview that was seen. Confirming twice imports once."""
    table_import = _locked(member, table_import)
    if revision not in (None, table_import.revision):
        raise ConflictError(_("Someone changed how this file is read. Check the new preview."))
    if table_import.state in TableImport.WRITTEN:
        return table_import
    if table_import.state != State.MAPPING:
        raise ConflictError(_("This file is being read, or its import was undone."))
    if not table_import.is_ready:
        questions = (question["text"] for question in table_import.questions if question["answer"] is None)
        raise RefusedError(table_import.fault or _("Answer this first: %s") % next(questions))
    _advance(member, table_import, State.IMPORTING, Kind.IMPORT_TABLE)
    record(member, "table.confirmed", table_import, mapping=table_import.mapping)
    return table_import


@transaction.atomic
def undo_import(member: Member, table_import: TableImport) -> TableImport:
    """Also for an import that is under way, or that stopped part-way."""
    table_import = _locked(member, table_import)
    if table_import.is_open:
        raise ConflictError(_("Nothing of this file has been imported."))
    if table_import.can_be_undone:
        _advance(member, table_import, State.UNDOING, Kind.UNDO_TABLE)
        record(member, "table.undone", table_import)
    return table_import


@transaction.atomic
def discard_import(member: Member, table_import: TableImport) -> None:
    table_import = _locked(member, table_import)
    if not table_import.is_open:
        raise ConflictError(_("A file that has been imported stays on record. Undo the import instead."))
    record(member, "table.discarded", table_import, file=table_import.file_name)
    folder = table_import.folder
    if table_import.job:
        table_import.job.delete()
    table_import.delete()
    transaction.on_commit(lambda: delete_folder(folder))


def _locked(member: Member, table_import: TableImport) -> TableImport:
    """Its job is locked first, in the order in which a worker locks the two."""
    member.require(table_import.importer.needs, table_import)
    list(Job.objects.select_for_update(no_key=True).filter(table_import__pk=table_import.pk))
    if current := TableImport.objects.select_for_update(no_key=True).filter(pk=table_import.pk).first():
        return current
    raise ConflictError(_("Someone has discarded this file."))


def _advance(member: Member, table_import: TableImport, state: str, kind: str) -> None:
    if table_import.job:
        end_job(table_import.job, Job.State.CANCELLED)
    table_import.state, table_import.job = state, enqueue(member.farm, kind, by=member.user)
    table_import.save()


def _check_choices(table_import: TableImport, columns: dict[str, str], answers: dict[str, str]) -> None:
    names = {column["name"] for column in table_import.layout.get("columns", [])}
    keys = [field.key for field in table_import.importer.fields]
    for name, key in columns.items():
        if name not in names:
            raise RefusedError(_("The file has no column called “%s”.") % name, "columns")
        if key and key not in keys:
            raise RefusedError(_("A column can be one of %s, or empty.") % ", ".join(keys), "columns")
    options = {question["key"]: question["options"] for question in table_import.questions}
    for key, answer in answers.items():
        if max(len(key), len(answer)) > LONGEST_ANSWER or not key.isprintable():
            raise RefusedError(
                _("Keep an answer and its key to %d plain characters.") % LONGEST_ANSWER, "answers"
            )
        if answer and options.get(key) and answer not in options[key]:
            message = _("The answer to %(key)s can be one of: %(options)s.")
            raise RefusedError(message % {"key": key, "options": " ".join(options[key])}, "answers")
