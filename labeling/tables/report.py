"""What an import does with each part of a file."""

from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import gettext as _


class Verdict(StrEnum):
    ADD = "add"
    CHANGE = "change"
    SAME = "same"  # already on record
    LEFT_OUT = "left_out"


class Line(NamedTuple):
    verdict: Verdict
    sheet: str
    row: int
    column: str  # its letter; empty for the whole row
    text: str

    @property
    def place(self) -> str:
        place = _("Row %(row)d, column %(column)s") if self.column else _("Row %(row)d")
        if self.sheet:
            place += _(" of “%(sheet)s”")
        return place % self._asdict()

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


def verdict_names() -> dict[Verdict, str]:
    return {
        Verdict.ADD: _("New"),
        Verdict.CHANGE: _("Changed"),
        Verdict.SAME: _("Already on record"),
        Verdict.LEFT_OUT: _("Left out"),
    }
