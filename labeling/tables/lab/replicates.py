"""Wells, and how several of one sample are told apart."""

import re
from collections import defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext as _

from labeling.tables.layout import Row
from labeling.tables.reader import Reader
from labeling.tables.times import Moment


@dataclass(slots=True)
class Well:
    row: Row
    tag: str
    drawn: Moment
    assay: str
    method: str
    specimen: str
    column: str
    hormone: str
    text: str
    unit: str
    number: int | None
    limit: str
    cut: str
    decimal_mark: str = ""

    @property
    def sample(self) -> tuple[object, ...]:
        """The same for the wells of one measurement."""
        return self.tag.casefold(), self.drawn, self.hormone, self.assay.casefold()


def number_wells(reader: Reader, wells: list[Well]) -> None:
    """A column may count the wells, or name their places on the plate."""
    places: dict[tuple[object, ...], list[str]] = defaultdict(list)
    for well in wells:
        if well.number is None and (name := reader.text(well.row, "well")):
            named = places[well.sample]
            if name not in named and len(named) < 100:
                named.append(name)
            well.number = named.index(name) + 1 if name in named else len(named)
            if re.fullmatch("[1-4]", name):
                well.number = int(name)


def settle_sheets(reader: Reader, wells: list[Well]) -> list[Well]:
    """A second sheet with other values for a sample may hold its second wells, or correct the first."""
    if len({block.sheet for block in reader.table.blocks}) < 2:
        return wells
    texts: dict[tuple[object, ...], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for well in wells:
        texts[well.sample][well.row.block.sheet].add(well.text)
    last = {
        sample: list(sheets)[-1]
        for sample, sheets in texts.items()
        if len(set(map(frozenset, sheets.values()))) > 1
    }
    earlier = [well for well in wells if last.get(well.sample, well.row.block.sheet) != well.row.block.sheet]
    if not earlier:
        return wells
    question = _("%s has a sample to which a later sheet gives another value. What is that one?")
    options = {"well": _("A second well"), "correction": _("A correction")}
    place = reader.place(earlier[0].row, column=earlier[0].column)
    if reader.ask("sheets", question % place, options, remember=False) != "correction":
        for well in wells:
            well.number = None if well.sample in last else well.number
        return wells
    for well in earlier:
        reader.pass_over(well.row, _("A later sheet corrects it."), column=well.column)
    corrected = set(map(id, earlier))
    return [well for well in wells if id(well) not in corrected]
