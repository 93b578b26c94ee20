"""What a file says of one pig outside the cells that were read. The command has no preview to show it."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from django.utils.translation import gettext as _

from labeling.hormones.units import UNITS, unit_named
from labeling.hormones.values import bound_needed, is_a_number, without_unit
from labeling.tables.dates import read_clock, read_spelling
from labeling.tables.fields import PIG
from labeling.tables.lab.columns import could_hold_values, hormone_in, is_something_else, unit_in
from labeling.tables.lab.replicates import Well
from labeling.tables.lab.wells import WellReader
from labeling.tables.layout import HEADER_SEARCH_ROWS, Row
from labeling.tables.reader import Reader, whole_number
from labeling.tables.report import Line, Verdict
from labeling.tables.times import Moment


def unread_columns(table: WellReader, rows: list[Row], wells: list[Well]) -> dict[str, bool]:
    """Those with a figure in these rows, and whether leaving each out could change her results."""
    reader, found = table.reader, dict[str, bool]()
    wells_of = defaultdict[Row, list[Well]](list)
    for well in wells:
        wells_of[well.row].append(well)
    for row in rows:
        read = {column.name for column in table.columns[row.block]} | reader.mapping.columns.keys()
        for name in row.block.positions:
            if name in read or _has_another_use(reader, name):
                continue
            if _could_matter(table, row, name, wells_of[row]):
                found[name] = True
            elif is_a_number(row.under(name)):
                found.setdefault(name, False)
    return found


def _has_another_use(reader: Reader, name: str) -> bool:
    """The limit that "LH (ng/mL; LOD 0.1)" is taken for is no use without a column of LH."""
    key = reader.columns[name]
    if key in ("unit", "sign", "limit") and (hormone := hormone_in(name)):
        return bool(reader.columns_of(hormone))
    return key not in ("", "value") or PIG.rank(name) is not None


def _could_matter(table: WellReader, row: Row, name: str, wells: list[Well]) -> bool:
    reader, text = table.reader, row.under(name)
    if re.fullmatch(r"[<>≤≥]=?|[ap]\.?m\.?|[上下]午", text.lower()):
        return bool(wells)
    if any(_is_a_time_on(well.drawn, text) for well in wells):
        return True
    # With a hormone and its unit, a word such as CV or LOD may only be a remark in the name.
    if not _is_a_value(text) or (is_something_else(name) and not (hormone_in(name) and unit_in(name))):
        return False
    columns = table.columns[row.block]
    if not all(column.hormone for column in columns):  # a row for each hormone
        is_empty = not wells and bool(hormone_in(reader.text(row, "hormone")))
        return could_hold_values(name) and (is_empty or bool(hormone_in(name) and not wells))
    missing = UNITS.keys() - {well.hormone for well in wells}
    if hormone := hormone_in(name):
        return hormone in missing
    position = row.block.positions[name]
    if not reader.table.columns[name]:  # the second well under a merged name
        return any(row.block.positions[column.name] == position - 1 for column in columns)
    has_unit = any(map(unit_named, [without_unit(text)[1], *row.cells[position + 1 : position + 2]]))
    return bool(missing) and (has_unit or could_hold_values(name))


def _is_a_time_on(drawn: Moment, text: str) -> bool:
    """If the draw has only a day."""
    if isinstance(drawn, datetime) or re.fullmatch("[0-9.,]*", text):
        return False
    whole = read_spelling(text)
    return bool(read_clock(text) or (whole and whole.clock and drawn in whole.days.values()))


def _is_a_value(text: str) -> bool:
    rest = without_unit(text)[1]
    return bool(bound_needed(text)) or (is_a_number(text) and (not rest or bool(unit_named(rest))))


def check_unread_rows(reader: Reader, tags: set[str]) -> list[str]:
    """Leaves out as faults the rows that look like results of hers. For hidden sheets it gives notes."""
    tags, notes = {tag.casefold() for tag in tags}, []

    def is_hers(text: str) -> bool:
        return whole_number(text).casefold() in tags

    for row in reader.table.remarks + reader.rows:
        filled = list(filter(None, row.cells))
        if len(filled) == 1 and _has_her_values(re.split(r"[,;| ]+", filled[0]), is_hers, at_least=2):
            reader.leave_out(row, _("It is all in one cell."))
    for sheet in reader.table.unread:
        texts = {sheet.name}.union(*sheet.rows[:HEADER_SEARCH_ROWS])
        is_of_hormones = any(hormone_in(text[:100]) or unit_in(text[:100]) for text in texts)
        if not is_of_hormones and all(block.sheet != sheet.name for block in reader.table.blocks):
            continue
        numbers = (number for number, cells in enumerate(sheet.rows, 1) if _has_her_values(cells, is_hers))
        if (number := next(numbers, None)) and sheet.hidden:
            notes.append(_("The hidden sheet “%s” is not read.") % sheet.name)
        elif number:
            reason = _(
                "It may hold a result of hers, but has no header that names the tag, date and hormone."
            )
            reader.left_out.append(Line(Verdict.LEFT_OUT, sheet.name, number, "", reason))
    return notes


def _has_her_values(cells: list[str], is_hers: Callable[[str], bool], at_least: int = 1) -> bool:
    others = [cell for cell in cells if not is_hers(cell)]
    return len(others) < len(cells) and sum(map(_is_a_value, others)) >= at_least
