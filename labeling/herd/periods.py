"""Moments, days and the periods of dated records. A period includes its start and not its end."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from labeling.errors import RefusedError
from labeling.times import check_year

When = datetime | date  # a date stands for the whole day at the farm

ALWAYS_BEFORE = datetime.min.replace(tzinfo=UTC)
ALWAYS_AFTER = datetime.max.replace(tzinfo=UTC)
INSTANT = timedelta(microseconds=1)


class Span(NamedTuple):
    start: datetime
    end: datetime

    @classmethod
    def between(cls, since: datetime | None, until: datetime | None) -> "Span":
        return cls(since or ALWAYS_BEFORE, until or ALWAYS_AFTER)

    @classmethod
    def of(cls, when: When, zone: ZoneInfo) -> "Span":
        if isinstance(when, datetime):
            return cls(when.astimezone(UTC), when.astimezone(UTC) + INSTANT)
        start, end = (datetime.combine(day, time(), zone) for day in (when, when + timedelta(days=1)))
        return cls(start.astimezone(UTC), end.astimezone(UTC))

    @property
    def since(self) -> datetime | None:
        return None if self.start == ALWAYS_BEFORE else self.start

    @property
    def until(self) -> datetime | None:
        return None if self.end == ALWAYS_AFTER else self.end

    def overlaps(self, other: "Span") -> bool:
        return max(self.start, other.start) < min(self.end, other.end)

    def holds(self, moment: datetime) -> bool:
        return self.start <= moment < self.end

    def in_whole_days(self, zone: ZoneInfo) -> "Span":
        return possible_span(Boundary(self.since, True), Boundary(self.until, True), zone)

    @property
    def overlapping(self) -> Q:
        """A filter for the periods that overlap it."""
        begun = Q(since=None) | Q(since__lt=self.end) if self.until else Q()
        return begun & (Q(until=None) | Q(until__gt=self.start) if self.since else Q())


def local_day(when: When, zone: ZoneInfo) -> date:
    return when.astimezone(zone).date() if isinstance(when, datetime) else when


def moment_of(when: When, zone: tzinfo) -> datetime:
    """Noon stands for a day."""
    return (when if isinstance(when, datetime) else datetime.combine(when, time(12), zone)).astimezone(UTC)


def this_minute() -> datetime:
    """Forms take no seconds, and a change entered next must not come out earlier than this one."""
    return timezone.now().replace(second=0, microsecond=0)


def check_past(when: When, zone: ZoneInfo, field: str) -> None:
    check_year(when, field)
    now = timezone.now()
    if when > (now if isinstance(when, datetime) else local_day(now, zone)):
        raise RefusedError(_("That is in the future, by the clock in %s.") % zone.key, field)


def in_words(when: When, zone: ZoneInfo) -> str:
    if isinstance(when, datetime):
        return date_format(when.astimezone(zone), "j M Y, H:i")
    return date_format(when, "j M Y")


class Boundary(NamedTuple):
    """Where a period starts or ends. If only its day is known, the change was at any time that day."""

    moment: datetime | None = None
    is_day: bool = False

    @classmethod
    def at(cls, when: When | None, zone: ZoneInfo, field: str) -> "Boundary":
        if when is None:
            return cls()
        check_past(when, zone, field)
        return cls(min(moment_of(when, zone), timezone.now()), not isinstance(when, datetime))

    def when(self, zone: ZoneInfo) -> When | None:
        return local_day(self.moment, zone) if self.moment and self.is_day else self.moment

    def earliest(self, zone: ZoneInfo) -> datetime | None:
        return (
            Span.of(local_day(self.moment, zone), zone).start if self.moment and self.is_day else self.moment
        )

    def latest(self, zone: ZoneInfo) -> datetime | None:
        return Span.of(local_day(self.moment, zone), zone).end if self.moment and self.is_day else self.moment

    def changed_to(self, when: When | None, zone: ZoneInfo, field: str) -> "Boundary":
        """A form shows no seconds, so one that comes back to the same minute has not changed."""
        own = self.when(zone)
        if when == own or (isinstance(own, datetime) and when == own.replace(second=0, microsecond=0)):
            return self
        return Boundary.at(when, zone, field)


def possible_span(start: Boundary, end: Boundary, zone: ZoneInfo) -> Span:
    return Span.between(start.earliest(zone), end.latest(zone))


def certain_span(start: Boundary, end: Boundary, zone: ZoneInfo) -> Span:
    return Span.between(start.latest(zone), end.earliest(zone))
