from typing import Any

from django import forms
from django_filters import Filter

from webapp.converters import MAX_ID


class IdFilter(Filter):
    """By a row's id. Unlike a choice of rows, it says nothing about whether another farm has that id."""

    field_class = forms.IntegerField

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)
