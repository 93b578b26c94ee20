"""Fetching sows' evidence from the farm's records."""

from collections import defaultdict
from collections.abc import Collection

from labeling.herd.models import HerdEvent, Pig
from labeling.hormones.models import LabResult
from labeling.staging.cycle import Cycle
from labeling.staging.evidence import Event, Result
from labeling.staging.models import CutOffVersion


def cycles_of(pig_ids: Collection[int]) -> dict[int, Cycle]:
    """For pigs of one farm, in three queries."""
    if not pig_ids:
        return {}
    results, events = defaultdict(list), defaultdict(list)
    standing = {"pig__in": pig_ids, "withdrawn_at": None}
    for pig, *fields in LabResult.objects.filter(**standing).values_list("pig", *Result._fields):
        results[pig].append(Result(*fields))
    for pig, *fields in HerdEvent.objects.filter(**standing).values_list("pig", *Event._fields):
        events[pig].append(Event(*fields))
    versions = CutOffVersion.objects.filter(farm__pig=min(pig_ids)).order_by("number")
    cut_offs = {version.assay: version.cut_offs for version in versions} if results else {}
    return {pig: Cycle(results[pig], events[pig], cut_offs) for pig in pig_ids}


def cycle_of(pig: Pig) -> Cycle:
    return cycles_of([pig.pk])[pig.pk]
