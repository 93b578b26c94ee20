"""What a removal does to a pig's tags and place. Callers hold the farm's lock."""

from collections import defaultdict
from collections.abc import Collection
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm
from labeling.errors import RefusedError
from labeling.herd.models import HerdEvent, Identifier, Period, Pig, Placement
from labeling.herd.periods import INSTANT, Boundary, Span, in_words


def removals() -> QuerySet[HerdEvent]:
    return HerdEvent.objects.filter(kind=HerdEvent.Kind.REMOVAL, withdrawn_at=None)


def last_end(pig: Pig) -> Boundary:
    """Where her present tags and place end."""
    if pig.removed_at is None:
        return Boundary()
    return Boundary(pig.removed_at, not removals().filter(pig=pig.pk or 0, time_known=True).exists())


def check_before_removal(pig: Pig, boundary: Boundary, field: str) -> None:
    if pig.removed_at and boundary.moment and boundary.moment >= pig.removed_at:
        raise RefusedError(_("%s had left the herd by then.") % pig.name, field)


def periods_by_pig(pig_ids: Collection[int]) -> dict[int, list[Identifier | Placement]]:
    periods = defaultdict[int, list[Identifier | Placement]](list)
    for model in (Identifier, Placement):
        for period in model.objects.filter(pig__in=pig_ids):
            periods[period.pig_id].append(period)
    return periods


def removal_boundary(removal: HerdEvent, periods: Collection[Period], zone: ZoneInfo) -> Boundary:
    """After her last change of tag or place, so that what the removal ended can be told by its time."""
    moment, stated = min(removal.at, removal.created_at), Span.of(removal.when(zone), zone)
    changes = [period.start for period in periods] + [
        period.end for period in periods if not _is_open(period)
    ]
    for change in changes:
        if when := change.when(zone):
            if Span.of(when, zone).start >= stated.end:
                message = _("%(pig)s was moved or tagged on %(day)s, after her removal. Correct that first.")
                raise RefusedError(message % {"pig": removal.pig.name, "day": in_words(when, zone)}, "at")
            moment = max(moment, (change.moment or moment) + INSTANT)
    return Boundary(moment, not removal.time_known)


def end_periods(removal: HerdEvent, periods: Collection[Period], zone: ZoneInfo) -> list[Period]:
    """Note the removal on its pig and end her present tags and place, unsaved. Returns those."""
    end = removal_boundary(removal, periods, zone)
    removal.pig.removed_at = end.moment
    ended = [
        period for period in periods if _is_open(period) and end.moment and end.moment <= period.span.end
    ]
    for period in ended:
        period.end = end
        if isinstance(period, Identifier):
            period.reason = Identifier.Reason.REMOVAL
    return ended


def apply_removals(farm: Farm, pig_ids: Collection[int]) -> None:
    """End the place and free the numbers of those that have a removal on record."""
    pending = list(removals().filter(pig__in=pig_ids, pig__removed_at=None).select_related("pig"))
    periods = periods_by_pig([removal.pig_id for removal in pending])
    for removal in pending:
        for period in end_periods(removal, periods[removal.pig_id], farm.zone):
            period.save()
        removal.pig.save(update_fields=["removed_at"])


def lift_removal(pig: Pig) -> None:
    """Give her back her place, and each number until another pig took it."""
    if pig.removed_at is None:
        return
    pig.placements.filter(until=pig.removed_at).update(until=None, until_is_day=False)
    for tag in pig.identifiers.filter(reason=Identifier.Reason.REMOVAL):
        later = same_number(tag).filter(since__gte=tag.until).order_by("since").first()
        tag.end, tag.reason = (later.start, Identifier.Reason.REUSED) if later else (Boundary(), "")
        tag.save()
    pig.removed_at = None
    pig.save(update_fields=["removed_at"])


def same_number(tag: Identifier) -> QuerySet[Identifier]:
    """The other times that it was worn, none of which may overlap it. Notches can be shared."""
    others = Identifier.objects.filter(farm=tag.farm_id, kind=tag.kind, value__iexact=tag.value)
    return others.filter(Q(pig=tag.pig_id) if tag.kind == Identifier.Kind.NOTCH else Q()).exclude(pk=tag.pk)


def _is_open(period: Period) -> bool:
    """Nobody saw a tag come off if it ends only because its number was given out again."""
    return period.until is None or (
        isinstance(period, Identifier) and period.reason == Identifier.Reason.REUSED
    )
