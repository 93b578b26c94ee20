"""One pig's results straight from a lab's file, for staging her without a farm's records."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

from django.utils.translation import gettext as _

from inference.errors import InputError
from labeling.herd.numbers import keys_of
from labeling.herd.periods import moment_of
from labeling.hormones.values import read_measurement, unit_query
from labeling.staging.evidence import Result
from labeling.tables.lab.wells import WellReader
from labeling.tables.reader import Reader
from labeling.tables.report import Line, Verdict


@dataclass
class HerResults:
    results: list[Result] = field(default_factory=list)
    doubtful: dict[Result, Line] = field(default_factory=dict)  # those that suggest the wrong unit
    with_offset: list[datetime] = field(default_factory=list)
    other_hormones: list[str] = field(default_factory=list)


def is_tag_of(pig: str) -> Callable[[str], bool]:
    keys = set(keys_of(pig))
    return cache(lambda tag: bool(tag) and not keys.isdisjoint(keys_of(tag)))


def read_her_results(reader: Reader, pig: str) -> HerResults:
    """Faults in her rows, and in rows that could be hers, go to the reader's `left_out`."""
    table, is_hers = WellReader(reader), is_tag_of(pig)
    wells = table.read((row, tag) for row, tag in table.tagged_rows() if is_hers(tag))
    hers = HerResults(with_offset=table.times.with_offset, other_hormones=list(table.other_hormones))
    distinct: dict[object, Result] = {}
    for well in wells:
        try:
            value = read_measurement(
                well.hormone,
                well.text,
                well.unit,
                limit=well.limit,
                cut=well.cut,
                decimal_mark=well.decimal_mark,
            )
            drawn_at, time_known = moment_of(well.drawn, reader.zone), isinstance(well.drawn, datetime)
            result = Result(
                well.hormone, drawn_at, time_known, well.assay, value.comparator, value.value, value.unit
            )
            if distinct.setdefault((well.sample, well.number or result), result) != result:
                raise InputError(_("This well is given twice, with different values."))
        except InputError as error:
            reader.leave_out(well.row, error, column=well.column)
            continue
        if query := unit_query(well.hormone, value):
            hers.doubtful[result] = reader.line(well.row, Verdict.LEFT_OUT, query, column=well.column)
    hers.results = list(distinct.values())
    return hers
