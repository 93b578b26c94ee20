import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from inference.errors import InputError
from tests.labeling.tables.files import wall, xlsx
from webapp.cli.stage import stage

HEADER = "Sow,Drawn,E2 (pg/mL),P4 (ng/mL),LH (ng/mL)\n"
SURGE = "A1,2026-03-10 08:00,30,0.4,7\n"
LUTEAL = "B2,2026-03-10 08:00,4,22,1\n"


@pytest.fixture
def run(tmp_path):
    def run(data, *options, pig="A1", at="2026-03-10T08:00"):
        (path := tmp_path / "lab").write_bytes(data.encode() if isinstance(data, str) else data)
        arguments = [str(path), "--pig", pig, "--at", at, "--json", *map(str, options)]
        return json.loads(CliRunner().invoke(stage, arguments, catch_exceptions=False).stdout)

    return run


def test_it_needs_no_site_and_ends_on_bad_input_with_one_line(tmp_path):
    (tmp_path / "lab.csv").write_text(HEADER + SURGE)
    environment = os.environ | {"SOWSIGHT_DATA": str(tmp_path / "data"), "DATABASE_URL": "nonsense"}

    def sowsight(name):
        command = [sys.executable, "-m", "webapp", "stage", tmp_path / name, "--pig", "a1"]
        return subprocess.run(
            [*command, "--at", "2026-03-10T08:00"], env=environment, capture_output=True, text=True
        )

    found, missing = sowsight("lab.csv"), sowsight("none.csv")
    assert (found.returncode, found.stderr) == (0, "")
    assert "LH surge" in found.stdout
    assert not (tmp_path / "data").exists()
    assert (missing.returncode, missing.stdout, missing.stderr.count("\n")) == (1, "", 1)


def test_each_pig_is_staged_from_her_own_rows(run):
    text = (
        HEADER + SURGE + LUTEAL + "C3,someday,?!,,\nD4,2026-03-09 08:00,4,22,1\nD4,2026-03-10 08:00,30,0.4,7"
    )
    assert [run(text, pig=pig)["stage"] for pig in ("A1", "B2", "D4")] == [
        "mid-estrus",
        "not-estrus",
        "conflict",
    ]
    assert run(text, at="2026-04-10T08:00")["stage"] == "unknown"


def test_a_workbook_in_other_units_gives_the_same_and_she_is_found_by_either_tag(run):
    names = ["Sow", "RFID", "Collected", "Oestradiol pmol/L", "Progesterone nmol/L", "LH µg/L"]
    data = xlsx(Lab=[names, ["A1", 982000123456789, wall("2026-03-10 08:00"), 110, 1.27, 7]])
    assert run(data) == run(HEADER + SURGE)
    assert run(data, pig="982 000123456789")["stage"] == "mid-estrus"


def test_times_without_a_zone_are_all_on_one_clock(run):
    in_china = HEADER + SURGE.replace("08:00", "08:00+08:00")
    assert run(in_china)["nearest_draw_hours"] == 0
    assert run(in_china, "--time-zone", "UTC")["nearest_draw_hours"] == -8
    assert run(HEADER + SURGE, at="2026-03-10T08:00+08:00")["nearest_draw_hours"] == 0
    assert (
        run(HEADER + SURGE, "--time-zone", "Europe/Berlin", at="2026-03-10T08:00Z")["nearest_draw_hours"]
        == -1
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (HEADER + SURGE.replace("2026-03-10", "10/03/2026"), "--date-order day-first"),
        (HEADER.replace("P4 (ng/mL)", "P4") + SURGE, "--unit P4=ng/mL"),
        (HEADER + SURGE.replace("0.4", '"1,234"'), "--decimal comma"),
        (HEADER + SURGE.replace("0.4", "ND"), "--limit P4=0.2"),
        (HEADER + SURGE.replace("0.4", "low"), "--cut P4=1"),
        (HEADER + SURGE.replace(",7", ",70").replace("30", "3"), "--answer unusual=import"),
        (HEADER + SURGE + "A1,2026-03-09,about 5,,\n", "--skip-bad-rows"),
        (HEADER + SURGE + "9.82E+14,2026-03-09,5,,\n", "--skip-bad-rows"),
    ],
    ids=range(8),
)
def test_a_refusal_names_the_option_that_settles_it(run, text, options):
    with pytest.raises(InputError, match=options.split()[0]):
        run(text)
    assert run(text, *options.split())["stage"] == "mid-estrus"


def test_columns_with_unusual_names_can_be_named(run):
    text = "Who,On,Gestagen (ng/mL)\nB2,2026-03-10 08:00,22\n"
    with pytest.raises(InputError, match="--column"):
        run(text, pig="B2")
    options = ["--column", "Who=pig", "--column", "On=date", "--column", "Gestagen (ng/mL)=p4"]
    assert run(text, *options, pig="B2")["stage"] == "not-estrus"


def test_her_tag_shows_its_column_unless_it_could_be_any_number(run):
    assert run(HEADER.replace("Sow", "Sample") + SURGE)["stage"] == "mid-estrus"
    with pytest.raises(InputError, match="no row for the pig"):
        run(f"ID,{HEADER}17,{SURGE}", pig="17")


def test_her_events_are_taken_into_account(run, tmp_path):
    (events := tmp_path / "events.csv").write_text(
        "Sow,Date,Event\nA1,2026-03-01,Farrowing\nB2,never,Weaning\n"
    )
    assert run(HEADER + SURGE, "--events", events)["stage"] == "conflict"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pig": "Z9"}, "no row for the pig “Z9”"),
        ({"pig": ""}, "no row for the pig"),
        ({"at": "2026-03-10"}, "not a date with a time of day"),
        ({"at": "03/04/2026 08:00"}, "not a date with a time of day"),
        ({"at": "2026-03-29T02:30"}, "The clocks changed"),
    ],
)
def test_bad_arguments_name_their_cause(run, options, cause):
    with pytest.raises(InputError, match=cause):
        run(HEADER + SURGE + ",,,,\n", "--time-zone", "Europe/Berlin", **options)
