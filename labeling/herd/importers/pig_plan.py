"""Working out which pig a row of a list is, and what the row changes."""

from collections import defaultdict
from datetime import datetime

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm
from labeling.errors import RefusedError
from labeling.herd import stays
from labeling.herd.events import check_removal, standing_events
from labeling.herd.identifiers import name_for
from labeling.herd.importers.pig_table import TAG_COLUMNS, PigRow
from labeling.herd.importers.roster import Record, Roster
from labeling.herd.models import HerdEvent, Identifier, Pen, Pig, Placement
from labeling.herd.numbers import key_of
from labeling.herd.periods import Boundary, Span, in_words, local_day, moment_of, this_minute
from labeling.herd.removal import check_before_removal, end_periods, last_end
from labeling.herd.vocabulary import EventKind, TagKind
from labeling.history.services import apply_changes
from labeling.tables.reader import Reader


class Planner:
    """Changes its roster and nothing else. New pens have stand-in keys, below zero."""

    def __init__(self, farm: Farm, reader: Reader, rows: list[PigRow]) -> None:
        self.farm, self.zone, self.reader, self.now = farm, farm.zone, reader, this_minute()
        self.roster = Roster(farm)
        self._leavers = defaultdict(list)
        for row in rows:
            if row.removed:
                self._leavers[row.keys[0]].append(row)
        self.pens = {pen.name.casefold(): pen for pen in Pen.objects.filter(farm=farm)}
        left = Placement.objects.filter(~Q(stall=""), farm=farm, until__isnull=False).values_list(
            "pen", "stall"
        )
        self._vacated = {(pen, stall.lower()) for pen, stall in left.distinct()}

    def match(self, row: PigRow) -> Record | None:
        """By her electronic tag, else by her ear tag. None: she is new."""
        life = Span.between(self._arrival(row).moment, Boundary.at(row.removed, self.zone, "removed").moment)
        worn = {
            key[0]: [pair for pair in self.roster.wearings(key) if pair[1].span.overlaps(life)]
            for key in row.keys
        }
        if chipped := worn.get(TagKind.RFID):
            return max(chipped, key=lambda pair: pair[1].span)[0]
        if not (tagged := worn.get(TagKind.VISUAL)):
            return None
        record, tag = max(tagged, key=lambda pair: pair[1].span)
        if tag.span.end < life.end and not self._left_as_said(record, row):
            return record if self._is_former_wearer(record, row) else None
        if self._differs(record, row):
            message = _(
                "The %s on record has another birth date or electronic tag. Re-tag or remove her first."
            )
            raise RefusedError(message % row.name, "pig")
        return record

    def change(self, record: Record, row: PigRow) -> list[str]:
        """All of the row or none. Returns what changed, in words."""
        draft = record.draft()
        changed = apply_changes(draft.pig, **row.details, provisional=False)
        changes = [self._describe(draft.pig, name) for name in changed]
        for kind, value in row.tags.items():
            changes += self._tag(draft, kind, value, row)
        changes += self._place(draft, row) + self._remove(draft, row)
        for tag in draft.tags:
            self._check_free(record, tag)
        draft.pig.name = name_for(draft.pig, draft.tags)
        vars(record).update(vars(draft))
        self.roster.note(record)
        return changes

    def _arrival(self, row: PigRow) -> Boundary:
        return Boundary.at(row.arrived, self.zone, "arrived")

    def _left_as_said(self, record: Record, row: PigRow) -> bool:
        left = record.pig.removed_at
        return bool(left and row.removed and local_day(left, self.zone) == local_day(row.removed, self.zone))

    def _differs(self, record: Record, row: PigRow) -> bool:
        born = {record.pig.birth_date, row.details.get("birth_date")} - {None}
        chipped = any(
            tag.kind == TagKind.RFID and tag.reason in {"", Identifier.Reason.REMOVAL} for tag in record.tags
        )
        return len(born) > 1 or (chipped and TagKind.RFID in row.tags)

    def _is_former_wearer(self, record: Record, row: PigRow) -> bool:
        """Whether the list is out of date, or the number has gone to a new pig."""
        if self._differs(record, row):
            return False
        if row.arrived or (record.pig.birth_date and "birth_date" in row.details):
            return True
        if record.pig.removed_at and any(
            self._left_as_said(record, other) for other in self._leavers[row.keys[0]]
        ):
            return False  # another row is hers
        question = _("%(place)s has %(tag)s, which a pig on record no longer wears. What are such rows?")
        options = {"same": _("The same pigs: the list is older"), "new": _("New pigs with reused numbers")}
        details = {"place": self.reader.place(row.row, "pig"), "tag": row.name}
        return self.reader.ask("reused", question % details, options, remember=False) != "new"

    def _tag(self, draft: Record, kind: str, value: str, row: PigRow) -> list[str]:
        key = key_of(kind, value)
        if any(key_of(tag.kind, tag.value) == key for tag in draft.tags):
            return []
        start = self._arrival(row)
        if worn := [tag for tag in draft.tags if tag.kind == kind and tag.until is None]:
            if kind == TagKind.NOTCH:
                raise RefusedError(_("She has the notch %s on record.") % worn[0].value, "notch")
            start = Boundary(timezone.now())
            worn[0].end, worn[0].reason = start, Identifier.Reason.REPLACED
        new = Identifier(farm=self.farm, kind=kind, value=value)
        new.end = last_end(draft.pig)
        new.reason = Identifier.Reason.REMOVAL if new.until else ""
        if start.moment is None and kind != TagKind.NOTCH:
            limit = new.until or (row.removed and moment_of(row.removed, self.zone)) or timezone.now()
            freed = [tag.end for _other, tag in self.roster.wearings(key) if tag.until and tag.until <= limit]
            start = max(freed, default=start)
        check_before_removal(draft.pig, start, "arrived")
        new.start = start
        draft.tags.append(new)
        details = {"kind": TagKind(kind).label, "new": value, "old": worn and worn[0].value}
        return [
            (_("%(kind)s %(new)s from now, in place of %(old)s") if worn else "%(kind)s %(new)s") % details
        ]

    def _check_free(self, record: Record, tag: Identifier) -> None:
        if tag.pk or tag.kind == TagKind.NOTCH:
            return
        for other, worn in self.roster.wearings(key_of(tag.kind, tag.value)):
            if other is not record and worn.span.overlaps(tag.span):
                message = _("%(pig)s wears %(tag)s at the same time. Correct her dates, or merge the two.")
                raise RefusedError(
                    message % {"pig": other.pig.name, "tag": tag.value}, TAG_COLUMNS[TagKind(tag.kind)]
                )

    def _place(self, draft: Record, row: PigRow) -> list[str]:
        if row.stall and not row.pen:
            raise RefusedError(_("A stall needs its pen. Add a column for the pen."), "stall")
        if not row.pen:
            return []
        pen = self.pens.setdefault(
            row.pen.casefold(), Pen(pk=-1 - len(self.pens), farm=self.farm, name=row.pen)
        )
        new = Placement(farm=self.farm, pen_id=pen.pk, stall=row.stall)
        if row.moved:
            start = Boundary.at(row.moved, self.zone, "moved")
        elif all(stay.place == new.place for stay in draft.places) and self._were_always_there(row, new):
            start = self._arrival(row)
        elif row.removed or draft.pig.removed_at:
            return []
        else:
            start = Boundary(max([self.now, *(stay.since for stay in draft.places if stay.since)]))
        check_before_removal(draft.pig, start, "moved")
        before = [(stay.place, stay.span) for stay in draft.places]
        draft.places = stays.moved(draft.places, new, start, last_end(draft.pig))
        if before == [(stay.place, stay.span) for stay in draft.places]:
            return []
        place = _("%(pen)s, stall %(stall)s") % {"pen": pen, "stall": row.stall} if row.stall else pen.name
        when = start.when(self.zone)
        since = (
            _("now")
            if start.moment and start.moment >= self.now
            else in_words(when, self.zone)
            if when
            else _("the start")
        )
        words = _("%(place)s from %(since)s") if pen.pk > 0 else _("%(place)s (a new pen) from %(since)s")
        return [words % {"place": place, "since": since}]

    def _were_always_there(self, row: PigRow, new: Placement) -> bool:
        question = _(
            "Since when have the pigs been in the places that the list gives? Cameras name them from then."
        )
        options = {
            "now": _("From now on"),
            "always": _("Since they arrived, or as far back as the footage goes"),
        }
        answer = self.reader.ask("placed", question, options, default="now", remember=False)
        return answer == "always" and not row.removed and new.place not in self._vacated

    def _remove(self, draft: Record, row: PigRow) -> list[str]:
        if not row.removed or self._left_as_said(draft, row):
            return []
        if draft.pig.removed_at:
            day = in_words(local_day(draft.pig.removed_at, self.zone), self.zone)
            raise RefusedError(_("She is on record as removed on %s.") % day, "removed")
        draft.removal = HerdEvent(farm=self.farm, pig=draft.pig, kind=EventKind.REMOVAL)
        draft.removal.at, draft.removal.time_known = (
            moment_of(row.removed, self.zone),
            isinstance(row.removed, datetime),
        )
        draft.pig.name = draft.pig.name or row.name
        if draft.pig.pk:
            check_removal(
                draft.pig, draft.removal, standing_events(self.farm).filter(pig=draft.pig), self.farm
            )
        end_periods(draft.removal, [*draft.tags, *draft.places], self.zone)
        return [_("Removed on %s") % in_words(row.removed, self.zone)]

    def _describe(self, pig: Pig, name: str) -> str:
        if name == "provisional":
            return _("No longer provisional")
        if name == "birth_date" and pig.birth_date:
            return _("Born %s") % in_words(pig.birth_date, self.zone)
        return {"sex": pig.get_sex_display(), "breed": pig.breed}.get(name) or _("Parity %s") % pig.parity
