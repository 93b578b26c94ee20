"""Moments, days and the periods of dated records. A period includes its start and not its end."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Q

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

    @property
    def overlapping(self) -> Q:
        """A filter for the periods that overlap it."""
        begun = Q(since=None) | Q(since__lt=self.end) if self.until else Q()
        return begun & (Q(until=None) | Q(until__gt=self.start) if self.since else Q())


def local_day(when: When, zone: ZoneInfo) -> date:
    return when.astimezone(zone).date() if isinstance(when, datetime) else when
