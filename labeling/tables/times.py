"""Reading a column of dates as a whole, since one cell seldom shows whether day or month comes first."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, tzinfo

from django.utils.translation import gettext as _

from labeling.tables.dates import ORDERS, Clock, Spelling, on_the_clock, read_clock, read_spelling
from labeling.tables.layout import Row
from labeling.tables.reader import CellError, Reader

Moment = datetime | date  # a date stands for the whole day


class Times:
    """The moments in a date column, with the time of day from the same cell or from a column of its own."""

    def __init__(self, reader: Reader, date_key: str, time_key: str = "", *, ask_for_day: str = "") -> None:
        """`ask_for_day` is the question to put if no column has dates."""
        # A lone column called "Time" often holds the date too.
        if not reader.columns_of(date_key) and _has_dates(reader, time_key):
            date_key, time_key = time_key, ""
        self.reader, self.date_key, self.time_key = reader, date_key, time_key
        self._one_day = ""
        if ask_for_day and not reader.columns_of(date_key):
            self._one_day = reader.ask("day", ask_for_day, default="", remember=False) or ""
        self._zone = self._zone_in_header() or reader.zone
        texts = dict.fromkeys(map(self.date_text, reader.rows))
        self._spellings = {text: spelling for text in texts if text and (spelling := read_spelling(text))}
        self._drop_filled_in_midnights()
        self._order = self._find_order()
        self._swapped = self._were_swapped()
        self.with_offset: list[datetime] = []  # of those read so far, the ones that name their own zone
        self._known: dict[tuple[str, str], Moment] = {}

    def of(self, row: Row) -> Moment | None:
        """None if the row has no date. Raises `CellError` if it cannot be read with certainty."""
        texts = self.date_text(row), self.reader.text(row, self.time_key)
        if not texts[0]:
            return None
        if texts not in self._known:
            self._known[texts] = self._read(*texts)
        return self._known[texts]

    def date_text(self, row: Row) -> str:
        return self._one_day or self.reader.text(row, self.date_key)

    def _zone_in_header(self) -> tzinfo | None:
        names = " ".join(self.reader.columns_of(self.date_key) + self.reader.columns_of(self.time_key))
        found = re.search(r"(?<![a-z])(utc|gmt)(?![a-z]) ?([-+][0-9:]+)?", names.lower())
        clock = found and read_clock(f"00:00 {found[0]}".strip())
        return clock.offset if clock else None

    def _read(self, date_text: str, time_text: str) -> Moment:
        if not (spelling := self._spellings.get(date_text)):
            message = _("“%s” is not a date. Write it like 2026-03-10 or 2026-03-10 08:00.")
            raise CellError(message % date_text[:80], self.date_key)
        day = self._day(spelling, date_text)
        clock = self._clock(time_text, day, spelling.clock) if time_text else spelling.clock
        if not clock:
            return day
        instants = on_the_clock(day, clock, self._zone)
        if len(instants) == 1:
            if clock.offset or self._zone is not self.reader.zone:
                self.with_offset += instants
            return instants[0]
        details = {"time": f"{date_text} {time_text}".strip(), "zone": self._zone}
        if instants:
            message = _(
                "“%(time)s” came twice in %(zone)s, as the clocks went back. Add %(one)s or %(other)s."
            )
            details |= {"one": instants[0].isoformat()[-6:], "other": instants[1].isoformat()[-6:]}
        else:
            message = _("“%(time)s” never came in %(zone)s: the clocks went forward past it.")
        raise CellError(message % details, self.time_key if time_text else self.date_key)

    def _day(self, spelling: Spelling, text: str) -> date:
        if spelling.is_plain and self._swapped is not None:
            day = spelling.days[ORDERS[0]]
            return day.replace(month=day.day, day=day.month) if self._swapped else day
        if self._order is None or spelling.is_plain:
            raise CellError(_("“%s” could be more than one day.") % text, self.date_key)
        if self._order not in spelling.days:
            raise CellError(_("“%s” is not a date in the order that was chosen.") % text, self.date_key)
        return spelling.days[self._order]

    def _clock(self, text: str, day: date, beside_date: Clock | None) -> Clock | None:
        clock = read_clock(text)
        if not clock and (whole := read_spelling(text)) and day in whole.days.values():
            clock = whole.clock
        if not clock:
            raise CellError(_("“%s” is not a time of day. Write it like 08:00.") % text[:80], self.time_key)
        if beside_date and beside_date.since_midnight:
            if beside_date.since_midnight != clock.since_midnight:
                raise CellError(_("“%s” differs from the time beside the date.") % text, self.time_key)
            return clock if clock.offset else beside_date
        return clock

    def _drop_filled_in_midnights(self) -> None:
        """Databases write a bare date with 00:00:00. The whole day is right either way."""
        clocks = [spelling.clock for spelling in self._spellings.values() if spelling.clock]
        if len(clocks) > 2 and not any(clock.since_midnight or clock.offset for clock in clocks):
            self._spellings = {text: replace(each, clock=None) for text, each in self._spellings.items()}

    def _find_order(self) -> str | None:
        unsure = {text: each for text, each in self._spellings.items() if not each.is_plain}
        if not unsure:
            return None
        key = f"order:{self.date_key}"
        fitting = [order for order in ORDERS if all(order in each.days for each in unsure.values())]
        fitting = [order for order in fitting if not _is_absurd(order, unsure.values())] or fitting
        if "day-first" in fitting and all(each.is_dotted for each in unsure.values()):
            return "day-first"  # nowhere is 03.04.2026 the 4th of March
        if len(fitting) == 1:
            self.reader.learnt[key] = fitting[0]
        possible = fitting or [
            order for order in ORDERS if any(order in each.days for each in unsure.values())
        ]
        text, example = max(
            unsure.items(), key=lambda item: len({item[1].days.get(order) for order in possible} - {None})
        )
        if fitting and len({example.days[order] for order in fitting}) == 1:
            return fitting[0]
        names = {"day-first": _("Day first"), "month-first": _("Month first"), "year-first": _("Year first")}
        options = {
            order: f"{names[order]} ({day.day} {day:%B %Y})"
            if (day := example.days.get(order))
            else names[order]
            for order in possible
        }
        return self.reader.ask(
            key, _("%(place)s has “%(text)s”. Which day is that?") % self._find(text), options
        )

    def _were_swapped(self) -> bool | None:
        """Excel under the other convention turns 03/04 into a date, wrongly, and leaves 13/04 as text."""
        plain = {text: each.days[ORDERS[0]] for text, each in self._spellings.items() if each.is_plain}
        written = [set(each.days.values()) for each in self._spellings.values() if not each.is_plain]
        doubtful = [text for text, day in plain.items() if day.day != day.month and text[:4].isdigit()]
        if (
            not (doubtful and written)
            or any(day.day > 12 for day in plain.values())
            or any(day.day <= 12 for days in written for day in days)
        ):
            return False
        day = plain[doubtful[0]]
        question = _(
            "%(place)s has “%(text)s”, but dates after the 12th are written another way, "
            "so a spreadsheet may have swapped day and month. Which day is it?"
        )
        other = day.replace(month=day.day, day=day.month)
        options = {"no": f"{day.day} {day:%B %Y}", "yes": f"{other.day} {other:%B %Y}"}
        key = f"swapped:{self.date_key}"
        answer = self.reader.ask(key, question % self._find(doubtful[0]), options, remember=False)
        return None if answer is None else answer == "yes"

    def _find(self, text: str) -> dict[str, str]:
        row = next(row for row in self.reader.rows if self.date_text(row) == text)
        return {"place": self.reader.place(row, self.date_key), "text": text}


def _is_absurd(order: str, spellings: Iterable[Spelling]) -> bool:
    """13/03/26, 14/03/26 and 15/03/26 are not the 26th in three different years."""
    days = {spelling.days[order] for spelling in spellings}
    return len({day.year for day in days}) > 2 and len({day.day for day in days}) == 1


def _has_dates(reader: Reader, key: str) -> bool:
    return any(map(read_spelling, {reader.text(row, key) for row in reader.rows}))
