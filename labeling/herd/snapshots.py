"""Rows as JSON, to the microsecond, so that an undo can put them back as they were."""

from datetime import date
from typing import Any, TypeVar

from django.db import models

Row = TypeVar("Row", bound=models.Model)
Snapshot = dict[str, Any]


def snapshot(row: models.Model) -> Snapshot:
    values = {field.attname: field.value_from_object(row) for field in row._meta.fields}
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in values.items()}


def restored(model: type[Row], values: Snapshot) -> Row:
    fields = (field for field in model._meta.fields if field.attname in values)
    return model(**{field.attname: field.to_python(values[field.attname]) for field in fields})
