"""Single results: one sample's entry, a correction, a withdrawal."""

from dataclasses import dataclass
from datetime import date, datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.models import Pig
from labeling.history.services import record
from labeling.hormones.changes import results_changed
from labeling.hormones.entries import Entry, Outcome, Step
from labeling.hormones.models import LabResult
from labeling.hormones.planning import apply_plan, plan_entries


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
        _insist_on(step, reason)
    apply_plan(member, plan, reason=reason)
    return list(LabResult.objects.filter(pk__in=[step.result_id for step in plan.steps]).order_by("pk"))


def _insist_on(step: Step, reason: str) -> None:
    analyte = step.entry.analyte
    if step.outcome == Outcome.REFUSED:
        raise RefusedError(step.message, analyte)
    if step.outcome == Outcome.QUERIED:
        raise QueriedError(step.message, analyte)
    if step.outcome == Outcome.CHANGED and not reason.strip():
        message = _(
            "%(analyte)s for this draw is already on record as %(value)s. Give a reason to correct it."
        )
        raise RefusedError(message % {"analyte": analyte, "value": step.was}, "reason")


@transaction.atomic
def withdraw_result(member: Member, result: LabResult) -> None:
    member.require(Action.ENTER_RESULTS, result)
    member.farm.lock()
    withdrawal = {"withdrawal": LabResult.Withdrawal.WRONG, "withdrawn_by": member.user}
    if standing_results(member.farm).filter(pk=result.pk).update(withdrawn_at=timezone.now(), **withdrawal):
        record(member, "result.withdrawn", result)
        results_changed(member.farm_id, {result.pig_id})
