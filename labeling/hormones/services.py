"""Single results: one sample's entry, a correction, a withdrawal."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import ConflictError, RefusedError
from labeling.herd.models import Pig
from labeling.history.services import record
from labeling.hormones.changes import results_changed
from labeling.hormones.entries import Entry, Outcome, Step
from labeling.hormones.models import LabResult
from labeling.hormones.planning import apply_plan, checked_reason, plan_entries, write_steps
from labeling.hormones.units import UNITS, unit_named
from labeling.hormones.values import is_a_number, read_measurement


class QueriedError(RefusedError):
    """A value suggests the wrong unit. Sent again as confirmed, it is taken."""


@dataclass(frozen=True)
class Reading:
    analyte: str
    value: str
    unit: str
    well: int | None = None
    limit: str = ""
    cut: str = ""
    confirmed: bool = False


def standing_results(farm: Farm) -> QuerySet[LabResult]:
    return LabResult.objects.filter(farm=farm, withdrawn_at=None)


@transaction.atomic
def record_draw(
    member: Member,
    pig: Pig,
    *,
    drawn: datetime | date,
    readings: list[Reading],
    assay: str = "",
    lab: str = "",
    method: str = "",
    specimen: str = "",
    reason: str = "",
) -> list[LabResult]:
    """Store the results of one blood sample, all or none. `drawn` is a date when the time is not known.
    A value that differs from the one on record corrects it, given a reason."""
    member.require(Action.ENTER_RESULTS, pig)
    member.farm.lock()
    entries = [
        Entry(
            *(pig.pk, reading.analyte, drawn, reading.value, reading.unit, assay, reading.well),
            *(lab, method, specimen, reading.limit, reading.cut),
            confirmed=reading.confirmed,
        )
        for reading in readings
    ]
    plan = plan_entries(member, entries, revive=True)
    if plan.counts[Outcome.BLANK] == len(entries):
        raise RefusedError(_("Enter at least one result."))
    for step in plan.steps:
        _insist_on(step, reason, field=step.entry.analyte)
    apply_plan(member, plan, reason=reason)
    ids = [step.result_id for step in plan.steps if step.result_id]
    return list(LabResult.objects.filter(pk__in=ids).order_by("pk"))


def _insist_on(step: Step, reason: str, *, field: str) -> None:
    if step.outcome == Outcome.REFUSED:
        raise RefusedError(step.message, field)
    if step.outcome == Outcome.QUERIED:
        raise QueriedError(step.message, field)
    if step.outcome == Outcome.CHANGED and not reason.strip():
        message = _(
            "%(analyte)s for this draw is already on record as %(value)s. Give a reason to correct it."
        )
        raise RefusedError(message % {"analyte": step.entry.analyte, "value": step.was}, "reason")


@transaction.atomic
def correct_result(
    member: Member,
    result: LabResult,
    *,
    reason: str,
    value: str | None = None,
    unit: str | None = None,
    pig: Pig | None = None,
    drawn: datetime | date | None = None,
    assay: str | None = None,
    bound: str = "",
    confirmed: bool = False,
) -> LabResult:
    """Replace a result by one that differs in what is given. `bound` is the limit for ND, or a kit's cut."""
    member.require(Action.ENTER_RESULTS, result, pig)
    reason = checked_reason(reason)
    member.farm.lock()
    # Out of the way first, so that the new one is not matched against it.
    if not standing_results(member.farm).filter(pk=result.pk).update(withdrawn_at=timezone.now()):
        raise ConflictError(_("This result has been corrected or withdrawn meanwhile."))
    bound = bound or bound_of(result)
    is_same_text = value in (None, result.reported_text)
    is_same_unit = unit is None or unit_named(unit) == unit_named(result.reported_unit)
    entry = Entry(
        pig_id=pig.pk if pig else result.pig_id,
        analyte=result.analyte,
        drawn=drawn or result.drawn,
        text=result.reported_text if value is None else value,
        unit=result.reported_unit if unit is None else unit,
        assay=result.assay if assay is None else assay,
        well=result.well,
        lab=result.lab,
        method=result.method,
        specimen=result.specimen,
        limit=bound,
        cut=bound,
        decimal_mark=_decimal_mark(result) if is_same_text else "",
        confirmed=confirmed or (is_same_text and is_same_unit),
    )
    [step] = plan_entries(member, [entry], revive=True).steps
    if step.outcome == Outcome.BLANK:
        raise RefusedError(_("Enter the right value, or withdraw the result."), "value")
    if step.result_id or step.replaces_id:
        raise RefusedError(_("She already has this result for that draw. Correct or withdraw that one."))
    _insist_on(step, reason, field="value")
    now = entry.pig_id, step.drawn_at, step.time_known, step.assay, step.measurement
    if now == (result.pig_id, result.drawn_at, result.time_known, result.assay, result.measurement):
        raise RefusedError(_("This is what is on record already."))
    step.replaces_id = result.pk
    write_steps(member, [step], reason)
    if entry.pig_id != result.pig_id:
        results_changed(member.farm_id, {result.pig_id})
    return LabResult.objects.get(replaces=result, withdrawn_at=None)


def bound_of(result: LabResult) -> str:
    """The limit or cut that a word such as ND or low was read with, in the reported unit."""
    if result.value is None or is_a_number(result.reported_text):
        return ""
    unit, factor = UNITS[result.analyte].get(unit_named(result.reported_unit) or "", ("", 1))
    if unit != result.unit:  # the bound came with a unit of its own
        return f"{result.value:.10g} {result.unit}"
    return f"{result.value / float(factor):.10g}"


def _decimal_mark(result: LabResult) -> str:
    """How a text such as 1,234 was read when it came in."""
    for mark in ".,":
        with suppress(RefusedError):
            again = read_measurement(
                result.analyte, result.reported_text, result.reported_unit, decimal_mark=mark
            )
            if again == result.measurement:
                return mark
    return ""


@transaction.atomic
def withdraw_result(member: Member, result: LabResult) -> None:
    member.require(Action.ENTER_RESULTS, result)
    member.farm.lock()
    withdrawal = {"withdrawal": LabResult.Withdrawal.WRONG, "withdrawn_by": member.user}
    if standing_results(member.farm).filter(pk=result.pk).update(withdrawn_at=timezone.now(), **withdrawal):
        record(member, "result.withdrawn", result)
        results_changed(member.farm_id, {result.pig_id})
