"""Staging a sow from files alone. It reads and reasons as the site does, and needs no database."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, tzinfo
from typing import Any

from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.herd.event_table import EVENT_FIELDS, read_events
from labeling.herd.periods import moment_of
from labeling.staging.cycle import Cycle
from labeling.staging.evidence import Event
from labeling.staging.reports import report
from labeling.tables.dates import Clock, on_the_clock, read_spelling
from labeling.tables.fields import PIG
from labeling.tables.lab.columns import FIELDS
from labeling.tables.lab.one_pig import HerResults, her_spellings, is_tag_of, read_her_results
from labeling.tables.layout import Row
from labeling.tables.reader import Mapping, Question, Reader


class OpenQuestionError(InputError):
    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question


class ColumnError(InputError):
    pass


class UnclearColumnError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(_("The column “%s” may belong to her results, but its meaning is not known.") % name)
        self.name = name


class BadRowError(InputError):
    pass


@dataclass
class FileStaging:
    pig: str
    at: str
    zone: tzinfo | None = None
    mapping: Mapping = field(default_factory=Mapping)
    skip_bad_rows: bool = False
    notes: list[str] = field(default_factory=list)  # what the person should know of how the files were read

    def stage(self, lab_file: bytes, events_file: bytes | None = None) -> dict[str, Any]:
        day, clock = _read_moment(self.at)
        zone = self.zone or clock.offset or UTC
        reader, hers = self._read(lab_file, zone)
        if hers.with_offset and not (self.zone or clock.offset):
            # Whoever gives no zone means the clock that the file goes by.
            [roughly] = on_the_clock(day, clock, UTC)
            zone = min(hers.with_offset, key=lambda drawn: abs(drawn - roughly)).tzinfo or UTC
            self.notes.append(
                _("%(at)s is read by the file's clock, %(zone)s.") % {"at": self.at, "zone": zone}
            )
            reader, hers = self._read(lab_file, zone)
        if hers.unclear_columns:
            raise UnclearColumnError(hers.unclear_columns[0])
        self._insist(reader)
        if not hers.tags:
            raise InputError(_("The file has no row for the pig “%s”.") % self.pig)
        self.notes += hers.notes
        if len(moments := on_the_clock(day, clock, zone)) != 1:
            message = _("The clocks changed at %(at)s in %(zone)s, so give its offset, like +01:00.")
            raise InputError(message % {"at": self.at, "zone": zone})
        events = self._events(events_file, zone) if events_file is not None else []
        cycle = Cycle(hers.results, events)
        self._query_units(cycle, hers, events, moments[0])
        return report(cycle, moments[0]) | {
            "pig": self.pig,
            "at": moments[0].isoformat(),
            "notes": self.notes,
        }

    def _read(self, data: bytes, zone: tzinfo) -> tuple[Reader, HerResults]:
        reader = Reader(data, FIELDS, zone, self.mapping)
        if missing := self.mapping.columns.keys() - reader.columns.keys():
            raise InputError(_("The file has no column called “%s”.") % min(missing))
        if "pig" not in self.mapping.columns.values() and (name := self._other_tag_column(reader)):
            reader.choose(replace(self.mapping, columns=self.mapping.columns | {name: "pig"}))
        try:
            return reader, read_her_results(reader, self.pig)
        except InputError as error:
            raise ColumnError(
                f"{error} " + _("The columns are: %s.") % ", ".join(reader.columns)[:300]
            ) from None

    def _holding_her_tag(self, reader: Reader, columns: list[str]) -> list[str]:
        is_hers = is_tag_of(self.pig)
        return [name for name in columns if any(is_hers(row.under(name)) for row in reader.rows)]

    def _other_tag_column(self, reader: Reader) -> str:
        """She may be asked for by her electronic tag, or the tags' column may have an unusual name."""
        # A short number could as well be a tube's or a pen's.
        if self.pig.isdigit() and len(self.pig) < 10:
            return ""
        suggested = reader.columns_of("pig")
        if self._holding_her_tag(reader, suggested):
            return ""
        unused = [name for name, key in reader.columns.items() if not key]
        found = self._holding_her_tag(reader, [n for n in unused if not suggested or PIG.rank(n) is not None])
        return found[0] if len(found) == 1 else ""

    def _insist(self, reader: Reader, where: str = "") -> None:
        """A stage from part of her samples could be the wrong one."""
        for question in reader.questions.values():
            is_needed = question.key in ("day", "fill-down") or question.key.startswith(("limit:", "cut:"))
            is_unanswered = not self.mapping.answers.get(question.key) and not self.skip_bad_rows
            if question.answer is None or (is_needed and is_unanswered):
                raise OpenQuestionError(replace(question, text=where + question.text))
        faults = sorted(reader.left_out, key=lambda line: line.row)
        if faults and not self.skip_bad_rows:
            raise BadRowError(f"{where}{faults[0]}")
        self.notes += [f"{where}{fault}" for fault in faults]

    def _query_units(self, cycle: Cycle, hers: HerResults, events: list[Event], moment: datetime) -> None:
        """A value that suggests the wrong unit holds things up only if the stage hangs on it."""
        doubts = {
            result: line
            for result, line in hers.doubtful.items()
            if not (result.analyte == "E2" and cycle.is_pregnant(result.drawn_at))
        }
        if doubts and self.mapping.answers.get("unusual") != "import":
            without = Cycle([result for result in hers.results if result not in doubts], events)
            if without.at(moment).stage != cycle.at(moment).stage:
                nearest = min(doubts, key=lambda result: abs(result.drawn_at - moment))
                raise OpenQuestionError(Question("unusual", str(doubts[nearest]), {}, None, False))
        self.notes += map(str, doubts.values())

    def _events(self, data: bytes, zone: tzinfo) -> list[Event]:
        reader = Reader(data, EVENT_FIELDS, zone, Mapping(answers=self.mapping.answers))
        try:
            reader.check_columns()
        except InputError as error:
            raise InputError(_("In the events file: ") + str(error)) from None
        tags, rows = her_spellings(reader, self.pig), read_events(reader)
        others = {(row.block.sheet, row.number) for row in reader.rows if _is_anothers(reader, row, tags)}
        reader.left_out = [line for line in reader.left_out if (line.sheet, line.row) not in others]
        self._insist(reader, _("In the events file: "))
        events = [
            Event(
                row.kind,
                moment_of(row.at, zone),
                isinstance(row.at, datetime),
                row.finding,
                moment_of(row.until, zone) if row.until else None,
            )
            for row in rows
            if row.tag in tags
        ]
        if not events:
            self.notes.append(_("The events file has no row for the pig “%s”.") % self.pig)
        return events


def _is_anothers(reader: Reader, row: Row, her_tags: set[str]) -> bool:
    try:
        return bool(tag := reader.tag(row)) and tag not in her_tags
    except InputError:
        return False


def _read_moment(text: str) -> tuple[date, Clock]:
    spelling = read_spelling(text.strip())
    if not (spelling and spelling.is_plain and spelling.clock):
        raise InputError(_("“%s” is not a date with a time of day, like 2026-03-10T08:00.") % text)
    return next(iter(spelling.days.values())), spelling.clock
