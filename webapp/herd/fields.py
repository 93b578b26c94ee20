"""Dates with or without a time, and lists of tags, as people type them."""

import re
from datetime import date, datetime
from typing import Any

from django import forms
from django.forms.utils import from_current_timezone, to_current_timezone
from django.utils.translation import gettext_lazy as _

from labeling.herd.periods import When
from labeling.herd.wearers import UnknownTagError, Wearers


def tags_in(text: str, wearers: Wearers, when: When) -> list[int]:
    """The pigs of a typed or scanned list. A space separates tags, unless it is part of one."""
    pigs = []
    for part in filter(str.strip, re.split(r"[\n\t,;\uff0c\u3001]", text)):
        try:
            pigs.append(wearers.pig_id(part, when))
        except UnknownTagError:
            pigs += [wearers.pig_id(word, when) for word in part.split()]
    return list(dict.fromkeys(pigs))


class WhenInput(forms.MultiWidget):
    def __init__(self) -> None:
        day = forms.DateInput({"type": "date", "aria-label": _("Day")}, "%Y-%m-%d")
        clock = forms.TimeInput({"type": "time", "aria-label": _("Time, if known")}, "%H:%M")
        super().__init__({"day": day, "time": clock})

    def decompress(self, value: When | None) -> list[Any]:
        if isinstance(value, datetime):
            local = to_current_timezone(value)
            return [local.date(), local.time()]
        return [value, None]


class WhenField(forms.MultiValueField):
    """A day, with the time if it is known."""

    widget = WhenInput

    def __init__(self, **options: Any) -> None:
        day = forms.DateField(error_messages={"incomplete": _("Give the day too.")})
        super().__init__([day, forms.TimeField(required=False)], require_all_fields=False, **options)

    def compress(self, values: list[Any]) -> When | None:
        day: date | None = values[0] if values else None
        return from_current_timezone(datetime.combine(day, values[1])) if day and values[1] else day
