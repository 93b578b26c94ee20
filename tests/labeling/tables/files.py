"""Tables saved in the formats that people use."""

import io
import os
from datetime import UTC, date, datetime
from pathlib import Path

import openpyxl
import pytest
import xlwt

from labeling.hormones.values import read_measurement
from labeling.tables.lab.columns import FIELDS
from labeling.tables.lab.wells import WellReader
from labeling.tables.reader import Mapping, Reader


def xlsx(*, merged=(), hidden=(), **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    return saved(workbook)


def xls(rows):
    workbook = xlwt.Workbook()
    sheet, dated = workbook.add_sheet("Results"), xlwt.easyxf(num_format_str="DD/MM/YY hh:mm")
    for top, row in enumerate(rows):
        for left, value in enumerate(row):
            sheet.write(top, left, value, *([dated] if isinstance(value, date) else []))
    return saved(workbook)


def saved(workbook):
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def real_file(name):
    path = Path(os.environ.get("SOWSIGHT_TEST_DATA", ""), "lab", name)
    if not path.exists():
        pytest.skip("SOWSIGHT_TEST_DATA has no lab folder.")
    return path.read_bytes()


def wall(text):
    return datetime.fromisoformat(text)


def read_lab(data, zone=UTC, sheet="", **answers):
    """The reader, and each well as (tag, time, hormone, sign, value in the normal unit)."""
    data = data.encode() if isinstance(data, str) else data
    reader = Reader(data, FIELDS, zone, Mapping(sheet=sheet, answers=answers))
    table, found = WellReader(reader), []
    wells = table.read(table.tagged_rows())
    for well in [] if reader.open_questions else wells:
        settings = {"limit": well.limit, "cut": well.cut, "decimal_mark": well.decimal_mark}
        value = read_measurement(well.hormone, well.text, well.unit, **settings)
        found.append((well.tag, well.drawn, well.hormone, value.comparator, value.value))
    return reader, sorted(found, key=lambda well: (well[0], well[2], str(well)))
