"""A CSV file or a workbook as rows of text, numbered as a spreadsheet shows them."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import islice

from django.utils.translation import gettext as _
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from inference.errors import InputError
from inference.text import decode

MAX_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 600 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 256
MAX_CELLS = 12_000_000

SEPARATORS = "\t;,|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})([0-9]{1,7})"[^<>]*(?<!/)>')
_SEPARATING = re.compile(r"[\t;|]|(?<![0-9]),|,(?![0-9])")
# Full-width signs, as Chinese keyboards type them. Unicode's own normalising would also read 10² as 102.
_PLAIN: dict[int, int | str | None] = {
    code + 0xFEE0: code for code in range(ord("!"), ord("~"))
} | dict.fromkeys([0, 0x200B, 0xFEFF])


@dataclass(frozen=True)
class Sheet:
    name: str  # empty for a CSV file
    rows: list[list[str]]  # the first is row 1
    separator: str = ""
    hidden: bool = False


def read_sheets(data: bytes) -> list[Sheet]:
    """The content tells the format, since labs also give text files the ending .xls."""
    check_size(len(data))
    sheets = _read_workbook(data) if data.startswith((_ZIP, _OLD_EXCEL)) else [_read_text(data)]
    if filled := [sheet for sheet in sheets if any(map(any, sheet.rows))]:
        return filled
    raise InputError(_("The file is empty."))


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(_("The file is larger than the limit of %d MB. Split it.") % (MAX_BYTES // 2**20))


def column_letter(index: int) -> str:
    earlier, last = divmod(index, 26)
    return (column_letter(earlier - 1) if earlier else "") + chr(ord("A") + last)


def tidy(text: str) -> str:
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", text.translate(_PLAIN))
    if text.startswith('="') and text.endswith('"'):  # how exports keep Excel from rounding a long number
        text = text[2:-1]
    return " ".join(text.split())


def _check_shape(rows: int, columns: int, cells: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or cells > MAX_CELLS:
        message = _(
            "The file is past the limit of {rows:,} rows, {columns} columns or {cells:,} cells: "
            "split it, or delete stray cells far from the table."
        )
        raise InputError(message.format(rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_CELLS))


def _read_text(data: bytes) -> Sheet:
    text = decode(data)
    if text is None or re.match(r"\s*(%PDF|<[!?a-zA-Z]|\{\s*\")|[^\n]*[\x01-\x08]", text[:1000]):
        raise InputError(_("This is not a CSV, XLSX or XLS file. Save the table as one of those."))
    text = re.sub(r'\A"?sep=."?[^\r\n]*(\r\n|\r|\n)', "", text)
    separator = max(SEPARATORS, key=lambda separator: _whole_cells(text[:50_000], separator))
    _check_shape(text.count("\n"), 0, text.count(separator))
    lines = (line.rstrip(" \r\n") + "\n" for line in io.StringIO(text, newline=""))
    rows: list[list[str]] = []
    known = _Tidied()
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            rows.append([known[cell] for cell in cells[:MAX_COLUMNS]])
            _check_shape(len(rows), len(cells) if any(cells[MAX_COLUMNS:]) else 0, 0)
    except csv.Error:
        message = _("Row %d has a quotation mark that is not closed, or a cell far too long.")
        raise InputError(message % (len(rows) + 1)) from None
    return Sheet("", rows, separator)


class _Tidied(dict[str, str]):
    """Tags, dates and units repeat down a column: each is tidied once and held in memory once."""

    def __missing__(self, text: str) -> str:
        self[text] = tidied = tidy(text)
        return tidied


def _whole_cells(text: str, separator: str) -> int:
    """How many cells come out with no other separator left in them. A decimal comma is none."""
    rows = csv.reader(islice(io.StringIO(text, newline=""), 200), delimiter=separator)
    return sum(bool(cell) and not _SEPARATING.search(cell) for row in rows if len(row) > 1 for cell in row)


def _read_workbook(data: bytes) -> list[Sheet]:
    try:
        if data.startswith(_ZIP):
            _check_packed_sheets(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets, cells = [], 0
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                # OpenDocument files give no merged cells.
                merges = b"opendocument" not in data[:100]
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=merges)
                height, width = (edge + 1 for edge in sheet.end or (0, 0))
                _check_shape(height, width, cells := cells + height * width)
                hidden = about.visible != SheetVisibleEnum.Visible
                sheets.append(Sheet(tidy(about.name), _rows_of(sheet, merges), hidden=hidden))
    except PasswordError:
        raise InputError(_("The workbook is locked with a password. Save a copy without one.")) from None
    except BaseException as error:
        # Some damage makes the reader panic, and the class of that exception cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise InputError(_("The file is damaged, or is not an Excel workbook. Save it again.")) from None
    return sheets


def _check_packed_sheets(data: bytes) -> None:
    """The reader sets memory aside for a sheet's whole rectangle, so one far cell could end the process."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            message = _("Unpacked, the workbook is larger than the limit of %d MB. Split it.")
            raise InputError(message % (MAX_UNPACKED_BYTES // 2**20))
        for name in archive.namelist():
            if "sheet" in name.lower() and name.endswith(".xml"):
                letters, height = set(), 0
                for cell in _FILLED_CELL.finditer(archive.read(name)):
                    letters.add(cell[1])
                    height = max(height, int(cell[2]))
                width = max(map(_column_number, letters), default=0)
                _check_shape(height, width, height * width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows_of(sheet: CalamineSheet, merges: bool) -> list[list[str]]:
    known = _Tidied()
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[known[cell if isinstance(cell, str) else _as_text(cell)] for cell in row] for row in values]
    # A cell merged downwards, such as a sow's number beside her three hormones, speaks for each row.
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges if merges else []:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel's own precision: a 15-digit tag stays whole, and a longer one shows E
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, time):
        return _as_text(datetime.combine(datetime.min, value))[11:]  # noqa: DTZ901
    if isinstance(value, datetime):
        # Excel keeps a time as a fraction of a day, so 08:00 can come back as 07:59:59.997.
        return (value + timedelta(seconds=0.5)).isoformat(" ", "seconds")
    return str(value)
