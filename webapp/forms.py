"""What all the site's forms share. They check a field's type; the operations in `labeling` check the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from inference.errors import InputError


class PlainLabels(forms.BaseForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""


class Form(PlainLabels, forms.Form):
    pass


class ModelForm(PlainLabels, forms.ModelForm):
    """Takes its fields from a model, and never saves it."""

    def validate_unique(self) -> None:
        pass


def typed_input(kind: str) -> forms.TextInput:
    """The browser's own picker, for a `date`, `time` or `datetime-local`."""
    return forms.TextInput({"type": kind})


def posted(request: HttpRequest, button: str | None = None) -> QueryDict | None:
    """The form's data if it was sent. `button` tells apart several forms on one page."""
    was_sent = request.method == "POST" and (button is None or button in request.POST)
    return request.POST if was_sent else None


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        field = getattr(error, "field", None)
        form.add_error(field if field in form.fields else None, str(error))
