"""Importing a table through the same operations that the site calls."""

from django.core.files.base import ContentFile

from labeling.tables import services
from tests.farm import work


def preview_table(member, content, data, *, source="", columns=None, name="table.csv", **answers):
    file = ContentFile(data.encode() if isinstance(data, str) else data, name)
    table_import = services.start_import(member, content=content, file=file, source=source)
    work()
    if columns or answers:
        services.choose_mapping(member, table_import, columns=columns or {}, answers=answers)
        work()
    table_import.refresh_from_db()
    return table_import


def import_table(member, content, data, **choices):
    return _after(services.confirm_import(member, preview_table(member, content, data, **choices)))


def undo_table(member, table_import):
    return _after(services.undo_import(member, table_import))


def left_out(table_import):
    return [(line["row"], line["column"], line["text"]) for line in table_import.lines["left_out"]]


def _after(table_import):
    work()
    table_import.refresh_from_db()
    assert table_import.job.state == "done", table_import.job.error
    return table_import
