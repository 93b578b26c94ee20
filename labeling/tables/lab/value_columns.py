"""The columns that hold values, each with its hormone, its well and the columns that go with it."""

from dataclasses import dataclass

from labeling.hormones.units import UNITS
from labeling.tables.lab.columns import hormone_in, unit_in
from labeling.tables.layout import Block
from labeling.tables.reader import Reader


@dataclass(frozen=True)
class ValueColumn:
    name: str
    hormone: str  # empty: each row names it
    number: int | None
    beside: dict[str, str]  # the columns with its unit, sign and limit
    stands_in: bool  # the same hormone in a second unit: read only where the first is empty


def value_columns(reader: Reader, block: Block, hormone_key: str) -> list[ValueColumn]:
    meanings = {name: reader.columns[name] for name in block.positions}
    is_wide = any(key in UNITS for key in meanings.values())
    if is_wide and not reader.columns_of(hormone_key):
        meanings = {name: key for name, key in meanings.items() if key != "value"}
    columns = []
    for key in [*UNITS, "value"]:
        names = [name for name in meanings if meanings[name] == key]
        hormone = key if key in UNITS else ""
        first = next(filter(None, map(unit_in, names)), "")
        by_unit: dict[str, list[str]] = {}
        for name in names:
            by_unit.setdefault((hormone and unit_in(name)) or first, []).append(name)
        for unit, wells in by_unit.items():
            for number, name in enumerate(wells, 1):
                beside = {about: _beside(name, about, meanings) for about in ("unit", "sign", "limit")}
                columns.append(
                    ValueColumn(name, hormone, number if wells[1:] else None, beside, unit != first)
                )
    return columns


def _beside(value_column: str, key: str, meanings: dict[str, str]) -> str:
    """The unit, sign or limit column of a value's: the one that names its hormone, or else its neighbour."""
    own = meanings[value_column]
    candidates = [name for name in meanings if meanings[name] == key]
    if named := [name for name in candidates if hormone_in(name) == own]:
        return named[0]
    names = list(meanings)
    if own == "value":
        return next(iter(candidates), "")
    # A sign stands before its value where the first one does; units and limits follow theirs.
    first = next((meanings[name] for name in names if meanings[name] in (*UNITS, key)), "")
    names = names[::-1] if first == key else names
    for name in names[names.index(value_column) + 1 :]:
        if name in candidates and not hormone_in(name):
            return name
        if meanings[name] in UNITS and meanings[name] != own:
            break
    return ""
