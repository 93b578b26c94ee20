from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from django.db import models
from django.utils.translation import gettext_lazy as _

from labeling.staging.levels import Sample


class Certainty(models.TextChoices):
    FIRM = "firm", _("Firm")
    PROBABLE = "probable", _("Probable")
    UNKNOWN = "unknown", _("Unknown")
    CONFLICT = "conflict", _("Conflict")


class Reason(StrEnum):
    SAMPLES_FIT = "samples-fit"
    STOOD = "stood"
    PREGNANT = "pregnant"
    LACTATING = "lactating"
    ALTRENOGEST = "altrenogest"
    ACYCLIC = "acyclic"

    CYSTS = "cysts"
    INDUCTION = "induction"
    REMOVED = "removed"
    NO_SAMPLE = "no-sample"
    NO_P4 = "no-p4"
    NO_CUT_OFFS = "no-cut-offs"
    ALL_LOW = "all-low"
    STRADDLES = "straddles"
    UNDECIDED = "undecided"
    LONG_E2 = "long-e2"
    LONG_INTERMEDIATE = "long-intermediate"
    NO_RISE = "no-rise"

    SAMPLES_DISAGREE = "samples-disagree"
    AGAINST_RECORD = "against-record"
    STOOD_OUT_OF_HEAT = "stood-out-of-heat"


@dataclass(frozen=True, slots=True)
class Spell:
    """A stretch of time in which something other than the usual cycle holds."""

    reason: Reason
    since: float
    until: float

    def covers(self, moment: float, margin: float = 0) -> bool:
        return self.since - margin <= moment <= self.until + margin


@dataclass(slots=True)
class Verdict:
    moment: float
    reason: Reason
    certainty: str = Certainty.UNKNOWN
    stage: str = "unknown"  # one of the four, "unknown" or "conflict"
    support: dict[str, float] = field(default_factory=dict)
    # What the sentence is made from.
    drawn: Sequence[tuple[Sample, int]] = ()
    spell: Spell | None = None
    stood_at: float | None = None

    @property
    def is_staged(self) -> bool:
        return self.certainty in (Certainty.FIRM, Certainty.PROBABLE)

    @property
    def basis(self) -> str:
        recorded = self.reason in (Reason.STOOD, Reason.PREGNANT, Reason.LACTATING, Reason.ALTRENOGEST)
        return "herd record" if recorded else "hormones"

    def as_conflict(self, reason: Reason) -> "Verdict":
        self.reason, self.certainty, self.stage, self.support = reason, Certainty.CONFLICT, "conflict", {}
        return self

    def as_stage(self, stage: str, certainty: str) -> "Verdict":
        self.stage, self.certainty = stage, certainty
        return self
