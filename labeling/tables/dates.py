"""The ways in which people write a date and a time of day."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from labeling.tables.fields import squeezed

ORDERS = ("day-first", "month-first", "year-first")
YEARS = range(1970, 2100)

# English, German, Dutch, Danish, French, Spanish, Portuguese and Italian, by how each month's name begins.
_MONTHS = [
    *("jan|ene|gen", "feb|fev", "mar|maa|mrt|mrz", "apr|avr|abr", "may|mai|mei|maj|mag", "jun|juin|giu"),
    *("jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|dic"),
]
_WEEKDAY = r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b|(星期|周)[一二三四五六日天]"
_FILLER = re.compile(rf"{_WEEKDAY}|(?<=[0-9])(st|nd|rd|th)\b|\b(of|de|at|um|kl)\b")
_CLOCK = re.compile(
    r"(?:^|(?<=[\s,_日])|(?<=[0-9])t)(?P<before>上午|下午|晚上|早上)?\s*(?P<hour>[0-9]{1,2})"
    r"(?:[:h.时点](?P<minute>[0-9]{2})分?(?:[:.]?(?P<second>[0-9]{2})(?:[.,][0-9]+)?秒?)?"
    r"|[h时点]|(?= ?[ap]\.?m))"
    r"\s*(?:(?P<after>[ap])\.?m\.?|uhr|hrs?|h)?"
    r"\s*(?P<utc>z|utc|gmt)?\s*(?:(?P<sign>[-+\u2212])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-5][0-9])?)?$"
)
_COMPACT = re.compile(
    r"^((?:19|20)[0-9]{2})-?([0-9]{2})-?([0-9]{2})[t_ ]?([0-9]{2})([0-9]{2})([0-9]{2})?(?![0-9])"
)
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_EXCEL_DAYS = range(36_526, 55_000)  # the years 2000 to 2050; herd programs' own day numbers are far lower


@dataclass(frozen=True, slots=True)
class Clock:
    since_midnight: timedelta
    offset: tzinfo | None = None


@dataclass(frozen=True, slots=True)
class Spelling:
    """`days` has the day that each order of day, month and year would make it."""

    days: dict[str, date]
    clock: Clock | None = None
    is_plain: bool = True  # no order could make it another day
    is_dotted: bool = False


def read_spelling(text: str) -> Spelling | None:
    if len(text) > 80:
        return None
    text = _COMPACT.sub(lambda m: f"{m[1]}-{m[2]}-{m[3]} {m[4]}:{m[5]}:{m[6] or '00'}", text.lower())
    if re.fullmatch(r"[0-9]{5}([.,][0-9]+)?", text):
        days, fraction = divmod(float(text.replace(",", ".")), 1)
        day = _EXCEL_DAY_ZERO + timedelta(days)
        clock = _fraction_of_a_day(fraction) if fraction else None
        return Spelling(dict.fromkeys(ORDERS, day), clock) if int(days) in _EXCEL_DAYS else None
    found = _CLOCK.search(text)
    if found and found.start():
        clock = _clock(found)
        return _read_day(text[: found.start()], clock) if clock else None
    return _read_day(text, None)


def read_clock(text: str) -> Clock | None:
    """A cell in a column of its own for the time of day."""
    text = re.sub(r"^(1899-12-3[01]|1900-01-0[01])[ t]", "", text.lower())  # Excel's stand-ins for no date
    if re.fullmatch(r"0[.,](?!(?!25|50)[0-5][0-9]$)[0-9]+", text):  # 0.30 is half past midnight
        return _fraction_of_a_day(float(text.replace(",", ".")))
    found = _CLOCK.fullmatch(re.sub(r"^([0-9]{1,2})([0-9]{2})$", r"\1:\2", text))
    return found and _clock(found)


def on_the_clock(day: date, clock: Clock, zone: tzinfo) -> list[datetime]:
    """The instants that it can mean: none where the clocks went forward, two where they went back."""
    wall = datetime(day.year, day.month, day.day, tzinfo=clock.offset or zone) + clock.since_midnight
    early, late = wall.utcoffset(), wall.replace(fold=1).utcoffset()
    assert early is not None
    assert late is not None
    offsets = [early] if early == late else [early, late] if early > late else []
    return [wall.replace(tzinfo=timezone(offset)) for offset in offsets]


def _fraction_of_a_day(fraction: float) -> Clock:
    return Clock(timedelta(minutes=round(fraction * 24 * 60)))


def _clock(found: re.Match[str]) -> Clock | None:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if half := found["after"] or found["before"]:
        is_late = half in ("p", "下午", "晚上")
        if hour > 12 and not is_late:
            return None
        # Chinese uses 上午12点 for noon as well as for midnight, and 晚上12点 for the day's end.
        if hour == 12 and half in ("上午", "早上", "晚上"):
            return None
        hour = hour if hour > 12 else hour % 12 + 12 * is_late
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    since_midnight = timedelta(hours=hour, minutes=minute, seconds=second)
    if minute > 59 or second > 59 or since_midnight > timedelta(1) or offset > timedelta(hours=14):
        return None
    if found["sign"]:
        return Clock(since_midnight, timezone(offset if found["sign"] == "+" else -offset))
    return Clock(since_midnight, UTC if found["utc"] else None)


def _read_day(text: str, clock: Clock | None) -> Spelling | None:
    text = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})\b", r"\1-\2-\3", _FILLER.sub(" ", text).strip())
    parts = re.findall(r"[0-9]+|[^\W\d_]+", re.sub("[年月日号]", " ", text))
    if len(parts) != 3 or ":" in text:
        return None
    first, second, third = parts
    readings = {
        "day-first": _day(third, second, first),
        "month-first": _day(third, first, second),
        "year-first": _day(first, second, third),
    }
    if (len(first) == 4 and first.isdigit()) or "年" in text:
        plain = readings["year-first"]
    elif not (first + second).isdigit():
        plain = readings["day-first"] or readings["month-first"]
    else:
        days = {order: day for order, day in readings.items() if day}
        return Spelling(days, clock, is_plain=False, is_dotted=text.count(".") > 1) if days else None
    return Spelling(dict.fromkeys(ORDERS, plain), clock) if plain else None


def _day(year: str, month: str, day: str) -> date | None:
    if not month.isdigit():
        named = (str(index) for index, starts in enumerate(_MONTHS, 1) if re.match(starts, squeezed(month)))
        month = next(named, "")
    if not re.fullmatch(r"([0-9]{2}){1,2}-[0-9]{1,2}-[0-9]{1,2}", f"{year}-{month}-{day}"):
        return None
    full_year = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 70 else 1900)
    try:
        return date(full_year, int(month), int(day)) if full_year in YEARS else None
    except ValueError:
        return None
