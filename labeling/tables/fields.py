"""What a column can mean, and suggesting it from the column's name."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.utils.translation import gettext_lazy as _


@dataclass(frozen=True)
class Field:
    key: str
    label: Any
    names: str = ""  # usual names between bars, the likeliest first; case, accents and spacing do not count
    required: bool = False
    many: bool = False  # several columns may hold it
    # For names that no list can cover: their rank after those listed. Only the best rank is suggested.
    recognises: Callable[[str], int | None] | None = None

    def rank(self, column_name: str) -> int | None:
        """Lower is likelier. None if the name does not suggest this field."""
        # A name may come with a remark or in two languages: "Date (dd/mm/yyyy)", "耳号 Ear tag".
        bare = re.sub(r"[(\[].*?[)\]]", " ", column_name)
        spellings = [column_name, bare]
        if re.search(_CHINESE, bare):
            spellings += [re.sub(_CHINESE, "", bare), "".join(re.findall(_CHINESE, bare))]
        ranks = [self._ranks[name] for name in map(squeezed, spellings) if name in self._ranks]
        if not ranks and self.recognises and (rank := self.recognises(column_name)) is not None:
            return len(self._ranks) + rank
        return min(ranks, default=None)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        names = [name for name in map(squeezed, self.names.split("|")) if name]
        return {name: rank for rank, name in enumerate(dict.fromkeys(names))}


_CHINESE = "[\u4e00-\u9fff]"


def words_of(text: str) -> list[str]:
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-zDH24])", " ", text)  # drawnAt, SowID, serumE2; not pg/mL
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(rf"{_CHINESE}+|(?:(?!{_CHINESE})[^\W_])+", plain.casefold().replace("œ", "oe"))


@lru_cache(maxsize=4096)
def squeezed(text: str) -> str:
    return "".join(words_of(text))


def suggest(fields: Sequence[Field], column_names: Iterable[str]) -> dict[int, str]:
    """The field's key for each column that has a usual name, by the column's position."""
    matches = sorted(
        (rank, order, position)
        for position, name in enumerate(column_names)
        if name and len(name) < 100
        for order, field in enumerate(fields)
        if (rank := field.rank(name)) is not None
    )
    chosen: dict[int, str] = {}
    best: dict[str, int] = {}
    for rank, order, position in matches:
        field = fields[order]
        has_room = field.key not in best or (field.many and (not field.recognises or rank == best[field.key]))
        if position not in chosen and has_room:
            chosen[position] = field.key
            best.setdefault(field.key, rank)
    return chosen


def _pig_names() -> str:
    animals = ["sow", "pig", "gilt", "animal", "ear tag", "tag", "visual tag", "female"]
    numbered = [f"{animal} {word}" for animal in animals for word in ("id", "no", "nr", "number", "tag", "")]
    return "|".join(numbered) + (
        "|母猪耳号|母猪编号|母猪号|耳号|耳标号|耳标|猪号|猪只编号|个体号|动物编号|母猪|sau|sau nr|sauennummer"
        "|ohrmarke|tier|tier nr|zeug|zeugnummer|oornummer|so nr|cerda|crotal|truie|porca|scrofa"
        "|tiernummer|ohrmarkennummer|sau id|tier id|no truie|n truie|numero truie|boucle|n cerda"
        "|rfid|eid|electronic tag|transponder|电子耳标|subject|subject id|id|编号"
    )


def _names_a_pig(column_name: str) -> int | None:
    words, animals = set(words_of(column_name)), {"sow", "pig", "gilt", "animal", "tag", "eartag", "rfid"}
    others = {"id", "no", "nr", "num", "number", "name", "code", "ear", "identifier", "ident", "farm", "s"}
    return 0 if words & animals and words <= animals | others else None


PIG = Field("pig", _("Pig's tag"), _pig_names(), required=True, recognises=_names_a_pig)
DATE_NAMES = (
    "date time|date and time|timestamp|date|when|at|day|日期时间|日期|datum|datum uhrzeit|dato|fecha|data"
)
TIME_NAMES = "time|time of day|clock|hour|时间|时刻|uhrzeit|zeit|tijd|tid|hora|heure|ora"
