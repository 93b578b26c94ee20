"""A day's blood round: many pigs, named by their tags, from one lab."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm, Member
from labeling.errors import RefusedError
from labeling.herd.wearers import Wearers
from labeling.hormones.entries import Entry, Outcome, Plan, Step, draw_instant
from labeling.hormones.exposure import note_results_seen
from labeling.hormones.planning import apply_plan, plan_entries
from labeling.hormones.values import HIGH_CV, mean_and_cv

MOST_ROWS = 1000


@dataclass(frozen=True)
class Column:
    analyte: str
    unit: str
    limit: str = ""
    cut: str = ""


@dataclass(frozen=True)
class Cell:
    analyte: str
    value: str
    well: int = 1
    confirmed: bool = False


@dataclass(frozen=True)
class Row:
    pig: str
    cells: list[Cell]
    time: str = ""


@dataclass(frozen=True)
class Round:
    date: date
    columns: list[Column]
    rows: list[Row]
    time: str = ""  # for the rows that have none of their own
    assay: str = ""
    lab: str = ""
    method: str = ""
    specimen: str = ""


@dataclass(frozen=True)
class Replicates:
    analyte: str
    mean: float
    cv: float

    @property
    def disagree(self) -> bool:
        return self.cv > HIGH_CV


@dataclass
class CheckedRow:
    pig: int | None = None
    pig_error: str = ""
    time_error: str = ""
    cells: list[Step] = field(default_factory=list)  # none while its pig or time is unclear

    @property
    def replicates(self) -> list[Replicates]:
        wells = defaultdict(list)
        for step in self.cells:
            if step.measurement:
                wells[step.entry.analyte].append(step.measurement)
        figures = ((analyte, *mean_and_cv(values)) for analyte, values in wells.items())
        return [Replicates(analyte, mean, cv) for analyte, mean, cv in figures if mean and cv is not None]


@dataclass(frozen=True)
class CheckedRound:
    rows: list[CheckedRow]
    plan: Plan

    @property
    def problems(self) -> dict[str, list[str]]:
        """What stops it from being saved, by its place in the request."""
        found: dict[str, list[str]] = {}
        for index, row in enumerate(self.rows):
            causes = {"pig": row.pig_error, "time": row.time_error}
            for place, step in enumerate(row.cells):
                if step.outcome in (Outcome.REFUSED, Outcome.QUERIED):
                    causes[f"cells.{place}"] = step.message
            found |= {f"rows.{index}.{place}": [cause] for place, cause in causes.items() if cause}
        return found


class RoundRefusedError(RefusedError):
    def __init__(self, problems: dict[str, list[str]]) -> None:
        super().__init__(_("Nothing was saved. %s") % next(iter(problems.values()))[0])
        self.problems = problems


def check_round(member: Member, sent: Round) -> CheckedRound:
    """What saving would do, cell by cell."""
    farm = member.farm
    draw_instant(farm, sent.date)
    usual = _moment(farm, sent.date, sent.time)
    wearers, columns = Wearers(farm), {column.analyte: column for column in sent.columns}
    rows, entries, owners = [], [], []
    for row in sent.rows:
        rows.append(checked := CheckedRow())
        if not row.pig.strip() and not any(cell.value.strip() for cell in row.cells):
            continue
        try:
            drawn = _moment(farm, sent.date, row.time) if row.time.strip() else usual
            checked.pig = wearers.pig_id(row.pig, drawn)
        except RefusedError as refusal:
            setattr(checked, "pig_error" if refusal.field == "pig" else "time_error", str(refusal))
            continue
        for cell in row.cells:
            column = columns.get(cell.analyte) or Column(cell.analyte, "")
            owners.append(checked)
            entries.append(
                Entry(
                    *(checked.pig, cell.analyte, drawn, cell.value, column.unit, sent.assay, cell.well),
                    *(sent.lab, sent.method, sent.specimen, column.limit, column.cut),
                    confirmed=cell.confirmed,
                )
            )
    plan = plan_entries(member, entries, revive=True)
    for owner, step in zip(owners, plan.steps, strict=True):
        owner.cells.append(step)
    note_results_seen(member, (entry.pig_id for entry in entries))
    return CheckedRound(rows, plan)


def save_round(member: Member, sent: Round, *, reason: str = "") -> CheckedRound:
    """All of it or none. Sending it again adds nothing."""
    with transaction.atomic():
        member.farm.lock()
        checked = check_round(member, sent)
        if not (problems := checked.problems):
            apply_plan(member, checked.plan, reason=reason)
    # Outside the transaction: a refusal may quote what is on record, and that sight must stay noted.
    if problems:
        raise RoundRefusedError(problems)
    if checked.plan.counts[Outcome.BLANK] == len(checked.plan.steps):
        raise RefusedError(_("Enter at least one result."))
    return checked


def _moment(farm: Farm, day: date, clock: str) -> datetime | date:
    if not clock.strip():
        return day
    moment = local_moment(day, read_clock(clock), farm.zone)
    draw_instant(farm, moment)
    return moment


def local_moment(day: date, clock: time, zone: ZoneInfo) -> datetime:
    moment = datetime.combine(day, clock, zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        message = _(
            "The clocks changed that night, so %s came twice or not at all. Give the hour before or after."
        )
        raise RefusedError(message % clock.strftime("%H:%M"), "time")
    return moment


def read_clock(text: str) -> time:
    """As people type it: 7:30, 07.30, 0730, 7, 7:30 pm."""
    pattern = r"([0-9]{1,2})(?:[:.h\uff1a]?([0-5][0-9]))?(?::([0-5][0-9]))?\s*(?:([ap])\.?m\.?)?"
    if parts := re.fullmatch(pattern, text.strip().lower()):
        hour, minute, second = (int(part or 0) for part in parts.groups()[:3])
        if parts[4] and 1 <= hour <= 12:
            return time(hour % 12 + 12 * (parts[4] == "p"), minute, second)
        if not parts[4] and hour < 24:
            return time(hour, minute, second)
    raise RefusedError(_("“%s” is not a time of day. Write it like 07:30.") % text[:20], "time")
