"""Entering any number of results: first a plan that says what would happen to each, then its writing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.models import Pig
from labeling.history.services import record
from labeling.hormones.changes import results_changed
from labeling.hormones.entries import Entry, Outcome, Plan, Step, read_entry
from labeling.hormones.exposure import note_results_seen
from labeling.hormones.matching import match_steps
from labeling.hormones.models import LabResult
from labeling.hormones.units import Analyte
from labeling.hormones.values import unit_query, without_unit
from labeling.staging.evidence import assay_key
from labeling.staging.records import cycles_of
from labeling.tables.models import TableImport

BATCH = 1500
LONGEST_REASON = 200
Writing = Callable[[], AbstractContextManager[Any]]


def plan_entries(member: Member, entries: Iterable[Entry], *, revive: bool = False) -> Plan:
    """Writes nothing. Unless `revive`, an old report cannot bring back a value that was since put right."""
    member.require(Action.ENTER_RESULTS)
    farm = member.farm
    plan = Plan([read_entry(farm, entry) for entry in entries], revive)
    names = LabResult.objects.filter(farm=farm).order_by("assay").values_list("assay", flat=True).distinct()
    known = set(names)
    spellings = {assay_key(name): name for name in sorted(known)}
    for step in plan.steps:
        name = " ".join(step.entry.assay.split())
        step.assay = name if name in known else spellings.setdefault(assay_key(name), name)
    for batch in _batches(plan):
        own = Pig.objects.filter(farm=farm, pk__in={step.entry.pig_id for step in batch})
        own_ids = set(own.values_list("pk", flat=True))
        for step in batch:
            if step.entry.pig_id not in own_ids:
                step.drawn_at = None
                step.refuse(_("This farm has no such pig."))
        if readable := [step for step in batch if step.drawn_at]:
            match_steps(farm, readable, revive=revive)
            _query_units(readable)
    return plan


def apply_plan(
    member: Member,
    plan: Plan,
    *,
    reason: str = "",
    table_import: TableImport | None = None,
    writing: Writing = transaction.atomic,
    progress: Callable[[float], None] = lambda share: None,
) -> Plan:
    """Write what is added or changed, a few pigs to a transaction; a job passes its own `writing`. Each batch
    is matched again under the lock, so a repeat adds nothing and nobody's newer value is replaced unseen.
    The plan comes back saying what was done."""
    member.require(Action.ENTER_RESULTS, table_import)
    reason = checked_reason(reason) if plan.counts[Outcome.CHANGED] else ""
    done = 0
    for batch in _batches(plan):
        if any(step.writes for step in batch):
            with writing():
                member.farm.lock()
                _match_again(member, batch, plan.revive)
                write_steps(member, [step for step in batch if step.writes], reason, table_import)
        done += len(batch)
        progress(done / len(plan.steps))
    return plan


def checked_reason(reason: str) -> str:
    reason = reason.strip()
    if not reason:
        raise RefusedError(_("Give a reason for correcting what is on record."), "reason")
    if len(reason) > LONGEST_REASON:
        raise RefusedError(_("Keep the reason to %d characters.") % LONGEST_REASON, "reason")
    return reason


def _batches(plan: Plan) -> Iterator[list[Step]]:
    """The readable steps by pig and time. A pig is split only if she alone fills a batch, between draws."""
    readable = (step for step in plan.steps if step.drawn_at)
    batch: list[Step] = []
    for step in sorted(readable, key=lambda step: (step.entry.pig_id, step.drawn_at)):
        if len(batch) >= BATCH:
            last = batch[-1]
            is_overfull = len(batch) >= 2 * BATCH and last.drawn_at != step.drawn_at
            if last.entry.pig_id != step.entry.pig_id or is_overfull:
                yield batch
                batch = []
        batch.append(step)
    if batch:
        yield batch


def _query_units(steps: list[Step]) -> None:
    doubtful = [
        (step, query)
        for step in steps
        if step.writes and not step.entry.confirmed and step.measurement
        if (query := unit_query(step.entry.analyte, step.measurement))
    ]
    cycles = cycles_of({step.entry.pig_id for step, _query in doubtful if step.entry.analyte == Analyte.E2})
    for step, query in doubtful:
        assert step.drawn_at
        if not (step.entry.analyte == Analyte.E2 and cycles[step.entry.pig_id].is_pregnant(step.drawn_at)):
            step.outcome, step.message = Outcome.QUERIED, query


def _match_again(member: Member, batch: list[Step], revive: bool) -> None:
    planned = [(step.writes, step.outcome, step.message, step.replaces_id) for step in batch]
    match_steps(member.farm, batch, revive=revive)
    for step, (wrote, outcome, message, replaces_id) in zip(batch, planned, strict=True):
        if step.writes and not wrote:
            step.outcome, step.message = outcome, message
        elif step.outcome == Outcome.CHANGED and step.replaces_id != replaces_id:
            step.refuse(_("Someone has just entered %s for this sample.") % step.was)


def write_steps(
    member: Member, steps: list[Step], reason: str, table_import: TableImport | None = None
) -> None:
    """The caller holds the farm's lock, and has matched the steps under it."""
    if not steps:
        return
    now = timezone.now()
    replaced = [step.replaces_id for step in steps if step.replaces_id]
    LabResult.objects.filter(pk__in=replaced).update(
        withdrawn_at=now, withdrawal=LabResult.Withdrawal.CORRECTED, withdrawn_by=member.user_id
    )
    shared = {
        "farm_id": member.farm_id,
        "created_at": now,
        "entered_by_id": member.user_id,
        "table_import_id": table_import and table_import.pk,
    }
    rows = LabResult.objects.bulk_create(_row(step, reason, shared) for step in steps)
    for step, row in zip(steps, rows, strict=True):
        step.result_id = row.pk
    entered = [row.pk for row in rows]
    record(member, "results.entered", table_import or rows[0], results=entered, replaced=replaced)
    pig_ids = {row.pig_id for row in rows}
    note_results_seen(member, pig_ids)
    results_changed(member.farm_id, pig_ids)


def _row(step: Step, reason: str, shared: dict[str, Any]) -> LabResult:
    entry, measurement = step.entry, step.measurement
    assert measurement
    assert step.drawn_at
    text, own_unit = without_unit(entry.text)
    return LabResult(
        **shared,
        pig_id=entry.pig_id,
        analyte=entry.analyte,
        drawn_at=step.drawn_at,
        time_known=step.time_known,
        assay=step.assay,
        well=step.well,
        lab=entry.lab,
        method=entry.method,
        specimen=entry.specimen,
        reported_text=text,
        reported_unit=own_unit or entry.unit.strip(),
        comparator=measurement.comparator,
        value=measurement.value,
        unit=measurement.unit,
        qualitative=measurement.qualitative,
        replaces_id=step.replaces_id,
        reason=reason if step.replaces_id else "",
    )
