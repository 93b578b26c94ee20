"""What staging goes on."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

HOUR = 3600
DAY = 24 * HOUR


class Result(NamedTuple):
    """One well's value, in the analyte's normal unit."""

    analyte: str
    drawn_at: datetime
    time_known: bool  # if not, `drawn_at` is noon and stands for the whole day
    assay: str
    comparator: str
    value: float | None
    unit: str


class Event(NamedTuple):
    """As in `HerdEvent`."""

    kind: str
    at: datetime
    time_known: bool = True
    finding: str = ""
    until: datetime | None = None


@dataclass(frozen=True)
class CutOffs:
    """One assay's lines. The defaults come from the literature. E2 is in pg/mL, P4 and LH in ng/mL."""

    usable: bool = True
    p4_low: float = 1.5
    p4_luteal: float = 5
    e2_times_baseline: float = 2
    e2_least: float = 15
    e2_low_without_baseline: float = 10
    e2_high_without_baseline: float = 25
    lh_times_baseline: float = 3
    lh_least: float = 3


def assay_key(name: str) -> str:
    """Case and spacing do not make another assay."""
    return " ".join(name.casefold().split())
