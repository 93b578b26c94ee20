"""A table with a meaning given to its columns. It gathers what must be asked, and what is left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Any

from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.herd.numbers import MangledTagError, refuse_mangled
from labeling.tables.fields import Field, suggest
from labeling.tables.layout import Row, find_table
from labeling.tables.report import Line, Verdict
from labeling.tables.sheets import read_sheets

_NOTHING = {".", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "/", "?", "na", "n/a", "#n/a", "nan", "null"}


@dataclass
class Mapping:
    """A person's choices. Whatever is left out here is suggested, or asked."""

    sheet: str = ""
    header_row: int | None = None
    columns: dict[str, str] = field(default_factory=dict)  # a column's name -> a field's key, or "" for none
    answers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    key: str
    text: str
    options: dict[str, str]  # none: the answer is typed
    answer: str | None  # None: still open, so nothing can be imported
    remember: bool


class CellError(InputError):
    """Raised while reading a row, to leave it out for what is in one field."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Reader:
    def __init__(
        self, data: bytes, fields: Sequence[Field], zone: tzinfo, mapping: Mapping | None = None
    ) -> None:
        self.fields, self.zone, mapping = fields, zone, mapping or Mapping()
        sheets = read_sheets(data)
        self.sheet_names = [sheet.name for sheet in sheets]
        self.table = find_table(sheets, fields, sheet=mapping.sheet, header_row=mapping.header_row)
        self.rows = self.table.rows
        self.choose(mapping)
        self.questions: dict[str, Question] = {}
        self.learnt: dict[str, str] = {}  # answers that the file itself gave, for the lab's next file
        self.left_out: list[Line] = []  # for a fault
        self.passed_over: list[Line] = []  # since there is nothing in it to import
        for row in self.table.remarks:
            self.pass_over(row, _("It is a total or a remark."))
        for row in self.table.overlong:
            reason = _("It has more cells than the header. Is there a separator inside a number or a note?")
            self.leave_out(row, reason)

    def choose(self, mapping: Mapping) -> None:
        """Take up the columns and answers of a mapping, before any row is read."""
        self.mapping = mapping
        self.columns = self._choose_columns()
        self._columns_of = {
            each.key: [name for name, key in self.columns.items() if key == each.key] for each in self.fields
        }

    def _choose_columns(self) -> dict[str, str]:
        keys = {each.key for each in self.fields} | {""}
        chosen = {name: key for name, key in self.mapping.columns.items() if key in keys}
        suggested: dict[str, str] = {}
        for names in dict.fromkeys(tuple(block.positions) for block in self.table.blocks):
            taken = {chosen.get(name) for name in names}
            free = [each for each in self.fields if each.many or each.key not in taken]
            unchosen = ["" if name in chosen else self.table.columns[name] for name in names]
            suggested |= {names[position]: key for position, key in suggest(free, unchosen).items()}
        # A second "Sow" with other tags is a table beside the first. `check_columns` then stops at the pair.
        single = {each.key for each in self.fields if not each.many}
        for name, written in self.table.columns.items():
            is_twin = name != written and suggested.get(written) in single
            if is_twin and any(row.under(name) not in ("", row.under(written)) for row in self.rows):
                suggested[name] = suggested[written]
        return {name: chosen.get(name, suggested.get(name, "")) for name in self.table.columns}

    def check_columns(self) -> None:
        for each in self.fields:
            columns = self.columns_of(each.key)
            if each.required and not columns:
                raise InputError(_("No column is marked as “%s”.") % each.label)
            for block in [] if each.many else self.table.blocks:
                if len(together := [name for name in columns if name in block.positions]) > 1:
                    message = _(
                        "“%(one)s” and “%(other)s” are both marked as “%(field)s”. "
                        "Keep one, or put tables that stand side by side under one another."
                    )
                    raise InputError(
                        message % {"one": together[0], "other": together[1], "field": each.label}
                    )

    def columns_of(self, key: str) -> list[str]:
        return self._columns_of.get(key, [])

    def column(self, row: Row, key: str) -> str:
        """The name of the column that holds the field in this row; empty if there is none."""
        for name in self.columns_of(key):
            if name in row.block.positions:
                return name
        return ""

    def text(self, row: Row, key: str) -> str:
        """Empty also where the cell only says that it is empty, such as NA or a dot."""
        text = row.under(self.column(row, key))
        return "" if is_nothing(text) else text

    def tag(self, row: Row, key: str = "pig") -> str:
        """A pig's number, unless a spreadsheet has spoilt it."""
        text = self.text(row, key)
        try:
            refuse_mangled(text)
        except MangledTagError as error:
            raise CellError(str(error), key) from None
        if re.fullmatch(r"#[A-Z/0]{3,}[!?]", text):
            raise CellError(_("A spreadsheet has put the error %s in place of the tag.") % text, key)
        return whole_number(text)

    def ask(
        self,
        key: str,
        text: str,
        options: dict[str, Any] | None = None,
        *,
        default: str | None = None,
        remember: bool = True,
    ) -> str | None:
        """The person's answer. Without one or a default it is None, and the import waits for it."""
        if key not in self.questions:
            answer = self.mapping.answers.get(key) or default
            if options and answer not in options:
                answer = default
            labels = {value: str(label) for value, label in (options or {}).items()}
            self.questions[key] = Question(key, text, labels, answer, remember)
        return self.questions[key].answer

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions.values() if question.answer is None]

    def line(self, row: Row, verdict: Verdict, text: str, key: str = "", *, column: str = "") -> Line:
        """A line of the preview, about the cell of a field or of a named column, or else the whole row."""
        return Line(verdict, row.block.sheet, row.number, row.letter(column or self.column(row, key)), text)

    def place(self, row: Row, key: str = "", *, column: str = "") -> str:
        return self.line(row, Verdict.SAME, "", key, column=column).place

    def leave_out(self, row: Row, reason: str | InputError, key: str = "", *, column: str = "") -> None:
        key = key or getattr(reason, "field", None) or ""
        self.left_out.append(self.line(row, Verdict.LEFT_OUT, str(reason), key, column=column))

    def pass_over(self, row: Row, reason: str, key: str = "", *, column: str = "") -> None:
        self.passed_over.append(self.line(row, Verdict.LEFT_OUT, reason, key, column=column))


def is_nothing(text: str) -> bool:
    return not text or (len(text) < 5 and text.lower() in _NOTHING)


def whole_number(text: str) -> str:
    """A program that took the tags for numbers writes 417 as 417.0."""
    found = re.fullmatch(r"([0-9]+)[.,]00?", text)
    return found[1] if found else text
