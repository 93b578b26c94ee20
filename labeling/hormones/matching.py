"""Telling a replicate well from a corrected report, and both from the same thing sent twice."""

from collections import defaultdict
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm
from labeling.hormones.entries import MOST_WELLS, Outcome, Step
from labeling.hormones.models import LabResult
from labeling.hormones.values import Measurement, as_reported


class Stored(NamedTuple):
    pk: int
    drawn_at: datetime
    time_known: bool
    well: int
    measurement: Measurement
    reported: str
    standing: bool


Day = tuple[int, str, str, date]  # pig, analyte, assay, and the farm's date


def match_steps(farm: Farm, steps: list[Step], *, revive: bool) -> None:
    """Set the outcome of readable steps against what is on record, with one query."""
    zone = farm.zone
    days: dict[Day, dict[datetime, list[Step]]] = defaultdict(lambda: defaultdict(list))
    for step in steps:
        assert step.drawn_at
        step.outcome, step.message, step.was = Outcome.ADDED, "", ""
        step.result_id = step.replaces_id = None
        day = step.entry.pig_id, step.entry.analyte, step.assay, step.drawn_at.astimezone(zone).date()
        days[day][step.drawn_at].append(step)
    stored = _on_record(
        farm, [moment for draws in days.values() for moment in draws], {day[0] for day in days}
    )
    for day, draws in days.items():
        of_day = stored.get(day, [])
        for moment, sample in draws.items():
            rows = [row for row in of_day if row.drawn_at == moment]
            if any(row.standing for row in rows) or not _match_day(sample, of_day, draws):
                _match_sample(sample, rows, revive)


def _on_record(farm: Farm, moments: list[datetime], pig_ids: set[int]) -> dict[Day, list[Stored]]:
    margin, zone = timedelta(hours=25), farm.zone
    rows = LabResult.objects.filter(
        ~Q(withdrawal=LabResult.Withdrawal.UNDONE),
        pig__in=pig_ids,
        drawn_at__range=(min(moments) - margin, max(moments) + margin),
    ).values_list(
        *("pig", "analyte", "assay", "pk", "drawn_at", "time_known", "well", "reported_text"),
        *("reported_unit", "withdrawn_at", "comparator", "value", "unit", "qualitative"),
    )
    stored = defaultdict(list)
    for pig, analyte, assay, pk, at, time_known, well, text, unit, withdrawn_at, *value in rows.order_by(
        "pk"
    ):
        row = Stored(pk, at, time_known, well, Measurement(*value), as_reported(text, unit), not withdrawn_at)
        stored[pig, analyte, assay, at.astimezone(zone).date()].append(row)
    return stored


def _match_day(sample: list[Step], of_day: list[Stored], sent: dict[datetime, list[Step]]) -> bool:
    """The same values on the same day, once with a time and once without, are one sample."""
    has_time = sample[0].time_known
    twins = [
        row for row in of_day if row.standing and row.time_known != has_time and row.drawn_at not in sent
    ]
    values = {step.measurement for step in sample}
    if len({row.drawn_at for row in twins}) != 1 or {row.measurement for row in twins} != values:
        return False
    if len(sent) > 1 or len(twins) != len(sample):
        return False
    for step in sample:
        row = next((row for row in twins if row.measurement == step.measurement), twins[0])
        twins.remove(row)
        if has_time:
            _replace(step, row)
            step.message = _("It was on record without the time of the draw.")
        else:
            _keep(step, row)
    return True


def _match_sample(sample: list[Step], rows: list[Stored], revive: bool) -> None:
    unmatched = [row for row in rows if row.standing]
    taken = {row.well for row in unmatched} | {step.entry.well for step in sample}
    new = []
    for step in _distinct(sample):
        same = [
            row for row in rows if row.measurement == step.measurement and step.entry.well in (None, row.well)
        ]
        if row := next((row for row in same if row in unmatched), None):
            _keep(step, row)
            unmatched.remove(row)
        elif not revive and any(not row.standing for row in same):
            step.refuse(_("This value was withdrawn or corrected before, so it is not brought back."))
        else:
            new.append(step)

    unnumbered = [step for step in new if step.entry.well is None]
    for step in new:
        if step.entry.well is not None:
            step.well = step.entry.well
            if row := next((row for row in unmatched if row.well == step.well), None):
                _replace(step, row)
                unmatched.remove(row)
    is_unclear = len(unnumbered) < len(unmatched)
    for step in unnumbered:
        if is_unclear:
            wells = ", ".join(row.reported for row in unmatched)
            step.refuse(_("This sample has several wells on record (%s). Say which it corrects.") % wells)
        elif unmatched:
            _replace(step, unmatched.pop(0))
        elif well := next((well for well in range(1, MOST_WELLS + 1) if well not in taken), None):
            step.well = well
            taken.add(well)
        else:
            step.refuse(_("A sample has at most %d wells. Is the time of the draw missing?") % MOST_WELLS)

    if len(sample) + len(unmatched) > 1:
        _refuse_mixed_units(sample, unmatched)


def _distinct(sample: list[Step]) -> list[Step]:
    if len(sample) == 1:
        return sample
    first: dict[int | Measurement | None, Step] = {}
    for step in sample:
        earlier = first.setdefault(step.entry.well or step.measurement, step)
        if earlier is step:
            continue
        if earlier.measurement == step.measurement:
            step.outcome, step.message = Outcome.UNCHANGED, _("It was sent twice.")
        else:
            for clash in (earlier, step):
                clash.refuse(
                    _("This well is given twice, with different values. Two samples need two times.")
                )
    return [step for step in first.values() if step.outcome != Outcome.REFUSED]


def _refuse_mixed_units(sample: list[Step], others: list[Stored]) -> None:
    values = [row.measurement for row in others]
    values += [step.measurement for step in sample if step.measurement and step.outcome != Outcome.REFUSED]
    if len({value.unit for value in values if value.value is not None}) > 1:
        for step in sample:
            if step.writes:
                step.refuse(_("LH by mass and by activity cannot be wells of one sample. Name two assays."))


def _keep(step: Step, row: Stored) -> None:
    step.outcome, step.result_id, step.well = Outcome.UNCHANGED, row.pk, row.well


def _replace(step: Step, row: Stored) -> None:
    step.outcome, step.replaces_id, step.was, step.well = Outcome.CHANGED, row.pk, row.reported, row.well
