"""A lab's table as one well for each value, whether it has a row for each draw or for each hormone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.hormones.units import UNITS, unit_named
from labeling.hormones.values import Measurement, is_blank, read_measurement, without_unit
from labeling.tables.lab.columns import hormone_in, unit_in
from labeling.tables.layout import Block, Row
from labeling.tables.reader import CellError, Reader, is_nothing
from labeling.tables.times import Moment, Times

MOST_NAMES_ASKED = 8
_Value = tuple[str, str, str, str, int | None, str, str]  # a well's fields from `column` to `cut`


@dataclass(slots=True)
class Well:
    row: Row
    tag: str
    drawn: Moment
    assay: str
    method: str
    specimen: str
    column: str
    hormone: str
    text: str
    unit: str
    number: int | None
    limit: str
    cut: str
    decimal_mark: str = ""

    @property
    def sample(self) -> tuple[object, ...]:
        """The same for the wells of one measurement."""
        return self.tag.casefold(), self.drawn, self.hormone, self.assay.casefold()


@dataclass(frozen=True)
class _ValueColumn:
    name: str
    hormone: str  # empty: each row names it
    number: int | None
    beside: dict[str, str]  # the columns with its unit, sign and limit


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
        self._hormone_key = "hormone"
        if not reader.columns_of("hormone") and any(
            hormone_in(reader.text(row, "assay")) for row in reader.rows
        ):
            self._hormone_key = "assay" if reader.columns_of("value") else "hormone"
        self._columns = {block: self._value_columns(block) for block in reader.table.blocks}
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
                if all(is_nothing(row.under(column.name)) for column in self._columns[block]):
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
        self._number_wells(wells)
        return self._settle_sheets(wells)

    def _fill_down(self, above: str) -> str:
        options = {"no": _("Leave them out"), "yes": _("They belong to the pig in the row above")}
        question = _("Some rows have no tag. Whose are they?")
        return above if self.reader.ask("fill-down", question, options, default="no") == "yes" else ""

    def _value_columns(self, block: Block) -> list[_ValueColumn]:
        meanings = {name: self.reader.columns[name] for name in block.positions}
        is_wide = any(key in UNITS for key in meanings.values())
        if is_wide and not self.reader.columns_of(self._hormone_key):
            meanings = {name: key for name, key in meanings.items() if key != "value"}
        columns = []
        for key in [*UNITS, "value"]:
            names = [name for name in meanings if meanings[name] == key]
            # The same hormone in two units is one well written twice.
            units = [unit for unit in map(unit_in, names) if unit]
            if key in UNITS and len(set(units)) > 1:
                names = [name for name in names if unit_in(name) in ("", units[0])]
            for number, name in enumerate(names, 1):
                beside = {about: _beside(name, about, meanings) for about in ("unit", "sign", "limit")}
                hormone = key if key in UNITS else ""
                columns.append(_ValueColumn(name, hormone, number if len(names) > 1 else None, beside))
        return columns

    def _read_row(self, row: Row, tag: str) -> list[Well]:
        reader = self.reader
        columns = [each for each in self._columns[row.block] if not is_nothing(row.under(each.name))]
        named = "" if all(column.hormone for column in columns) else self._hormone(row)
        if not (columns := [column for column in columns if column.hormone or named]):
            return []
        if not self.times.date_text(row):
            raise CellError(_("It has no draw time."), self.times.date_key)
        # Values come first, so that their questions are asked together with any about the dates.
        values = [value for column in columns if (value := self._value(row, column, column.hormone or named))]
        drawn = self.times.of(row)
        assert drawn
        assay = (
            self._one_assay if self._hormone_key == "assay" else reader.text(row, "assay") or self._one_assay
        )
        details = assay, reader.text(row, "method"), _specimen(reader.text(row, "specimen"))
        return [Well(row, tag, drawn, *details, *value) for value in values]

    def _value(self, row: Row, column: _ValueColumn, hormone: str) -> _Value | None:
        text = row.under(column.name)
        if (sign := row.under(column.beside["sign"])[:1]) and sign in "<>≤≥" and text[0].isdigit():
            text = sign + text
        try:
            unit = self._unit(row, column, hormone, text)
        except CellError as error:
            self.reader.leave_out(row, error, column=column.name)
            return None
        return (
            column.name,
            hormone,
            text,
            unit,
            column.number,
            *self._bounds(row, column, hormone, text, unit),
        )

    def _hormone(self, row: Row) -> str:
        reader = self.reader
        if not reader.column(row, self._hormone_key):
            question = _("Which hormone are these results of?")
            answer = hormone_in(row.block.sheet) or reader.ask(
                "hormone", question, {each: each for each in UNITS}, remember=False
            )
            return answer or ""
        if not (name := reader.text(row, self._hormone_key)[:60]):
            raise CellError(_("The hormone's name is missing."), self._hormone_key)
        if hormone := hormone_in(name):
            return hormone
        if name in self.other_hormones or len(self.other_hormones) < MOST_NAMES_ASKED:
            self.other_hormones[name] = None
            options = {"other": _("Something else")} | {each: each for each in UNITS}
            answer = reader.ask(f"hormone:{name}", _("What is “%s”?") % name, options, default="other")
            if answer in UNITS:
                return answer
        reader.pass_over(row, _("“%s” is not E2, P4 or LH.") % name, self._hormone_key)
        return ""

    def _unit(self, row: Row, column: _ValueColumn, hormone: str, text: str) -> str:
        in_header = unit_in(column.name) or unit_in(self.reader.text(row, self._hormone_key))
        if not is_nothing(in_cell := row.under(column.beside["unit"])):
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

    def _first_well(self, row: Row, column: _ValueColumn) -> str:
        return next(each.name for each in self._columns[row.block] if each.hormone == column.hormone)

    def _bounds(self, row: Row, column: _ValueColumn, hormone: str, text: str, unit: str) -> tuple[str, str]:
        """The assay's lower limit for an ND, and the kit's cut for a low or high."""
        if not (bound := _bound_needed(hormone, text) if not text[-1].isdigit() else ""):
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
        names = {column.name for columns in self._columns.values() for column in columns}
        texts = {row.under(name) for row in self.reader.rows for name in names}
        numbers = {found[0] for text in texts if (found := re.search(r"[0-9]*[.,][0-9.,]*[0-9]", text))}
        unclear = {number for number in numbers if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", number)}
        if {number.rstrip("0123456789")[-1] for number in numbers - unclear} == {","}:
            self.reader.learnt["decimal"] = ","
            return ","
        doubtful = (
            well for well in wells if "," in well.text and well.text.lstrip("<>≤≥= ").split()[0] in unclear
        )
        if not (well := next(doubtful, None)):
            return ""
        question = _("%(place)s has “%(text)s”. Which number is that?")
        details = {"place": self.reader.place(well.row, column=well.column), "text": well.text}
        options = {",": well.text.replace(",", "."), ".": well.text.replace(",", "")}
        return self.reader.ask("decimal", question % details, options) or ""

    def _number_wells(self, wells: list[Well]) -> None:
        """A column may count the wells, or name their places on the plate."""
        places: dict[tuple[object, ...], list[str]] = defaultdict(list)
        for well in wells:
            if well.number is None and (name := self.reader.text(well.row, "well")):
                named = places[well.sample]
                if name not in named and len(named) < 100:
                    named.append(name)
                well.number = named.index(name) + 1 if name in named else len(named)
                if re.fullmatch("[1-4]", name):
                    well.number = int(name)

    def _settle_sheets(self, wells: list[Well]) -> list[Well]:
        """A second sheet with other values for a sample may hold its second wells, or correct the first."""
        if len({block.sheet for block in self._columns}) < 2:
            return wells
        texts: dict[tuple[object, ...], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for well in wells:
            texts[well.sample][well.row.block.sheet].add(well.text)
        last = {
            sample: list(sheets)[-1]
            for sample, sheets in texts.items()
            if len(set(map(frozenset, sheets.values()))) > 1
        }
        earlier = [
            well for well in wells if last.get(well.sample, well.row.block.sheet) != well.row.block.sheet
        ]
        if not earlier:
            return wells
        question = _("%s has a sample to which a later sheet gives another value. What is that one?")
        options = {"well": _("A second well"), "correction": _("A correction")}
        place = self.reader.place(earlier[0].row, column=earlier[0].column)
        if self.reader.ask("sheets", question % place, options, remember=False) != "correction":
            for well in wells:
                well.number = None if well.sample in last else well.number
            return wells
        for well in earlier:
            self.reader.pass_over(well.row, _("A later sheet corrects it."), column=well.column)
        corrected = set(map(id, earlier))
        return [well for well in wells if id(well) not in corrected]


def _beside(value_column: str, key: str, meanings: dict[str, str]) -> str:
    """The unit, sign or limit column of a value's: the one that names its hormone, or else its neighbour."""
    own = meanings[value_column]
    candidates = [name for name in meanings if meanings[name] == key]
    if named := [name for name in candidates if hormone_in(name) == own]:
        return named[0]
    names = list(meanings)
    if own == "value":
        return next(iter(candidates), "")
    # A sign stands before its value where the first one does; units and limits follow theirs.
    first = next((meanings[name] for name in names if meanings[name] in (*UNITS, key)), "")
    names = names[::-1] if first == key else names
    for name in names[names.index(value_column) + 1 :]:
        if name in candidates and not hormone_in(name):
            return name
        if meanings[name] in UNITS and meanings[name] != own:
            break
    return ""


def _specimen(text: str) -> str:
    folded = text.casefold()
    return (
        "serum"
        if "serum" in folded or "血清" in text
        else "plasma"
        if "plasma" in folded or "血浆" in text
        else ""
    )


@lru_cache(maxsize=256)
def _probe(hormone: str, text: str) -> Measurement | None:
    try:
        return read_measurement(hormone, text, "ng/mL", limit="1", cut="1")
    except InputError:
        return None


def _needs_a_unit(hormone: str, text: str) -> bool:
    """Not QNS, nor what is no result at all."""
    return text[-1].isdigit() or bool((word := _probe(hormone, text)) and word.value is not None)


def _bound_needed(hormone: str, text: str) -> str:
    word = None if re.search("[0-9]", text) else _probe(hormone, text)
    return "" if not word or word.value is None else "cut" if word.qualitative else "limit"
