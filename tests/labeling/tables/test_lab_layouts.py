import csv
import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, time

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.errors import InputError
from labeling.tables import sheets
from labeling.tables.fields import suggest
from labeling.tables.lab.columns import FIELDS, unit_in
from labeling.tables.lab.wells import WellReader
from labeling.tables.reader import Mapping, Reader
from tests.labeling.tables.files import read_lab, real_file, saved, wall, xls, xlsx

FIRST, SECOND = datetime(2026, 3, 13, 8, tzinfo=UTC), datetime(2026, 3, 14, 20, 30, tzinfo=UTC)
EXPECTED = [
    ("A1", FIRST, "E2", "", 31.5),
    ("A1", FIRST, "P4", "<", 0.2),
    ("A2", SECOND, "E2", "", 4),
    ("A2", SECOND, "P4", "", 22.125),
]
HEADER = "Sow,Date,E2 (pg/mL),P4 (ng/mL)\n"
A1, A2 = "A1,2026-03-13 08:00,31.5,<0.2\n", "A2,2026-03-14 20:30,4,22.125\n"
CLEAN = HEADER + A1 + A2
GERMAN = "Sau;Datum;Uhrzeit;Östradiol [ng/l];Progesteron [µg/l]\nA1;13.03.26;8:00;31,5;<0,2\n"
GERMAN += "A2;14.03.26;20.30;4;22,125\n"
CHINESE = "耳号,采样时间,雌二醇(pg/mL),孕酮(ng/mL)\nA1,2026年3月13日 上午8:00,31.5,\uff1c0.2\n"
CHINESE += "A2,2026年3月14日 20时30分,4,22.125\n"
NAMES = ["Sow", "Date", "E2 (pg/mL)", "P4 (ng/mL)"]
CELLS = [["A1", wall("2026-03-13 08:00"), 31.5, "<0.2"], ["A2", wall("2026-03-14 20:30"), 4, 22.125]]

SAME = {
    "clean": CLEAN,
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title, gaps and footer": f"Lab report, week 11\nSow:,all\n\n{HEADER}{A1},,,\n{A2}"
    "Total,,35.5,22\nSigned: J, K",
    "trailing separators": HEADER + (A1 + A2).replace("\n", ",\n"),
    "the farm's unit": HEADER.replace("\n", ",Unit\n") + (A1 + A2).replace("\n", ",Barn 2\n"),
    "header again": HEADER + A1 + HEADER + A2,
    "header again in other units": f"{HEADER}{A1}Sow,Date,P4 (pg/mL),E2 (pg/mL)\nA2,2026-03-14 20:30,22125,4",
    "units under the header": "Sow,Date,E2,P4\n,yyyy-mm-dd,pg/mL,ng/mL\n" + A1 + A2,
    "units in the cells": "Sow,Date,E2,P4\nA1,2026-03-13 08:00,31.5 pg/mL,<0.2 ng/ml\n"
    "A2,2026-03-14 20:30,4pg/ml,22.125 ng/ml",
    "a unit beside each value": "Sow,Date,E2,Unit,P4,Unit\nA1,2026-03-13 08:00,31.5,pg/mL,<0.2,ng/mL\n"
    "A2,2026-03-14 20:30,4,ng/L,22.125,ug/L",
    "program's names": "animal_id,drawnAt,e2_pg_ml,p4_ngml\n" + A1 + A2,
    "zone in the header": "Sow,Date (UTC+1),E2 pg/mL,P4 ng/mL\n"
    + A1.replace("08:", "09:")
    + A2.replace("20:", "21:"),
    "German, Windows": GERMAN.encode("cp1252"),
    "micro sign, Windows": CLEAN.replace("ng/mL", "µg/L").encode("cp1252"),
    "Chinese, GB18030": CHINESE.encode("gb18030"),
    "a row for each hormone": "Ear tag,Collected,Test,Qualifier,Result,Units\n"
    "A1,13 Mar 2026 8am,Estradiol,,31.5,pg/mL\n"
    "A1,13 Mar 2026 8am,Progesterone,<,0.2,ng/mL\nA1,13 Mar 2026 8am,Cortisol,,9,ng/mL\n"
    "A2,3/14/2026 8:30 PM,Oestradiol-17β,,4,pg/mL\nA2,3/14/2026 8:30 PM,P4,,22.125,ng/mL",
    "xlsx": xlsx(Notes=[["Sent by the lab"]], Results=[["Round 7"], [], NAMES, *CELLS]),
    "xls": xls([NAMES, *CELLS]),
    "a sheet for each round": xlsx(
        One=[NAMES, CELLS[0]], Two=[NAMES, CELLS[1]], Old=[NAMES, *CELLS], hidden=["Old"]
    ),
    "a sheet for each hormone": xlsx(
        E2=[["Sow", "Date", "Result (pg/mL)"], *(row[:3] for row in CELLS)],
        P4=[["Sow", "Date", "Result (ng/mL)"], *([*row[:2], row[3]] for row in CELLS)],
    ),
    "merged cells, time apart": xlsx(
        merged=["A2:A3", "A4:A5"],
        Results=[
            ["Sow", "Date", "Time", "Hormone", "Value"],
            ["A1", date(2026, 3, 13), time(8), "E2 (pg/mL)", 31.5],
            [None, date(2026, 3, 13), time(8), "P4 (ng/mL)", "<0.2"],
            ["A2", date(2026, 3, 14), time(20, 30), "E2 (pg/mL)", 4],
            [None, date(2026, 3, 14), time(20, 30), "P4 (ng/mL)", 22.125],
        ],
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_reads_like_a_clean_one(name):
    reader, wells = read_lab(SAME[name])
    assert (wells, reader.left_out) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("name", "key", "unit"),
    [
        ("Serum Oestradiol (pmol/l)", "E2", "pmol/L"),
        ("雌二醇E2", "E2", ""),
        ("Luteinizing hormone, mIU/mL", "LH", "mIU/mL"),
        ("促黄体素(ng/ml)", "LH", "ng/mL"),
        ("黄体酮", "P4", ""),
        ("P4 ng·ml-1 well 2", "P4", "ng/mL"),
        ("SowID", "pig", ""),
        ("耳号 Ear tag", "pig", ""),
        ("Date of sampling", "date", ""),
        ("Date (dd/mm/yyyy)", "date", ""),
        ("Time of draw", "time", ""),
        ("P4 unit", "unit", ""),
        *(
            (name, None, "")
            for name in ["run_date", "Birth date", "P4 CV%", "E2/P4 ratio", "17-OH progesterone"]
        ),
    ],
)
def test_usual_names_are_suggested(name, key, unit):
    assert (suggest(FIELDS, [name]).get(0), unit_in(name)) == (key, unit)


@pytest.mark.parametrize(
    ("text", "key", "answer", "value"),
    [
        ("Sow,Date,P4\nA1,2026-03-10,10\n", "unit:P4", "nmol/L", 3.1447),
        ('Sow,Date,P4 (ng/mL)\nA1,2026-03-10,"1,234"\n', "decimal", ",", 1.234),
        ('Sow,Date,P4 (pg/mL)\nA1,2026-03-10,"1,234"\n', "decimal", ".", 1.234),
        ("Sow,Date,Result (ng/mL)\nA1,2026-03-10,2\n", "hormone", "P4", 2),
    ],
)
def test_what_is_ambiguous_is_asked(text, key, answer, value):
    assert [question.key for question in read_lab(text)[0].open_questions] == [key]
    assert read_lab(text, **{key: answer})[1] == [("A1", date(2026, 3, 10), "P4", "", pytest.approx(value))]


def test_words_take_their_bound_from_an_answer():
    text = "Sow,Date,P4 (ng/mL),LH (ng/mL),E2\nA1,2026-03-10,high,ND,QNS\n"
    _reader, wells = read_lab(text, **{"cut:P4": "2.5", "limit:LH": "0.1"})
    assert [well[2:] for well in wells] == [("E2", "", None), ("LH", "<", 0.1), ("P4", ">", 2.5)]


def test_one_day_can_be_given_for_a_file_without_dates():
    text = "Sow,Time,P4 (ng/mL)\nA1,08:00,2\n"
    assert [str(line) for line in read_lab(text)[0].left_out] == ["Row 2: It has no draw time."]
    assert read_lab(text, day="2026-03-13")[1] == [("A1", FIRST, "P4", "", 2)]


def test_a_row_without_a_tag_goes_to_the_pig_above_only_if_asked():
    text = HEADER + A1 + A2.replace("A2", "")
    assert str(read_lab(text)[0].left_out[0]) == "Row 3, column A: The pig's tag is missing."
    assert [well[0] for well in read_lab(text, **{"fill-down": "yes"})[1]] == ["A1"] * 4


def test_a_later_sheet_with_other_values_is_asked_about():
    data = xlsx(Raw=[NAMES, CELLS[1]], Final=[NAMES, [*CELLS[1][:3], 2]])
    assert [question.key for question in read_lab(data)[0].open_questions] == ["sheets"]
    assert [well[4] for well in read_lab(data, sheets="correction")[1] if well[2] == "P4"] == [2]
    assert [well[4] for well in read_lab(data, sheet="Raw")[1] if well[2] == "P4"] == [22.125]


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (CLEAN + "9.82E+14,2026-03-10,1,1", "Row 4, column A: .*rounded"),
        (
            xlsx(Lab=[[], NAMES, [9820001234567891, date(2026, 3, 10), 1]]),
            "Row 3, column A of “Lab”: .*rounded",
        ),
        (CLEAN + "A3,2026-03-10,1,5,2", "Row 4: It has more cells than the header"),
        (CLEAN + "A3,2026-03-10,1,5,", "Row 4: It has more cells than the header"),
        (CLEAN + "\nA3,2026-02-30,1,1", "Row 5, column B: “2026-02-30” is not a date"),
        ("Sow,Date,P4 (ng/mL),Unit\nA1,2026-03-10,1,nmol/L", "Row 2, column C: The header says ng/mL"),
    ],
    ids=range(6),
)
def test_a_bad_cell_is_refused_by_row_and_column(data, line):
    [found] = read_lab(data)[0].left_out
    assert re.match(line, str(found))


def test_an_electronic_tag_in_a_number_cell_stays_whole():
    assert read_lab(xlsx(Lab=[NAMES, [982000123456789, *CELLS[0][1:]]]))[1][0][0] == "982000123456789"


def impossible_date():
    workbook = openpyxl.Workbook()
    workbook.active.cell(1, 1, -1e300).number_format = "yyyy-mm-dd"
    return saved(workbook)


def far_cell():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    return saved(workbook)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (HEADER, "no rows under its header"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a CSV"),
        ("<html><table></table></html>", "not a CSV"),
        (SAME["xlsx"][:900], "damaged"),
        (SAME["xls"][:900], "damaged"),
        (impossible_date(), "damaged"),
        (CLEAN + 'A3,"2026\n' + A1, "Row 4 has a quotation mark"),
        (far_cell(), "past the limit"),
        ("a,b\n" * (sheets.MAX_ROWS + 1), "past the limit"),
        ("a," * 300 + "\n" + "1," * 300, "past the limit"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_lab(data)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(list(SAME.values())), st.floats(0, 1), st.integers(0, 12), st.binary(max_size=6))
def test_a_damaged_file_is_read_or_refused(data, where, lost, put):
    data = data.encode() if isinstance(data, str) else data
    cut = int(where * len(data))
    with suppress(InputError):
        reader, _wells = read_lab(data[:cut] + put + data[cut + lost :])
        assert all(line.row > 0 for line in reader.left_out)


def test_a_real_csv_is_read_but_for_its_rows_without_a_draw_time():
    data = real_file("AllHorm_02042020_nomiss.csv")
    rows = list(csv.DictReader(data.decode("utf-8-sig").splitlines()))
    reader, wells = read_lab(data, **{"unit:E2": "ng/mL", "unit:P4": "ng/mL"})
    undated = [number for number, row in enumerate(rows, 2) if row["date"] == "." != row["p4"]]
    assert [line.row for line in reader.left_out if line.text == "It has no draw time."] == undated
    values = [row[name] for row in rows for name in ("e2", "p4") if row["date"] != "."]
    assert len(wells) == sum(value != "." for value in values)


def test_the_day_of_a_real_assay_run_is_not_taken_for_the_draw():
    data = real_file("parental_care_hormone_RIA_data_master.xlsx")
    reader = Reader(data, FIELDS, UTC, Mapping(columns={"band_combo": "pig"}))
    table = WellReader(reader)
    assert table.read(table.tagged_rows()) == []
    assert Counter(line.text for line in reader.left_out).most_common(1)[0][0] == "It has no draw time."
