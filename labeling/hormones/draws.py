"""Results gathered into their blood samples, for reading."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Q

from labeling.accounts.models import Farm
from labeling.hormones.models import LabResult
from labeling.hormones.services import standing_results
from labeling.hormones.units import Analyte
from labeling.hormones.values import HIGH_CV, mean_and_cv, rounded


@dataclass(frozen=True)
class Level:
    """One hormone of one sample on one assay."""

    wells: list[LabResult]

    @cached_property
    def _figures(self) -> tuple[float | None, float | None]:
        return mean_and_cv([well.measurement for well in self.wells])

    @property
    def first(self) -> LabResult:
        return self.wells[0]

    @property
    def mean(self) -> float | None:
        return self._figures[0]

    @property
    def cv(self) -> float | None:
        return self._figures[1]

    @property
    def disagree(self) -> bool:
        return (self.cv or 0) > HIGH_CV

    @property
    def unit(self) -> str:
        return next((well for well in self.wells if well.value is not None), self.first).unit

    @property
    def mean_text(self) -> str:
        return "" if self.mean is None else f"{rounded(self.mean)} {self.unit}"

    @property
    def is_corrected(self) -> bool:
        return any(well.replaces_id for well in self.wells)


@dataclass(frozen=True)
class Draw:
    levels: list[Level]

    @property
    def first(self) -> LabResult:
        return self.levels[0].first

    @property
    def by_analyte(self) -> list[list[Level]]:
        return [[level for level in self.levels if level.first.analyte == analyte] for analyte in Analyte]

    @property
    def assays(self) -> list[str]:
        return sorted({level.first.assay for level in self.levels} - {""})


def draws_at(farm: Farm, keys: Iterable[tuple[int, datetime]]) -> list[Draw]:
    """By pig and time of the draw, in the order asked."""
    found: dict[tuple[int, datetime], dict[tuple[str, str], list[LabResult]]]
    found = {key: defaultdict(list) for key in keys}
    rows = standing_results(farm).filter(
        pig__in={pig for pig, _at in found}, drawn_at__in={at for _pig, at in found}
    )
    for row in rows.select_related("pig").order_by("assay", "well", "pk"):
        if (row.pig_id, row.drawn_at) in found:
            found[row.pig_id, row.drawn_at][row.analyte, row.assay].append(row)
    return [Draw([Level(wells) for wells in levels.values()]) for levels in found.values() if levels]


def history_of(result: LabResult) -> list[LabResult]:
    """Every well that this hormone of this sample ever had, and the rows that they came from or became."""
    rows = LabResult.objects.select_related("pig", "entered_by", "withdrawn_by", "replaces")
    sample = Q(pig=result.pig_id, analyte=result.analyte, drawn_at=result.drawn_at, assay=result.assay)
    found: dict[int, LabResult] = {}
    more = list(rows.filter(sample))
    while more:
        found |= {row.pk: row for row in more}
        linked = Q(pk__in=[row.replaces_id for row in more if row.replaces_id]) | Q(replaces__in=more)
        more = list(rows.filter(linked).exclude(pk__in=found))
    return sorted(found.values(), key=lambda row: -row.pk)
