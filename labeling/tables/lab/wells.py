"""A lab's table as one well for each value, whether it has a row for each draw or for each hormone."""

import re
from collections.abc import Iterator
from functools import lru_cache

from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.hormones.units import UNITS, unit_named
from labeling.hormones.values import (
    LONGEST_TEXT,
    Measurement,
    bound_needed,
    is_blank,
    read_measurement,
    without_unit,
)
from labeling.tables.lab.columns import hormone_in, is_something_else, unit_in
from labeling.tables.lab.replicates import Well, number_wells, settle_sheets
from labeling.tables.lab.value_columns import ValueColumn, value_columns
from labeling.tables.layout import Row
from labeling.tables.reader import CellError, Reader, is_nothing
from labeling.tables.times import Times

MOST_NAMES_ASKED = 8
_SPECIMENS = {"serum": "serum", "血清": "serum", "plasma": "plasma", "血浆": "plasma"}
_NOT_BLOOD = re.compile(
    r"saliv|oral|fa?ec|urin|milk|follic|speichel|kot\b|milch|唾液|粪|尿|乳|卵泡", re.IGNORECASE
)
_Value = tuple[str, str, str, str, int | None, str, str]  # a well's fields from `column` to `cut`


class WellReader:
    """Rows that cannot be read go to the reader's `left_out`, and what is unclear to its questions."""

    def __init__(self, reader: Reader) -> None:
        reader.check_columns()
        if not any(map(reader.columns_of, [*UNITS, "value"])):
            raise InputError(_("No column is marked as E2, P4, LH or a result."))
        self.reader = reader
        question = _(
            "No column has the date of the draw. If all were drawn on one day, which? Like 2026-03-10."
        )
        self.times = Times(reader, "date", "time", ask_for_day=question)
        self.other_hormones: dict[str, None] = {}
        self._names_asked: set[str] = set()
        self._hormone_key = "hormone"
        if not reader.columns_of("hormone") and any(
            hormone_in(reader.text(row, "assay")) for row in reader.rows
        ):
            self._hormone_key = "assay" if reader.columns_of("value") else "hormone"
        self.columns = {
            block: value_columns(reader, block, self._hormone_key) for block in reader.table.blocks
        }
        self._one_assay = ""
        if self._hormone_key == "assay" or not reader.columns_of("assay"):
            question = _("Which assay or kit was used? Baselines and cut-offs go by this name.")
            self._one_assay = reader.ask("assay", question, default="") or ""

    def tagged_rows(self) -> Iterator[tuple[Row, str]]:
        """Each row that has a result, with its pig's tag."""
        reader, above, block = self.reader, "", None
        for row in reader.rows:
            above, block = above if row.block is block else "", row.block
            try:
                tag = reader.tag(row)
                if all(is_nothing(row.under(column.name)) for column in self.columns[block]):
                    above = tag or above
                    reader.pass_over(row, _("It has no result."))
                    continue
                above = tag or (above and self._fill_down(above))
                if not above:
                    raise CellError(_("The pig's tag is missing."), "pig")
                yield row, above
            except InputError as error:
                above = ""
                reader.leave_out(row, error, "pig")

    def read(self, rows: Iterator[tuple[Row, str]]) -> list[Well]:
        wells: list[Well] = []
        for row, tag in rows:
            try:
                wells += self._read_row(row, tag)
            except InputError as error:
                self.reader.leave_out(row, error)
        mark = self._decimal_mark(wells)
        for well in wells:
            well.decimal_mark = mark
        number_wells(self.reader, wells)
        return settle_sheets(self.reader, wells)

    def _fill_down(self, above: str) -> str:
        options = {"no": _("Leave them out"), "yes": _("They belong to the pig in the row above")}
        question = _("Some rows have no tag. Whose are they?")
        return above if self.reader.ask("fill-down", question, options, default="no") == "yes" else ""

    def _read_row(self, row: Row, tag: str) -> list[Well]:
        reader = self.reader
        columns = [each for each in self.columns[row.block] if not is_nothing(row.under(each.name))]
        filled = {each.hormone for each in columns if not each.stands_in}
        columns = [each for each in columns if not (each.stands_in and each.hormone in filled)]
        named = "" if all(column.hormone for column in columns) else self._hormone(row)
        if not (columns := [column for column in columns if column.hormone or named]):
            return []
        if _NOT_BLOOD.search(material := reader.text(row, "specimen")):
            raise CellError(
                _("“%s” is not blood, and the cut-offs hold for blood only.") % material, "specimen"
            )
        if not self.times.date_text(row):
            raise CellError(_("It has no draw time."), self.times.date_key)
        # Values come first, so that their questions are asked together with any about the dates.
        values = [value for column in columns if (value := self._value(row, column, column.hormone or named))]
        drawn = self.times.of(row)
        assert drawn
        assay = (
            self._one_assay if self._hormone_key == "assay" else reader.text(row, "assay") or self._one_assay
        )
        method, specimen = reader.text(row, "method"), _specimen(material)
        return [Well(row, tag, drawn, assay, method, specimen, *value) for value in values]

    def _value(self, row: Row, column: ValueColumn, hormone: str) -> _Value | None:
        text = row.under(column.name)
        if (sign := re.match("[<>]=?|[≤≥]", row.under(column.beside["sign"]))) and text[0].isdigit():
            text = sign[0] + text
        try:
            unit = self._unit(row, column, hormone, text)
        except CellError as error:
            self.reader.leave_out(row, error, column=column.name)
            return None
        limit, cut = self._bounds(row, column, hormone, text, unit)
        return column.name, hormone, text, unit, column.number, limit, cut

    def _hormone(self, row: Row) -> str:
        reader = self.reader
        if not reader.column(row, self._hormone_key):
            if hormone := hormone_in(row.block.title) or hormone_in(row.block.sheet):
                return hormone
            question = _("Which hormone are these results of?")
            return reader.ask("hormone", question, {each: each for each in UNITS}, remember=False) or ""
        if not (name := reader.text(row, self._hormone_key)[:60]):
            raise CellError(_("The hormone's name is missing."), self._hormone_key)
        if hormone := hormone_in(name):
            return hormone
        if not is_something_else(name) and not self._is_in_another_unit(row):
            if name not in self._names_asked and len(self._names_asked) >= MOST_NAMES_ASKED:
                raise CellError(_("“%s” is not a name that is known.") % name, self._hormone_key)
            self._names_asked.add(name)
            options = {"other": _("Something else")} | {each: each for each in UNITS}
            answer = reader.ask(f"hormone:{name}", self._what_is(row, name), options)
            if answer in UNITS:
                return answer
        self.other_hormones[name] = None
        reader.pass_over(row, _("“%s” is not E2, P4 or LH.") % name, self._hormone_key)
        return ""

    def _is_in_another_unit(self, row: Row) -> bool:
        """Such as kg or mmol/L."""
        unit = self.reader.text(row, "unit")
        return bool(unit) and not unit_named(unit)

    def _what_is(self, row: Row, name: str) -> str:
        details = {"place": self.reader.place(row, self._hormone_key), "name": name}
        return _("%(place)s has “%(name)s”. Which hormone is that?") % details

    def _unit(self, row: Row, column: ValueColumn, hormone: str, text: str) -> str:
        in_header = unit_in(column.name) or unit_in(self.reader.text(row, self._hormone_key))
        in_cell = row.under(column.beside["unit"])
        # A column called "Unit" can also be the part of the farm.
        if not is_nothing(in_cell) and (not in_header or "/" in in_cell or unit_named(in_cell)):
            if in_header and unit_named(in_cell) != in_header:
                message = _("The header says %(header)s, but the row says %(row)s.")
                raise CellError(message % {"header": in_header, "row": in_cell[:40]})
            return in_cell
        if not in_header and column.number and (first := self._first_well(row, column)):
            in_header = unit_in(first)
        if unit := in_header or (text[-1].isalpha() and unit_named(without_unit(text)[1])):
            return unit
        if not _needs_a_unit(hormone, text):
            return ""
        key = f"unit:{hormone}"
        if key not in self.reader.questions:
            question = _("%(place)s gives no unit for %(hormone)s. Which is it?")
            details = {"place": self.reader.place(row, column=column.name), "hormone": hormone}
            self.reader.ask(key, question % details, {unit: unit for unit in UNITS[hormone]})
        return self.reader.questions[key].answer or ""

    def _first_well(self, row: Row, column: ValueColumn) -> str:
        return next(each.name for each in self.columns[row.block] if each.hormone == column.hormone)

    def _bounds(self, row: Row, column: ValueColumn, hormone: str, text: str, unit: str) -> tuple[str, str]:
        """The assay's lower limit for an ND, and the kit's cut for a low or high."""
        if text[-1].isdigit() or not (bound := bound_needed(text)):
            return "", ""
        details = {"text": text, "hormone": hormone, "unit": unit or _("its unit")}
        if bound == "cut":
            question = _(
                "%(hormone)s is given as “%(text)s”. At what level in %(unit)s does the kit turn high?"
            )
            return "", self.reader.ask(f"cut:{hormone}", question % details, default="") or ""
        if not is_blank(limit := row.under(column.beside["limit"])):
            return limit, ""
        question = _("%(hormone)s is given as “%(text)s”. What is the assay's lower limit, in %(unit)s?")
        return self.reader.ask(f"limit:{hormone}", question % details, default="") or "", ""

    def _decimal_mark(self, wells: list[Well]) -> str:
        """Other values in the file, such as 0,5, show what 1,234 means."""
        names = {column.name for columns in self.columns.values() for column in columns}
        texts = {row.under(name) for row in self.reader.rows for name in names}
        numbers = set(filter(None, map(_number_in, texts)))
        unclear = {number for number in numbers if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", number)}
        if {number.rstrip("0123456789")[-1] for number in numbers - unclear} == {","}:
            self.reader.learnt["decimal"] = ","
            return ","
        doubtful = (well for well in wells if "," in well.text and _number_in(well.text) in unclear)
        if not (well := next(doubtful, None)):
            return ""
        question = _("%(place)s has “%(text)s”. Which number is that?")
        details = {"place": self.reader.place(well.row, column=well.column), "text": well.text}
        options = {",": well.text.replace(",", "."), ".": well.text.replace(",", "")}
        return self.reader.ask("decimal", question % details, options) or ""


def _number_in(text: str) -> str:
    """If it has a point or a comma."""
    found = re.search(r"[0-9]*[.,][0-9.,]*[0-9]", text[:LONGEST_TEXT])
    return found[0] if found else ""


def _specimen(text: str) -> str:
    return next((kind for word, kind in _SPECIMENS.items() if word in text.casefold()), "")


@lru_cache(maxsize=256)
def _probe(hormone: str, text: str) -> Measurement | None:
    try:
        return read_measurement(hormone, text, "ng/mL", limit="1", cut="1")
    except InputError:
        return None


def _needs_a_unit(hormone: str, text: str) -> bool:
    """Not QNS, nor what is no result at all."""
    return text[-1].isdigit() or bool((word := _probe(hormone, text)) and word.value is not None)
