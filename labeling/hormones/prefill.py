"""What a new blood round starts from, so that little has to be typed."""

import re
from collections.abc import Iterable
from datetime import date

from labeling.accounts.models import Farm
from labeling.herd.models import Identifier, Pen, Pig, Placement
from labeling.herd.periods import Span, local_day
from labeling.hormones.services import standing_results
from labeling.hormones.units import UNITS, unit_named

LATEST_RESULTS = 200


def sows_in_pen(farm: Farm, pen: Pen, day: date) -> list[int]:
    """In the order of their stalls, as one walks along them."""
    stays = Placement.objects.filter(Span.of(day, farm.zone).overlapping, pen=pen, pig__sex=Pig.Sex.FEMALE)
    rows = sorted(stays.values_list("stall", "pig__name", "pig"), key=lambda row: [*map(_natural, row[:2])])
    return [pig_id for _stall, _name, pig_id in rows]


def pigs_of_last_round(farm: Farm, day: date) -> list[int]:
    """Those bled on the latest day up to this one, in the order in which they were entered."""
    earlier = standing_results(farm).filter(drawn_at__lt=Span.of(day, farm.zone).end)
    latest = earlier.order_by("-drawn_at").values_list("drawn_at", flat=True).first()
    if latest is None:
        return []
    that_day = earlier.filter(drawn_at__gte=Span.of(local_day(latest, farm.zone), farm.zone).start)
    return list(dict.fromkeys(that_day.order_by("created_at", "pk").values_list("pig", flat=True)))


def tags_worn(farm: Farm, pig_ids: Iterable[int], day: date) -> list[str]:
    """A tag that each wore that day: her ear tag if she had one."""
    worn = Identifier.objects.filter(Span.of(day, farm.zone).overlapping, farm=farm)
    tags: dict[int, str] = {}
    for pig_id, kind, value in worn.order_by("pk").values_list("pig", "kind", "value"):
        if kind == Identifier.Kind.VISUAL or pig_id not in tags:
            tags[pig_id] = value
    return [tags[pig_id] for pig_id in dict.fromkeys(pig_ids) if pig_id in tags]


def usual_settings(farm: Farm) -> dict[str, str]:
    """The lab and the units of what was entered last."""
    latest = list(standing_results(farm).order_by("-pk")[:LATEST_RESULTS])
    settings = {f"{analyte}_unit": next(iter(units)) for analyte, units in UNITS.items()}
    for result in reversed(latest):
        if result.assay == latest[0].assay and (unit := unit_named(result.reported_unit)):
            settings[f"{result.analyte}_unit"] = unit
    details = ("assay", "lab", "method", "specimen") if latest else ()
    return settings | {name: getattr(latest[0], name) for name in details}


def _natural(text: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text.casefold())
