"""One pig's results straight from a lab's file, for staging her without a farm's records."""

import re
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
from labeling.tables.lab.unread import check_unread_rows, unread_columns
from labeling.tables.lab.wells import WellReader
from labeling.tables.reader import Reader, whole_number
from labeling.tables.report import Line, Verdict


@dataclass
class HerResults:
    tags: set[str]
    results: list[Result] = field(default_factory=list)
    doubtful: dict[Result, Line] = field(default_factory=dict)  # those that suggest the wrong unit
    with_offset: list[datetime] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unclear_columns: list[str] = field(default_factory=list)  # not read, though they may hold her results


def is_tag_of(pig: str) -> Callable[[str], bool]:
    keys = set(keys_of(whole_number(pig)))
    return cache(lambda tag: bool(tag) and not keys.isdisjoint(keys_of(whole_number(tag))))


def her_spellings(reader: Reader, pig: str) -> set[str]:
    """Her tag as the file writes it. 0417 beside 417, or A-1 beside A1, may be she or another pig."""
    is_hers, bare = is_tag_of(pig), _bare(pig)
    tags = dict.fromkeys(whole_number(reader.text(row, "pig")) for row in reader.rows)
    hers = set(filter(is_hers, tags))
    alike = [tag for tag in tags if bare and tag not in hers and _bare(tag) == bare]
    if not hers and len(alike) == 1:
        return set(alike)
    question = _("The file also has the tag “%(tag)s”. Is that the pig “%(pig)s”?")
    options = {"yes": _("Yes"), "no": _("No")}
    return hers | {
        tag
        for tag in alike
        if reader.ask(f"tag:{tag}", question % {"tag": tag, "pig": pig}, options) == "yes"
    }


def _bare(tag: str) -> list[str]:
    text = re.sub(r"^(sow|pig|no|nr)\b|\(.*\)", "", whole_number(tag).casefold())
    return [part.lstrip("0") for part in re.findall(r"[0-9]+|[^\W\d_]+", text)]


def read_her_results(reader: Reader, pig: str) -> HerResults:
    """Faults in her rows, and in rows that could be hers, go to the reader's `left_out`."""
    table, tags = WellReader(reader), her_spellings(reader, pig)
    wells = table.read((row, pig) for row, tag in table.tagged_rows() if tag in tags)
    hers = HerResults(tags, with_offset=table.times.with_offset)
    hers.notes += [_("Rows of “%s” are not used.") % name for name in table.other_hormones]
    hers.notes += [_("“%s” is taken for her tag.") % tag for tag in sorted(tags) if not is_tag_of(pig)(tag)]
    rows = [row for row in reader.rows if whole_number(reader.text(row, "pig")) in tags]
    for row in rows:
        if any(row.block.positions[column.name] >= len(row.cells) for column in table.columns[row.block]):
            hers.notes.append(_("%s ends early, so its last results are taken as empty.") % reader.place(row))
    for name, is_unclear in unread_columns(table, rows, wells).items():
        if is_unclear:
            hers.unclear_columns.append(name)
        else:
            hers.notes.append(_("The column “%s” is not used.") % name)
    hers.notes += check_unread_rows(reader, tags | {pig})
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
