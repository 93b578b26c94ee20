from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.tables.fields import DATE_NAMES, PIG, TIME_NAMES, Field
from labeling.tables.reader import CellError, Mapping, Reader
from labeling.tables.times import Times

BERLIN = ZoneInfo("Europe/Berlin")
FIELDS = [PIG, Field("date", "Date", DATE_NAMES), Field("time", "Time", TIME_NAMES)]


def column(*texts, zone=BERLIN, **answers):
    text = "Sow\tDate\tTime\n" + "".join(f"A1\t{text}\n" for text in texts)
    reader = Reader(text.encode(), FIELDS, zone, Mapping(answers=answers))
    times = Times(reader, "date", "time")
    return reader.open_questions or [times.of(row) for row in reader.rows]


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-10T20:30", "2026/3/10 20:30:00.000", "20260310T193000Z", "2026-03-11 01:00+05:30"),
        *(
            "10.03.2026 20.30",
            "10.3.26, 20:30 Uhr",
            "10. März 2026 20:30",
            "10-Mar-26 8:30pm",
            "46091.854167",
        ),
        *("Tuesday, March 10th, 2026 at 8:30 p.m.", "10 de marzo de 2026 20h30", "2026年3月10日 下午8点30分"),
        *("2026-03-10\t2030", "20260310\t0.854166667", "2026-03-10 00:00:00\t1899-12-30 20:30:00"),
        *("2026-03-10\t2026-03-10 20:30", "2026-03-10 14:30 -0500"),
    ],
)
def test_spellings_of_one_moment(text):
    assert column(text) == [datetime(2026, 3, 10, 20, 30, tzinfo=BERLIN)]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)), min_size=1, max_size=2),  # noqa: DTZ001
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%y-%m-%d", "%m/%d/%y", "%d %B %Y", "%b %d, %Y"]),
    st.sampled_from([" %H:%M", "\t%I:%M %p", "T%H:%M:00"]),
)
def test_a_column_is_read_rightly_or_asked_about(moments, day, clock):
    moments = [moment.replace(second=0, microsecond=0, tzinfo=UTC) for moment in moments]
    texts = [moment.strftime(day + clock) for moment in moments]
    found = column(*texts, zone=UTC)
    if found != moments:
        order = {"d": "day-first", "m": "month-first", "y": "year-first"}[day[1]]
        assert order in found[0].options
        assert column(*texts, zone=UTC, **{"order:date": order}) == moments


def test_one_cell_settles_the_order_for_all():
    assert column("03/04/2026", "03/25/2026")[0] == date(2026, 3, 4)
    assert column("03/04/2026", "25/03/2026")[0] == date(2026, 4, 3)
    assert column("13/03/26", "14/03/26", "15/03/26")[0] == date(2026, 3, 13)
    assert column("26.03.13", "26.03.14", "26.03.15")[0] == date(2026, 3, 13)
    assert column("04/04/2026") == [date(2026, 4, 4)]


def test_the_question_names_the_cell_and_what_it_could_mean():
    [question] = column("04/04/2026", "03/04/2026")
    assert question.text == "Row 3, column B has “03/04/2026”. Which day is that?"
    assert list(question.options.values()) == ["Day first (3 April 2026)", "Month first (4 March 2026)"]


def test_a_column_in_both_orders_is_asked_about_and_the_misfit_refused():
    assert column("25/03/2026", "03/26/2026")[0].key == "order:date"
    with pytest.raises(CellError, match="03/26/2026"):
        column("25/03/2026", "03/26/2026", **{"order:date": "day-first"})


def test_dates_that_excel_may_have_swapped_are_asked_about():
    texts = "2026-12-03", "13/03/2026"
    assert column(*texts)[0].key == "swapped:date"
    assert column(*texts, **{"swapped:date": "yes"}) == [date(2026, 3, 12), date(2026, 3, 13)]


def test_a_date_without_a_time_is_a_day():
    assert column("2026-03-10\t", "2026-03-11\t.", "NA") == [date(2026, 3, 10), date(2026, 3, 11), None]
    assert column(*(f"2026-03-0{day} 00:00:00" for day in "123"))[0] == date(2026, 3, 1)
    assert column("2026-03-10 00:00", "2026-03-10 04:00")[0] == datetime(2026, 3, 10, tzinfo=BERLIN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2026-03-29 02:30", "never came in Europe/Berlin"),
        ("2026-10-25 02:30", r"came twice .* Add \+02:00 or \+01:00"),
        ("2026-03-10 08:00\t09:00", "differs from the time beside the date"),
        ("2026-03-10\t25:00", "not a time of day"),
        *(
            (text, "not a date")
            for text in ["10 March", "17001", "0026-03-10", "2026-03-10 8:00 CST", "²/²/²²"]
        ),
    ],
)
def test_what_cannot_be_known_is_refused(text, cause):
    with pytest.raises(CellError, match=cause):
        column(text)


def test_a_dotted_time_after_midnight_is_no_fraction_of_a_day():
    assert column("2026-03-10\t0.30") == [datetime(2026, 3, 10, 0, 30, tzinfo=BERLIN)]


def test_an_offset_settles_the_repeated_hour():
    assert column("2026-10-25 02:30+01:00") == [
        datetime(2026, 10, 25, 2, 30, tzinfo=timezone(timedelta(hours=1)))
    ]
