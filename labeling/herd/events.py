"""What happened to a pig. A wrong event is withdrawn, not edited."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import MAXYEAR, datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events as hints
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.models import HerdEvent, Pig, Placement
from labeling.herd.periods import Span, When, check_past, in_words, local_day, moment_of
from labeling.herd.removal import apply_removals, lift_removal, periods_by_pig, removal_boundary
from labeling.herd.renaming import renaming_frames
from labeling.herd.vocabulary import FINDINGS, NEEDS_FINDING, EventKind
from labeling.history.services import record
from labeling.staging.restage import restage_pigs
from labeling.tables.models import TableImport

FOR_ANY_SEX = {EventKind.TREATMENT, EventKind.REMOVAL}
MAX_EVENTS = 1000
MAX_NOTE_LENGTH = 500
LONGEST_COURSE = timedelta(days=120)


@dataclass(frozen=True)
class Entry:
    pig_id: int
    kind: str
    at: When
    finding: str = ""
    until: When | None = None  # a course's last dose
    boar_present: bool = False
    note: str = ""


def standing_events(farm: Farm) -> QuerySet[HerdEvent]:
    return HerdEvent.objects.filter(farm=farm, withdrawn_at=None)


class Diary:
    """Some pigs' events in memory, against which new ones are checked one after another."""

    def __init__(self, farm: Farm, pig_ids: Collection[int]) -> None:
        self._farm, self._zone = farm, farm.zone
        self._pigs = Pig.objects.filter(farm=farm).in_bulk(pig_ids)
        self._events = defaultdict[int, dict[tuple[object, ...], HerdEvent]](dict)
        self._removals: dict[int, HerdEvent] = {}
        self._withdrawn = set()
        for event in HerdEvent.objects.filter(pig__in=self._pigs):
            if event.withdrawn_at:
                self._withdrawn.add((event.pig_id, _key(event)))
            else:
                self._note(event)

    def add(self, entry: Entry, *, may_revive: bool = True) -> tuple[HerdEvent, bool]:
        """The event, unsaved unless it is on record already, and whether it is new."""
        if entry.pig_id not in self._pigs:
            raise RefusedError(_("There is no pig with the id %d on this farm.") % entry.pig_id, "pig")
        event = self._as_event(entry, self._pigs[entry.pig_id])
        if known := self._events[entry.pig_id].get(_key(event)):
            if known.until != event.until:
                message = _("%s has this course on record with another last dose. Withdraw that first.")
                raise RefusedError(message % event.pig.name, "until")
            return known, False
        if not may_revive and (entry.pig_id, _key(event)) in self._withdrawn:
            raise RefusedError(_("This event was withdrawn before, so it is not brought back."))
        if removal := self._removals.get(entry.pig_id):
            check_removal(event.pig, removal, [event], self._farm)
        elif event.kind == EventKind.REMOVAL:
            check_removal(event.pig, event, self._events[entry.pig_id].values(), self._farm)
            removal_boundary(event, periods_by_pig([entry.pig_id])[entry.pig_id], self._zone)
        self._note(event)
        return event, True

    def _note(self, event: HerdEvent) -> None:
        self._events[event.pig_id][_key(event)] = event
        if event.kind == EventKind.REMOVAL:
            self._removals[event.pig_id] = event

    def _as_event(self, entry: Entry, pig: Pig) -> HerdEvent:
        check_entry(entry, self._farm)
        if pig.sex != Pig.Sex.FEMALE and entry.kind not in FOR_ANY_SEX:
            raise RefusedError(_("%s is not a sow or gilt.") % pig.name, "pig")
        if pig.birth_date and local_day(entry.at, self._zone) < pig.birth_date:
            raise RefusedError(_("That is before %s was born.") % pig.name, "at")
        return HerdEvent(
            farm=self._farm,
            pig=pig,
            kind=entry.kind,
            finding=entry.finding,
            at=moment_of(entry.at, self._zone),
            time_known=isinstance(entry.at, datetime),
            until=entry.until and max(moment_of(when, self._zone) for when in (entry.at, entry.until)),
            boar_present=entry.boar_present or entry.kind == EventKind.BOAR_CONTACT,
            note=entry.note,
        )


@transaction.atomic
def record_events(
    member: Member, entries: Sequence[Entry], *, table_import: TableImport | None = None
) -> list[HerdEvent]:
    """All or none. One that is already on record is returned, and not added again."""
    member.require(Action.EDIT_HERD, table_import)
    if not 0 < len(entries) <= MAX_EVENTS:
        raise RefusedError(_("Enter from 1 to %d events at a time.") % MAX_EVENTS)
    member.farm.lock()
    diary = Diary(member.farm, {entry.pig_id for entry in entries})
    entered = [diary.add(entry) for entry in entries]
    store_events(member, [event for event, is_new in entered if is_new], table_import)
    return [event for event, _is_new in entered]


def store_events(member: Member, new: list[HerdEvent], table_import: TableImport | None) -> None:
    """For events that a `Diary` has checked, under the farm's lock."""
    if not new:
        return
    for event in new:
        event.entered_by, event.table_import = member.user, table_import
    HerdEvent.objects.bulk_create(new)
    removed = [event.pig_id for event in new if event.kind == EventKind.REMOVAL]
    with renaming_frames(member, Placement.objects.filter(pig__in=removed)):
        apply_removals(member.farm, removed)
    _finish(member, "events.entered", new)


def withdraw_event(member: Member, event: HerdEvent) -> None:
    member.require(Action.EDIT_HERD, event)
    withdraw_events(member, HerdEvent.objects.filter(pk=event.pk))


@transaction.atomic
def withdraw_events(member: Member, events: QuerySet[HerdEvent]) -> int:
    """Withdrawing a removal gives her back her place and numbers. Returns how many were still standing."""
    member.require(Action.EDIT_HERD)
    member.farm.lock()
    standing = standing_events(member.farm).filter(pk__in=events.values("pk"))
    if not (withdrawn := list(standing.select_related("pig"))):
        return 0
    standing.update(withdrawn_at=timezone.now())
    returning = [event.pig for event in withdrawn if event.kind == EventKind.REMOVAL]
    with renaming_frames(member, Placement.objects.filter(pig__in=returning)):
        for pig in returning:
            lift_removal(pig)
    _finish(member, "events.withdrawn", withdrawn)
    return len(withdrawn)


def check_removal(pig: Pig, removal: HerdEvent, others: Collection[HerdEvent], farm: Farm) -> None:
    """She leaves the herd once, and nothing happens to her afterwards."""
    zone = farm.zone
    left = Span.of(removal.when(zone), zone)
    for event in others:
        if event.kind == EventKind.REMOVAL or Span.of(event.when(zone), zone).start >= left.end:
            message = _("%(pig)s cannot have both a removal on %(day)s and “%(kind)s” on %(other)s.")
            days = {"day": in_words(removal.when(zone), zone), "other": in_words(event.when(zone), zone)}
            raise RefusedError(message % {"pig": pig.name, "kind": event.get_kind_display(), **days}, "at")


def check_entry(entry: Entry, farm: Farm) -> None:
    if entry.kind not in EventKind.values:
        raise RefusedError(_("“%s” is not a kind of event.") % entry.kind, "kind")
    check_past(entry.at, farm.zone, "at")
    allowed = FINDINGS.get(entry.kind, [])
    if entry.finding not in allowed and (entry.finding or entry.kind in NEEDS_FINDING):
        details = {
            "kind": EventKind(entry.kind).label,
            "findings": ", ".join(f"“{one.label}”" for one in allowed),
        }
        message = _("%(kind)s needs one of: %(findings)s.") if allowed else _("%(kind)s has no finding.")
        raise RefusedError(message % details, "finding")
    if len(entry.note) > MAX_NOTE_LENGTH:
        raise RefusedError(_("A note has at most %d characters.") % MAX_NOTE_LENGTH, "note")
    if entry.until:
        if entry.kind != EventKind.TREATMENT:
            raise RefusedError(_("Only a treatment has a last dose."), "until")
        first = Span.of(entry.at, farm.zone).start
        if not 1 < entry.until.year < MAXYEAR or not Span.of(entry.until, farm.zone).overlaps(
            Span(first, first + LONGEST_COURSE)
        ):
            raise RefusedError(
                _("The last dose is up to %d days after the first.") % LONGEST_COURSE.days, "until"
            )


def _key(event: HerdEvent) -> tuple[object, ...]:
    """Two drugs given together differ only in their notes. A removal is the same whatever its cause."""
    if event.kind == EventKind.REMOVAL:
        return event.kind, event.at
    return event.kind, event.at, event.finding, event.note if event.kind == EventKind.TREATMENT else ""


def _finish(member: Member, action: str, events: list[HerdEvent]) -> None:
    record(member, action, member.farm, events=[event.pk for event in events])
    restage_pigs({event.pig_id for event in events})
    hints.publish(member.farm_id, "herd")
