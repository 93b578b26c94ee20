"""Finding the table in a file: its header among titles, its rows among remarks and totals."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.tables.fields import Field, suggest
from labeling.tables.sheets import MAX_COLUMNS, Sheet, column_letter

HEADER_SEARCH_ROWS = 60

_DATE_FORMAT = r"[dmyhtja]{1,4}([-/.: ][dmyhstja]{1,4})+"
_UNDER_A_NAME = re.compile(
    rf"[(\[]?([pnuµμm]?(g|mol|i?u) ?/ ?[md]?l|%|-|units?|单位|{_DATE_FORMAT}"
    r"|(well|rep|replicate|dup|孔) ?\.?[1-4ab]|mean|cv ?%?|value|result)[)\]]?",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|median|count|summe|gesamt|mittelwert|合计|总计|平均值?):?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[<>≤≥= ]*[.,]?[0-9]")
_NOT_A_NAME = re.compile(rf"^{_NUMBER.pattern}|[0-9]{{3}}|:$")
_REMARK = re.compile(r":( |$)|[\u4e00-\u9fff]:| \S+ ")


@dataclass(frozen=True, eq=False)
class Block:
    """The rows under one header."""

    sheet: str
    header_row: int
    positions: dict[str, int]  # by the column's name
    title: str  # a lone cell just above the header


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    block: Block
    number: int
    cells: list[str]

    def under(self, column: str) -> str:
        position = self.block.positions.get(column)
        return self.cells[position] if position is not None and position < len(self.cells) else ""

    def letter(self, column: str) -> str:
        position = self.block.positions.get(column)
        return "" if position is None else column_letter(position)


@dataclass
class Table:
    """Sheets and blocks that hold the same kind of rows are joined by their columns' names."""

    columns: dict[str, str] = field(default_factory=dict)  # a name that is unique -> the name as written
    blocks: list[Block] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    remarks: list[Row] = field(default_factory=list)  # totals and notes
    overlong: list[Row] = field(default_factory=list)  # their cells may have slipped into the wrong columns
    unread: list[Sheet] = field(default_factory=list)  # other sheets, and what stands above a header


def find_table(
    sheets: list[Sheet], fields: Sequence[Field], *, sheet: str = "", header_row: int | None = None
) -> Table:
    if sheet:
        candidates = [each for each in sheets if each.name == sheet]
        if not candidates:
            raise InputError(_("The file has no sheet called “%s”.") % sheet)
    else:
        candidates = [each for each in sheets if not each.hidden] or sheets
    headers = [(each, *_find_header(each, fields, header_row)) for each in candidates]
    required = {each.key for each in fields if each.required}
    best = max(headers, key=lambda header: (required <= header[2], len(header[2]), len(header[0].rows)))
    table = Table(unread=[each for each in sheets if each.hidden and not (sheet or candidates[0].hidden)])
    for each, top, known in headers:
        if each is best[0] or _holds_the_same(known, best[2], required):
            _add_rows(table, each, top, fields)
            each = replace(each, rows=[] if header_row else each.rows[:top])
        table.unread.append(each)
    if not table.rows and not table.overlong:
        if len(table.columns) == 1 and table.remarks:
            raise InputError(
                _("Each row is all in one cell. Part the columns by commas, semicolons or tabs.")
            )
        raise InputError(_("The file has no rows under its header."))
    return table


def _holds_the_same(known: set[str], best: set[str], required: set[str]) -> bool:
    """Another blood round or another hormone does. A list of the sows' birthdays does not."""
    return len(known) > 1 and required <= known and (known == best or len(known) > 2)


def _find_header(sheet: Sheet, fields: Sequence[Field], chosen: int | None) -> tuple[int, set[str]]:
    """The index of the row with the most usual names, or else of the first full row; and its fields."""

    def known(index: int) -> set[str]:
        return _known(fields, _names(sheet, index, fields)[0])

    if chosen:
        if not any(map(any, sheet.rows[chosen - 1 : chosen])):
            raise InputError(_("Row %d is empty, so it cannot be the header.") % chosen)
        return chosen - 1, known(chosen - 1)
    filled = (index for index, cells in enumerate(sheet.rows) if any(cells))
    widths = {
        index: sum(map(bool, sheet.rows[index]))
        for index, _count in zip(filled, range(HEADER_SEARCH_ROWS), strict=False)
    }
    found = {index: known(index) for index in widths}
    enough = max(widths.values()) / 2
    full = next(index for index, width in widths.items() if width > enough)
    # One usual name proves little: "E2" is also a cell in a file with a row for each hormone.
    top = max(found, key=lambda index: len(found[index]))
    top = top if len(found[top]) > 1 or (found[top] and enough <= 1) else full
    # An earlier block may have other columns.
    top = next((index for index in found if index < top and _is_header(sheet.rows[index], fields)), top)
    return top, found[top]


def _is_header(cells: list[str], fields: Sequence[Field]) -> bool:
    if any(map(_NOT_A_NAME.search, cells)):
        return False
    known = _known(fields, cells)
    return len(known) > 2 and all(each.key in known for each in fields if each.required)


def _known(fields: Sequence[Field], names: list[str]) -> set[str]:
    return set(suggest(fields, names).values())


def _names(sheet: Sheet, top: int, fields: Sequence[Field]) -> tuple[list[str], int]:
    """The columns' names, with a row of units, wells or hormones under them; and the rows that they take."""
    upper, lower = sheet.rows[top], next(iter(sheet.rows[top + 1 : top + 2]), [])
    pairs = [
        (name, "" if more in (name, "-") else more) for name, more in zip_longest(upper, lower, fillvalue="")
    ]
    under = [more for _name, more in pairs if more]
    if under and all(map(_UNDER_A_NAME.fullmatch, under)):
        return _joined(pairs), 2
    if under and not any(map(_NUMBER.match, lower)):
        above, both = _known(fields, upper), _known(fields, names := _joined(pairs))
        adds = above < both or (above == both and any(map(_UNDER_A_NAME.fullmatch, under)))
        if above and adds and len(both) > len(_known(fields, lower)):
            return names, 2
    return upper, 1


def _joined(pairs: list[tuple[str, str]]) -> list[str]:
    names: list[str] = []
    spanning = ""
    for name, more in pairs:
        spanning = name or spanning
        is_row_title = not names and more.lower().startswith(("unit", "单位"))
        more = f"({more})" if re.fullmatch(_DATE_FORMAT, more.lower()) else more
        names.append(f"{spanning} {more}".strip() if more and not is_row_title else name)
    return names


def _add_rows(table: Table, sheet: Sheet, top: int, fields: Sequence[Field]) -> None:
    for start, end in _blocks(sheet, top, fields):
        names, height = _names(sheet, start, fields)
        numbered = [(index + 1, sheet.rows[index]) for index in range(start + height, end)]
        numbered = [(number, cells) for number, cells in numbered if any(cells)]
        positions = _positions(table, names, [cells for _number, cells in numbered])
        nearest = next(filter(any, reversed(sheet.rows[max(start - 2, 0) : start])), [])
        above = list(filter(None, nearest))
        block = Block(sheet.name, start + 1, positions, above[0][:100] if len(above) == 1 else "")
        table.blocks.append(block)
        # Some programs end each row, but not the header, with a separator.
        usual = min((len(cells) for _number, cells in numbered if len(cells) >= len(names)), default=0)
        for number, cells in numbered:
            row = Row(block, number, cells)
            if _is_remark(cells):
                table.remarks.append(row)
            elif usual and _is_overlong(cells, len(names), usual, sheet.separator):
                table.overlong.append(row)
            else:
                table.rows.append(row)


def _is_overlong(cells: list[str], named: int, usual: int, separator: str) -> bool:
    if separator == ",":
        return len(cells) > usual or any(cells[named:])
    return bool(separator) and any(map(_NUMBER.match, cells[named:]))


def _blocks(sheet: Sheet, top: int, fields: Sequence[Field]) -> Iterator[tuple[int, int]]:
    """Another header starts a new block, since its names, order or units may differ."""
    names = {name for name in sheet.rows[top] if name and not name[0].isdigit()}
    start, body = top, top + _names(sheet, top, fields)[1]
    for index, cells in enumerate(sheet.rows):
        comes_again = names and len(names.intersection(cells)) >= min(2, len(names))
        if index >= body and (comes_again or _is_header(cells, fields)):
            yield start, index
            start, body = index, index + _names(sheet, index, fields)[1]
    yield start, len(sheet.rows)


def _positions(table: Table, names: list[str], rows: list[list[str]]) -> dict[str, int]:
    positions, seen = {}, Counter[str]()
    for position in range(max(map(len, [names, *rows]))):
        name = names[position][:200] if position < len(names) else ""
        if name or any(position < len(cells) and cells[position] for cells in rows):
            seen[name] += 1
            unique = f"{name} #{seen[name]}" if seen[name] > 1 else name
            unique = unique if name else f"#{column_letter(position)}"
            positions[unique] = position
            table.columns.setdefault(unique, name)
    if len(table.columns) > MAX_COLUMNS:
        raise InputError(_("The file's tables have more than %d different columns.") % MAX_COLUMNS)
    return positions


def _is_remark(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    if _SUMMARY.fullmatch(filled[0]) or re.match(r"# \D", filled[0]):
        return True
    return len(filled) == 1 and bool(_REMARK.search(filled[0]))
