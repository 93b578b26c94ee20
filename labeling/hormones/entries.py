"""What is sent in, from the grid, the API or a file, and what can be said of each entry by itself."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from enum import StrEnum

from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.models import Farm
from labeling.errors import RefusedError
from labeling.hormones.models import LabResult
from labeling.hormones.units import UNITS
from labeling.hormones.values import Measurement, is_blank, read_measurement
from labeling.times import check_year

MOST_WELLS = 12


@dataclass(frozen=True, slots=True)
class Entry:
    """One well of one hormone, as it was written."""

    pig_id: int
    analyte: str
    drawn: datetime | date  # a date when the time is not known
    text: str
    unit: str
    assay: str = ""
    well: int | None = None  # without a number, differing values of one sample are taken as its wells
    lab: str = ""
    method: str = ""
    specimen: str = ""
    limit: str = ""  # these three as for `read_measurement`
    cut: str = ""
    decimal_mark: str = ""
    confirmed: bool = False  # a person has answered the query about its unit


class Outcome(StrEnum):
    ADDED = "added"
    UNCHANGED = "unchanged"
    CHANGED = "changed"
    QUERIED = "queried"
    REFUSED = "refused"
    BLANK = "blank"


@dataclass(slots=True)
class Step:
    """What becomes of one entry."""

    entry: Entry
    outcome: Outcome = Outcome.ADDED
    message: str = ""  # the cause, the query, or why it is unchanged
    measurement: Measurement | None = None
    drawn_at: datetime | None = None
    assay: str = ""  # in the spelling that the farm already uses
    well: int = 1
    result_id: int | None = None  # the row that holds it, once there is one
    replaces_id: int | None = None
    was: str = ""  # the replaced row's value, as reported

    @property
    def time_known(self) -> bool:
        return isinstance(self.entry.drawn, datetime)

    @property
    def writes(self) -> bool:
        return self.outcome in (Outcome.ADDED, Outcome.CHANGED)

    def refuse(self, message: str) -> None:
        self.outcome, self.message = Outcome.REFUSED, message


@dataclass(frozen=True)
class Plan:
    steps: list[Step]  # one for each entry, in their order
    revive: bool  # whether a value that was once withdrawn or corrected may come back

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(step.outcome for step in self.steps)


def draw_instant(farm: Farm, drawn: datetime | date) -> datetime:
    """As `LabResult.drawn_at` holds it."""
    check_year(drawn, "date")
    if isinstance(drawn, datetime):
        instant, in_future = drawn, drawn > timezone.now()
    else:
        instant = datetime.combine(drawn, time(12), farm.zone)
        in_future = drawn > timezone.localdate(timezone=farm.zone)
    if in_future:
        raise RefusedError(_("The draw is in the future, by the clock in %s.") % farm.time_zone, "date")
    return instant.astimezone(UTC)


def read_entry(farm: Farm, entry: Entry) -> Step:
    if is_blank(entry.text):
        return Step(entry, Outcome.BLANK)
    try:
        _check_details(entry)
        settings = {"limit": entry.limit, "cut": entry.cut, "decimal_mark": entry.decimal_mark}
        measurement = read_measurement(entry.analyte, entry.text, entry.unit, **settings)
        return Step(entry, measurement=measurement, drawn_at=draw_instant(farm, entry.drawn))
    except RefusedError as refusal:
        return Step(entry, Outcome.REFUSED, str(refusal))


_SPECIMENS = {"", *LabResult.Specimen.values}


def _check_details(entry: Entry) -> None:
    if entry.analyte not in UNITS:
        raise RefusedError(_("The hormone must be one of %s.") % ", ".join(UNITS))
    if entry.well is not None and not 1 <= entry.well <= MOST_WELLS:
        raise RefusedError(_("Wells are numbered from 1 to %d.") % MOST_WELLS)
    if entry.specimen not in _SPECIMENS:
        raise RefusedError(_("The specimen must be serum or plasma."))
    if len(entry.assay) > 100 or len(entry.lab) > 100 or len(entry.method) > 60 or len(entry.unit) > 40:
        raise RefusedError(_("The name of the assay, lab, method or unit is too long."))
    if "\0" in entry.assay + entry.lab + entry.method + entry.unit:
        raise RefusedError(_("The name of the assay, lab, method or unit holds an invisible character."))
