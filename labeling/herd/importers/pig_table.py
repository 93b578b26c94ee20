"""Reading a list of pigs from a table."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inference.errors import InputError
from labeling.herd.event_table import REMOVAL_DATE_NAMES, dated_names
from labeling.herd.models import Pen, Pig
from labeling.herd.numbers import Key, key_of, read_number, tidy
from labeling.herd.periods import When, check_past, local_day
from labeling.herd.pigs import check_details
from labeling.herd.stays import read_stall
from labeling.herd.vocabulary import TagKind
from labeling.herd.words import ask_meaning, glossary
from labeling.tables.fields import PIG, Field, squeezed
from labeling.tables.layout import Row
from labeling.tables.reader import CellError, Reader
from labeling.tables.times import Times

PIG_COLUMNS = [
    Field(
        "rfid",
        gettext_lazy("Electronic tag"),
        "rfid|eid|electronic tag|electronic id|rfid tag|rfid no|transponder|transponder no|chip|iso 11784|epc"
        "|电子耳标|电子耳标号|电子耳号|电子标签|芯片号",
    ),
    Field("pig", gettext_lazy("Ear tag"), PIG.names),
    Field("notch", gettext_lazy("Ear notch"), "notch|ear notch|notches|耳缺|耳缺号|耳刻|耳刻号"),
    Field("sex", gettext_lazy("Sex"), "sex|gender|性别|geschlecht|sexo"),
    Field("breed", gettext_lazy("Breed"), "breed|genetics|genetic line|line|品种|品系|rasse|raza"),
    Field(
        "birth_date",
        gettext_lazy("Birth date"),
        f"{dated_names('birth|born|出生')}|born|dob|birthday|生日|geburtsdatum|geboren",
    ),
    Field(
        "parity",
        gettext_lazy("Parity"),
        "parity|litters|litter no|current parity|胎次|当前胎次|wurfnummer|wurf",
    ),
    Field(
        "pen",
        gettext_lazy("Pen"),
        "pen|room|barn|house|location|栏舍|猪舍|圈舍|舍|栋舍|当前位置|bucht|abteil",
    ),
    Field("stall", gettext_lazy("Stall"), "stall|stall no|crate|crate no|栏位|栏位号|栏号|限位栏|定位栏"),
    Field(
        "moved",
        gettext_lazy("In this place since"),
        f"{dated_names('move|moved|转栏|入栏|转舍')}|moved|since",
    ),
    Field(
        "arrived",
        gettext_lazy("Date of arrival"),
        f"{dated_names('arrival|entry|arrived|entered|入场|进场|入群')}|arrived|arrival|entry",
    ),
    Field("removed", gettext_lazy("Date of removal"), f"{REMOVAL_DATE_NAMES}|removed|culled"),
]
TAG_COLUMNS = {TagKind.VISUAL: "pig", TagKind.RFID: "rfid", TagKind.NOTCH: "notch"}
SEXES = glossary(
    {
        Pig.Sex.FEMALE: "female|f|sow|gilt|母|母猪|雌|后备母猪|weiblich|w|sau",
        Pig.Sex.MALE: "male|m|boar|公|公猪|雄|männlich|eber",
        Pig.Sex.CASTRATE: "castrate|castrated|barrow|阉|阉猪|阉公猪|去势|kastrat",
    }
)
GILTS = glossary({0: "gilt|maiden|后备"})


@dataclass(frozen=True)
class PigRow:
    row: Row = field(compare=False)
    tags: dict[str, str]  # by kind
    details: dict[str, object]  # only those that are filled in
    pen: str
    stall: str
    moved: When | None
    arrived: When | None
    removed: When | None

    @property
    def name(self) -> str:
        return next(iter(self.tags.values()))

    @property
    def keys(self) -> list[Key]:
        """The numbers that are hers alone."""
        return [key_of(kind, value) for kind, value in self.tags.items() if kind != TagKind.NOTCH]


def read_pigs(reader: Reader, zone: ZoneInfo) -> list[PigRow]:
    """Removed pigs come first, in the order in which they freed their numbers."""
    if not reader.columns_of("pig") and not reader.columns_of("rfid"):
        raise InputError(_("No column is marked as “Ear tag” or “Electronic tag”."))
    dates = {key: Times(reader, key) for key in ("birth_date", "moved", "arrived", "removed")}
    rows = []
    for row in reader.rows:
        try:
            rows.append(_read_pig(reader, row, {key: times.of(row) for key, times in dates.items()}, zone))
        except InputError as error:
            reader.leave_out(row, error)
    rows = _without_repeats(reader, rows)
    return sorted(rows, key=lambda pig: local_day(pig.removed, zone) if pig.removed else date.max)


def _read_pig(reader: Reader, row: Row, dates: dict[str, When | None], zone: ZoneInfo) -> PigRow:
    texts = {kind: reader.tag(row, key) for kind, key in TAG_COLUMNS.items()}
    tags = {str(kind): read_number(kind, text, TAG_COLUMNS[kind]) for kind, text in texts.items() if text}
    if not tags.keys() - {TagKind.NOTCH}:
        raise CellError(_("The pig's tag is missing."), "pig")
    _check_order(dates, zone)
    born, parity = dates["birth_date"] and local_day(dates["birth_date"], zone), _parity(reader, row)
    check_details(zone, born, parity)
    details = {
        "sex": _sex(reader, row),
        "breed": _text(reader, row, "breed", Pig, "breed"),
        "birth_date": born,
        "parity": parity,
    }
    return PigRow(
        row,
        tags,
        {name: value for name, value in details.items() if value not in {None, ""}},
        _text(reader, row, "pen", Pen, "name"),
        read_stall(reader.tag(row, "stall")),
        *(dates[key] for key in ("moved", "arrived", "removed")),
    )


def _check_order(dates: dict[str, When | None], zone: ZoneInfo) -> None:
    latest = date.min
    for key in ("birth_date", "arrived", "moved", "removed"):
        if when := dates[key]:
            check_past(when, zone, key)
            if local_day(when, zone) < latest:
                raise CellError(_("Her birth, arrival, move and removal are not in that order."), key)
            latest = local_day(when, zone)


def _text(reader: Reader, row: Row, key: str, model: type[Pig | Pen], name: str) -> str:
    text, limit = tidy(reader.text(row, key)), getattr(model, name).field.max_length
    if len(text) > limit:
        raise CellError(_("It has more than %d characters.") % limit, key)
    return text


def _sex(reader: Reader, row: Row) -> str:
    text = reader.text(row, "sex")
    return text and (
        SEXES.get(squeezed(text)) or ask_meaning(reader, row, "sex", text, dict(Pig.Sex.choices))
    )


def _parity(reader: Reader, row: Row) -> int | None:
    text = tidy(reader.text(row, "parity"))
    if number := re.fullmatch(r"P?([0-9]{1,3})([.,]0+)?胎?", text, re.IGNORECASE):
        return int(number[1])
    if text and squeezed(text) not in GILTS:
        raise CellError(_("“%s” is not a parity. Write a whole number, 0 for a gilt.") % text[:40], "parity")
    return GILTS.get(squeezed(text))


def _without_repeats(reader: Reader, rows: list[PigRow]) -> list[PigRow]:
    """Rows that give one number to one pig must agree. Which of two is right is not guessed."""
    claims = defaultdict(list)
    for pig in rows:
        for key in pig.keys:
            claims[key, pig.removed].append(pig)
    others: dict[int, PigRow] = {}
    for first, *rest in claims.values():
        if differing := next((pig for pig in rest if pig != first), None):
            others |= {id(pig): differing if pig == first else first for pig in (first, *rest)}
    for pig in rows:
        if other := others.get(id(pig)):
            reader.leave_out(pig.row, _("%s has the same tag, and differs.") % reader.place(other.row), "pig")
    return [pig for pig in rows if id(pig) not in others]
