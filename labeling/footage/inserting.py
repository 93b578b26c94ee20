"""Inserting many plain rows. `bulk_create` spends far longer on its objects than the database on the rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from django.db import connection, models


def insert_rows(alike: models.Model, fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row holds the `fields`, as numbers, text or `as_json`; every other field is as in `alike`."""
    meta, quote = alike._meta, connection.ops.quote_name
    given = [field for name in fields for field in meta.concrete_fields if field.name == name]
    others = [field for field in meta.concrete_fields if not (field.primary_key or field in given)]
    shared = [field.get_db_prep_save(field.pre_save(alike, add=True), connection) for field in others]
    table = f"{quote(meta.db_table)} ({', '.join(quote(field.column or '') for field in given + others)})"
    if not (values := [(*row, *shared) for row in rows]):
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(values[0]))})", values)


def as_json(value: Any) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()
