"""The kinds of value that an address can hold. Importing this registers them."""

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter

from labeling.vocabulary import Task

ID_DIGITS = 15  # SQLite raises an error on numbers past 64 bits, and JavaScript rounds those past 53
MAX_ID = 10**ID_DIGITS - 1


class IdConverter(IntConverter):
    regex = f"[0-9]{{1,{ID_DIGITS}}}"


class TaskConverter(StringConverter):
    regex = "|".join(Task.values)


register_converter(IdConverter, "id")
register_converter(TaskConverter, "task")
