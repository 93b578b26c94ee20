"""One sow's draws as labs and spreadsheets save them: the clean file's answer, or the cause."""

import json
from datetime import date, time

import pytest
from click.testing import CliRunner

from inference.errors import InputError
from tests.labeling.tables.files import wall, xls, xlsx
from webapp.cli.stage import stage

NAMES = ["Sow", "Date", "E2 (pg/mL)", "P4 (ng/mL)", "LH (ng/mL)"]
CELLS = [["101", "2026-03-13 20:30", 28.5, 0.4, 7.5], ["101", "2026-03-14 08:15", 4.2, 0.6, 1.1]]
HORMONES = [("E2", "pg/mL"), ("P4", "ng/mL"), ("LH", "ng/mL")]


def lines(*rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\r\n" for row in rows)


def pick(*positions):
    return [[row[position] for position in positions] for row in [NAMES, *CELLS]]


def long(header, e2="E2", p4="P4", lh="LH"):
    rows = [
        [*row[:2], name, value, unit]
        for row in CELLS
        for name, value, (_hormone, unit) in zip([e2, p4, lh], row[2:], HORMONES, strict=True)
    ]
    return f"{header}\r\n{lines(*rows)}"


def dated(first, second, header="Date"):
    return CLEAN.replace("Date", header).replace(CELLS[0][1], first).replace(CELLS[1][1], second)


def with_column(name, first, second, text=None):
    rows = (text or CLEAN).splitlines()
    return lines(*zip(rows, [name, first, second], strict=True))


BODY, CLEAN = lines(*CELLS), lines(NAMES, *CELLS)
COMMAS = "101;{};20:30;28,5;0,4;7,5\r\n101;{};08:15;4,2;0,6;1,1\r\n"
GERMAN = "Sau;Datum;Uhrzeit;Östradiol [ng/l];Progesteron [µg/l];LH [µg/l]\r\n"
GERMAN += COMMAS.format("13.03.26", "14.03.26")
FRENCH = (
    "N° truie;Date de prélèvement;Heure de prélèvement;Œstradiol (pg/mL);Progestérone (µg/L);LH (ng/mL)\r\n"
)
FRENCH += COMMAS.format("13/03/2026", "14/03/2026").replace(":", "h")
CHINESE = "耳号,采样时间,雌二醇(pg/mL),孕酮(μg/L),促黄体生成素(ng/mL)\r\n" + BODY
OTHERS = lines(*([200 + number, *CELLS[0][1:]] for number in range(300)))
PROGRAM = "pig_id,drawn_at,analyte,value,unit"
TYPED = [[101, wall(row[1]), *row[2:]] for row in CELLS]
DAYS_ONLY = dated("2026-03-13", "2026-03-14")

SAME = {
    "German": GERMAN.encode("cp1252"),
    "German, long": (GERMAN + "102;13.03.26;8:00;1,5;2,5;1\r\n" * 300).encode("cp1252"),
    "German, with a hint and a title": ("sep=;\r\nTierärztliches Labor;;;\r\n\r\n" + GERMAN).encode(
        "utf-8-sig"
    ),
    "German, formats under the names": "Tier-Nr.;Datum;Uhrzeit;E2;P4;LH\r\n"
    ";TT.MM.JJJJ;hh:mm;pg/ml;ng/ml;ng/ml\r\n" + COMMAS.format("13.03.2026", "14.03.2026"),
    "French": FRENCH.encode("cp1252"),
    "Dutch": "Zeug;Datum;Tijdstip;Oestradiol pg/ml;Progesteron ng/ml;LH ng/ml\r\n"
    + COMMAS.format("13-3-2026", "14-3-2026"),
    "Spanish": "Cerda;Fecha;Hora;Estradiol (pg/ml);Progesterona (ng/ml);LH (ng/ml)\r\n"
    + COMMAS.format("13/3/2026", "14/3/2026"),
    "only a micro sign": CLEAN.replace("ng/mL", "µg/L").encode("cp1252"),
    "only a micro sign, long": (CLEAN + OTHERS).replace("ng/mL", "µg/L").encode("cp1252"),
    "micro signs in the rows": long(PROGRAM).replace("ng/mL", "µg/L").encode("cp1252"),
    "Chinese": CHINESE.encode("gb18030"),
    "Chinese, rare characters": ("检验员:王堃\r\n" + CHINESE.replace("μ", "µ") + OTHERS).encode("gb18030"),
    "Chinese, a row for each hormone": long(
        "母猪编号,采血日期,检测项目,检测结果,单位", "雌二醇", "孕酮", "促黄体素"
    ).encode("gb18030"),
    "UTF-16": lines(NAMES, *CELLS, separator="\t").encode("utf-16"),
    "UTF-16 without a mark": CHINESE.replace(",", "\t").encode("utf-16-le"),
    "bars": lines(NAMES, *CELLS, separator=" | "),
    "quoted": lines(*([f'"{cell}"' for cell in row] for row in [NAMES, *CELLS])),
    "quoted commas and line breaks": with_column("Note", '"calm, fed"', '"two\nlines; ""x"""'),
    "a program's names": long(PROGRAM),
    "a program's names, wide": "pig_id,drawn_at,E2_pg_ml,P4_ng_ml,LH_ng_ml\n" + BODY,
    "run-together names": "sowId,sampleTime,serumE2_pgml,P4conc_ngml,serumLH_ngml\n" + BODY,
    "names as R writes them": "Sow,Date,E2..pg.mL.,P4..ng.mL.,LH..ng.mL.\n" + BODY,
    "subscripts": "Sow,Date,E₂ (pg/mL),P_4 (ng/mL),pLH (ng/mL)\n" + BODY,
    "an index column": lines(["", *NAMES], *([index, *row] for index, row in enumerate(CELLS))),
    "other analytes": long(PROGRAM) + "101,2026-03-14,Cortisol,30,ng/mL\n101,2026-03-14,Weight,210,kg\n",
    "other columns": with_column("Parity,Cortisol (ng/mL),P4 CV%,Estrus score", "2,30,4,1", "2,31,5,2"),
    "units under the names": "Sow,Date,E2,P4,LH\n,,pg/mL,ng/mL,ng/mL\n" + BODY,
    "units and remarks under the names": "Sow,Date,E2,P4,LH\nID,of draw,pg/mL,ng/mL,ng/mL\n" + BODY,
    "hormones under one name": lines(["Sow", "Date", "Serum", "", ""], ["", "", *NAMES[2:]]) + BODY,
    "hormones above their units": ",,E2,P4,LH\nSow,Date,pg/mL,ng/mL,ng/mL\n" + BODY,
    "a titled block for each hormone": "".join(
        lines([], [name], ["Sow", "Date", f"Result ({unit})"], *pick(0, 1, position)[1:])
        for position, (name, unit) in enumerate(HORMONES, 2)
    ),
    "names under their groups": "Animal,Sampling,Hormones,,\n" + CLEAN,
    "details above": "Client:,Farm 7,Date:,2026-03-20\nSow:,101\n\n" + CLEAN + "Mean,,16,0.5,4\n",
    "merged title": xlsx(merged=["A1:E1"], Lab=[["E2, P4 and LH in sows"], NAMES, *TYPED]),
    "merged names": xlsx(
        merged=["A1:A2", "B1:B2", "C1:E1"],
        Lab=[["Sow", "Date", "Hormones"], [None, None, *NAMES[2:]], *TYPED],
    ),
    "old Excel": xls([NAMES, *TYPED]),
    "date and time apart": xlsx(
        Lab=[
            ["Sow", "Date", "Time", *NAMES[2:]],
            [101.0, date(2026, 3, 13), time(20, 30), *CELLS[0][2:]],
            [101.0, date(2026, 3, 14), time(8, 15), *CELLS[1][2:]],
        ]
    ),
    "a list of sows beside it": xlsx(Lab=[NAMES, *TYPED], Sows=[["Sow", "Parity"], [101, 3]]),
    "AM and PM": dated("3/13/2026 8:30 PM", "3/14/2026 8:15 AM"),
    "two-digit years": dated("3/13/26 8:30:00 pm", "3/14/26 8:15:00 am"),
    "month names": dated("13-Mar-26 20:30", "14-Mar-26 08:15"),
    "tags as 101.0": CLEAN.replace("101", "101.0"),
    "tags as 101.00": CLEAN.replace("101", "101.00", 1),
    "leading zeros": CLEAN.replace("101", "00101"),
    "tags kept as text": CLEAN.replace("101", '="101"', 1),
    "blocks, the smaller first": lines(*pick(0, 1, 4), [], *pick(0, 1, 2, 3)),
    "blocks with other names": lines(*pick(0, 1, 2, 3), ["Pig", "Drawn", "LH ng/mL"], *pick(0, 1, 4)[1:]),
    "either of two units": with_column("LH (pg/mL)", 7500, 1100).replace(",7.5,", ",,"),
}


@pytest.fixture
def run(tmp_path):
    def run(data, *options):
        (path := tmp_path / "lab").write_bytes(data.encode() if isinstance(data, str) else data)
        arguments = [str(path), "--pig", "101", "--at", "2026-03-14T20:00", "--json", *options]
        return json.loads(CliRunner().invoke(stage, arguments, catch_exceptions=False).stdout)

    return run


def answer(found):
    return {key: value for key, value in found.items() if key != "notes"}


@pytest.mark.parametrize("name", SAME)
def test_it_gives_the_clean_files_answer(run, name):
    assert answer(run(SAME[name])) == answer(run(CLEAN))


def test_the_clean_answer_needs_each_hormone_each_row_and_the_times(run):
    partial = [lines(*pick(0, 1, *kept)) for kept in [(2, 3), (2, 4), (3, 4)]]
    for text in [*partial, lines(NAMES, CELLS[0]), lines(NAMES, CELLS[1]), DAYS_ONLY]:
        assert answer(run(text)) != answer(run(CLEAN))


# The file, the cause, and the options that then give the clean answer, if any can.
REFUSED = {
    "an unknown analyte": (
        long(PROGRAM, lh="ICSH"),
        "Row 4, column C has “ICSH”",
        "--answer hormone:ICSH=LH",
    ),
    "one misspelt": (
        long(PROGRAM).replace("P4", "Progesteone", 1),
        "Progesteone",
        "--answer hormone:Progesteone=P4",
    ),
    "an unknown column with a unit": (
        CLEAN.replace("LH (ng/mL)", "ICSH_ng_ml"),
        "--column ICSH_ng_ml=",
        "--column ICSH_ng_ml=LH",
    ),
    "a column like a hormone": (
        CLEAN.replace("E2 (pg/mL)", "Estrogen"),
        "“Estrogen”",
        "--column Estrogen=E2 --unit E2=pg/mL",
    ),
    "a hormone with more words": (
        CLEAN.replace("LH (ng/mL)", "LH_assay_ng_ml"),
        "“LH_assay_ng_ml”",
        "--column LH_assay_ng_ml=LH",
    ),
    "an unknown column of times": (
        with_column("Klokken", "20:30", "08:15", DAYS_ONLY),
        "“Klokken”",
        "--column Klokken=time",
    ),
    "some leading zeros lost": (CLEAN.replace("101", "0101", 1), "tag “0101”", "--answer tag:0101=yes"),
    "a tag only in her first row": (
        CLEAN.replace("101,2026-03-14", ",2026-03-14"),
        "no tag",
        "--answer fill-down=yes",
    ),
    "a summary sheet": (
        xlsx(Lab=[NAMES, *TYPED], Peaks=[["Sow", "LH"], [101, 7.5]]),
        "Row 2 of “Peaks”",
        "--sheet Lab",
    ),
    "a sheet with unknown names": (
        xlsx(Lab=pick(0, 1, 2, 3), More=[["Who", "On", "LH (ng/mL)"], *pick(0, 1, 4)[1:]]),
        "Row 2 of “More”",
        "",
    ),
    "a row above the header": (lines(CELLS[0], NAMES, CELLS[1]) + OTHERS, "Row 1: It may hold", ""),
    "AM and PM apart": (with_column("Half", "PM", "AM", CLEAN.replace("20:30", "8:30")), "“Half”", ""),
    "a remark in the name": (CLEAN.replace("LH (ng/mL)", "LH (ng/mL; LOD 0.1)"), "column “LH", ""),
    "the moment in another column": (
        with_column("Logged", CELLS[0][1], CELLS[1][1], DAYS_ONLY),
        "“Logged”",
        "--column Logged=date",
    ),
    "a remark in the tag": (CLEAN.replace("101", "101 (rerun)", 1), "also has the tag", ""),
    "an unknown column of analytes": (
        long("pig,date,what,value,unit"),
        "--column NAME=hormone",
        "--column what=hormone",
    ),
    "spaces for separators": (lines(NAMES, *CELLS, separator="   "), "Each row is all in one cell", ""),
    "signs apart": (with_column("Vorz.", "<", ""), "“Vorz.”", ""),
    "only the mean": (with_column("LH mean", 7.5, 1.1).replace(",7.5,", ",,"), "“LH mean”", ""),
    "a second well without a name": (with_column("", 7.4, 1.2), "“#F”", ""),
    "a row in one cell": (
        lines(NAMES, [f'"{lines(CELLS[0]).strip()}"'], CELLS[1]),
        "Row 2: It is all in one",
        "",
    ),
    "a row with other separators": (
        lines(NAMES, CELLS[1]) + lines(CELLS[0], separator=";"),
        "Row 3: It is all in one",
        "",
    ),
    "a stray semicolon": (GERMAN.replace("20:30;", "20:30;;"), "Row 2: It has more cells", ""),
    "tables side by side": (
        with_column("Sow,LH (ng/mL)", "102,7.5", "102,1", lines(*pick(0, 1, 2, 3))),
        "side by side",
        "",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_it_names_what_it_would_have_to_drop(run, name):
    data, cause, options = REFUSED[name]
    with pytest.raises(InputError, match=cause):
        run(data)
    if options:
        assert answer(run(data, *options.split())) == answer(run(CLEAN))


def test_it_notes_what_it_leaves_out(run):
    assert run(with_column("Parity,Note", "2,calm", "2,"))["notes"] == ["The column “Parity” is not used."]
    assert run(CLEAN.replace(",1.1", ""))["notes"][0].startswith("Row 3 ends early")
    data = xlsx(Lab=[NAMES, *TYPED], Old=[NAMES, *TYPED], hidden=["Old"])
    assert run(data)["notes"] == ["The hidden sheet “Old” is not read."]
    assert run(with_column("X_ng_ml", 1, 2, lines(*pick(0, 1, 2, 3))), "--column", "X_ng_ml=")["notes"] == []


def test_a_specimen_that_is_not_blood_is_never_staged(tmp_path):
    (path := tmp_path / "lab.csv").write_text(with_column("Specimen", "Saliva", "Serum"))
    with pytest.raises(InputError, match="“Saliva” is not blood"):
        CliRunner().invoke(
            stage, [str(path), "--pig", "101", "--at", "2026-03-14T08:00"], catch_exceptions=False
        )
