from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.event_table import EVENT_FIELDS, EventRow, read_events
from labeling.herd.events import (
    MAX_EVENTS,
    Diary,
    Entry,
    check_entry,
    standing_events,
    store_events,
    withdraw_events,
)
from labeling.herd.importers.added import remove_added_pigs
from labeling.herd.models import HerdEvent
from labeling.herd.numbers import MAX_LENGTH, keys_of
from labeling.herd.periods import in_words, local_day
from labeling.herd.provisional import add_provisional_pigs
from labeling.herd.vocabulary import EventKind, Finding
from labeling.herd.wearers import AmbiguousTagError, UnknownTagError, Wearers
from labeling.herd.words import ask_about_strangers
from labeling.tables.kinds import Importer
from labeling.tables.reader import Reader
from labeling.tables.report import Line, Verdict

Receipt = dict[str, list[int]]
Owner = int | tuple[str, str]  # a pig, or the number of one that is still to be added


class EventImporter(Importer[EventRow]):
    needs = Action.EDIT_HERD
    fields = EVENT_FIELDS
    hint = gettext_lazy(
        "A row for each event with the pig's tag, the event and its date, "
        "or a row for each sow with columns such as “Weaning date” and “Service date”."
    )
    example = (
        "Sow,Event,Date,Time,Result,Last dose,Note\r\n"
        "EXAMPLE,Weaning,2026-03-05,,,,\r\n"
        "EXAMPLE,Back-pressure test,2026-03-10,08:00,Stood,,\r\n"
    )
    batch_size = MAX_EVENTS

    def read(self, reader: Reader) -> list[EventRow]:
        return read_events(reader)

    def batches(self, entries: list[EventRow]) -> Iterator[list[EventRow]]:
        """A number's rows stay together, since a removal bears on them all."""
        return self.batches_by(entries, _number)

    def preview(self, reader: Reader, entries: list[EventRow]) -> Iterator[Line]:
        wearers = Wearers(self.member.farm)
        strangers = list(dict.fromkeys(row.tag for row in entries if _is_stranger(wearers, row)))
        adds_pigs = bool(strangers) and ask_about_strangers(reader, strangers)
        for batch in self.batches(entries):
            yield from (line for _row, line, _event in self._plan(reader, batch, wearers, adds_pigs))

    def apply(self, reader: Reader, batch: list[EventRow]) -> tuple[list[Line], Receipt]:
        wearers, pigs = Wearers(self.member.farm), []
        if reader.mapping.answers.get("strangers") == "add":
            planned = self._plan(reader, batch, wearers, adds_pigs=True)
            sightings = [(row.tag, row.at) for row, line, _event in planned if line.verdict == Verdict.ADD]
            if pigs := add_provisional_pigs(self.member, sightings, table_import=self.table_import):
                wearers = Wearers(self.member.farm)
        steps = list(self._plan(reader, batch, wearers, adds_pigs=False))
        new = [event for _row, _line, event in steps if event]
        store_events(self.member, new, self.table_import)
        receipt = {"events": [event.pk for event in new], "pigs": [pig.pk for pig in pigs]}
        return [line for _row, line, _event in steps], receipt

    def undo(self, receipt: Receipt) -> list[str]:
        """Deleted, so that the events that stay withdrawn are those that a person found wrong."""
        imported = standing_events(self.member.farm).filter(pk__in=receipt["events"])
        events = HerdEvent.objects.filter(pk__in=list(imported.values_list("pk", flat=True)))
        withdraw_events(self.member, events)
        events.delete()
        return remove_added_pigs(self.member, receipt["pigs"], provisional=True)

    def _plan(
        self, reader: Reader, batch: list[EventRow], wearers: Wearers, adds_pigs: bool
    ) -> Iterator[tuple[EventRow, Line, HerdEvent | None]]:
        by_owner = defaultdict[Owner, list[EventRow]](list)
        for row in batch:
            try:
                is_new_pig = adds_pigs and _is_stranger(wearers, row)
                by_owner[_number(row) if is_new_pig else _pig_id(wearers, row)].append(row)
            except RefusedError as refusal:
                yield row, _refused(reader, row, refusal), None
        diary = Diary(self.member.farm, [owner for owner in by_owner if isinstance(owner, int)])
        for owner, rows in by_owner.items():
            reuse, seen = self._reuse_in(rows), set[Entry]()
            for row in sorted(rows, key=lambda row: row.kind == EventKind.REMOVAL):
                try:
                    if reuse:
                        raise RefusedError(reuse, "pig")
                    event, is_new = self._check(diary, owner, row, seen)
                except RefusedError as refusal:
                    yield row, _refused(reader, row, refusal), None
                    continue
                line = reader.line(
                    row.row, Verdict.ADD if is_new else Verdict.SAME, self._words(row), row.date_key
                )
                yield row, line, event if is_new else None

    def _check(
        self, diary: Diary, owner: Owner, row: EventRow, seen: set[Entry]
    ) -> tuple[HerdEvent | None, bool]:
        pig_id = owner if isinstance(owner, int) else 0
        entry = Entry(pig_id, row.kind, row.at, row.finding, row.until, row.boar_present, row.note)
        if pig_id:
            return diary.add(entry, may_revive=False)
        check_entry(entry, self.member.farm)
        is_new = entry not in seen
        seen.add(entry)
        return None, is_new

    def _reuse_in(self, rows: list[EventRow]) -> str:
        """Events after a removal are a second pig's, and which of the two is on record cannot be told."""
        days = [(local_day(row.at, self.member.farm.zone), row) for row in rows]
        left = min((day for day, row in days if row.kind == EventKind.REMOVAL), default=None)
        if left is None or all(day <= left for day, _row in days):
            return ""
        message = _(
            "The file has events for %(tag)s after a removal on %(day)s, so two pigs had this number. "
            "Import the pigs with their removal dates first."
        )
        return message % {"tag": rows[0].tag, "day": in_words(left, self.member.farm.zone)}

    def _words(self, row: EventRow) -> str:
        what = (
            f"{EventKind(row.kind).label}: {Finding(row.finding).label}"
            if row.finding
            else EventKind(row.kind).label
        )
        until = row.until and _("until %s") % in_words(row.until, self.member.farm.zone)
        parts = [row.tag, in_words(row.at, self.member.farm.zone), what, until, row.note[:80]]
        return " · ".join(str(part) for part in parts if part)


def _number(row: EventRow) -> tuple[str, str]:
    return keys_of(row.tag)[-1]


def _pig_id(wearers: Wearers, row: EventRow) -> int:
    try:
        return wearers.pig_id(row.tag, row.at)
    except AmbiguousTagError:
        if row.kind != EventKind.REMOVAL:
            raise
        # Of two who had a number on one day, it is the earlier that left.
        return wearers.pig_id(row.tag, row.at - timedelta(days=1))


def _is_stranger(wearers: Wearers, row: EventRow) -> bool:
    try:
        wearers.pig_id(row.tag, row.at)
    except RefusedError as refusal:
        return isinstance(refusal, UnknownTagError) and len(row.tag) <= MAX_LENGTH
    return False


def _refused(reader: Reader, row: EventRow, refusal: RefusedError) -> Line:
    key = row.date_key if refusal.field == "at" else refusal.field or ""
    return reader.line(row.row, Verdict.LEFT_OUT, str(refusal), key)
