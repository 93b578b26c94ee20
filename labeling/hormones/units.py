"""The units that labs report in, and their exact factors. Needs no database."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from django.db import models
from django.utils.translation import gettext as _

from labeling.errors import RefusedError


class Analyte(models.TextChoices):
    E2 = "E2", "E2"
    P4 = "P4", "P4"
    LH = "LH", "LH"


def _into(unit: str, factors: dict[str, str]) -> dict[str, tuple[str, Decimal]]:
    return {reported: (unit, Decimal(factor)) for reported, factor in factors.items()}


_MASS_IN_NG_PER_ML = {"ng/mL": "1", "µg/L": "1", "pg/mL": "0.001", "ng/L": "0.001", "ng/dL": "0.01"}

# Reported unit -> (normal unit, factor). Molar factors follow from 272.38 g/mol (E2) and 314.47 g/mol (P4).
# LH by activity stays apart from LH by mass: any factor between the two holds for one kit only.
UNITS: dict[str, dict[str, tuple[str, Decimal]]] = {
    Analyte.E2: _into(
        "pg/mL",
        {"pg/mL": "1", "ng/L": "1", "pmol/L": "0.27238", "nmol/L": "272.38"}
        | {"ng/dL": "10", "ng/mL": "1000", "µg/L": "1000"},
    ),
    Analyte.P4: _into("ng/mL", _MASS_IN_NG_PER_ML | {"nmol/L": "0.31447", "pmol/L": "0.00031447"}),
    Analyte.LH: _into("ng/mL", _MASS_IN_NG_PER_ML)
    | _into("mIU/mL", {"mIU/mL": "1", "IU/L": "1", "mIU/L": "0.001"}),
}

_SPELLINGS = {
    "µg/L": ["mcg/L"],
    "pmol/L": ["pM", "fmol/mL"],
    "nmol/L": ["nM", "pmol/mL"],
    "mIU/mL": ["mU/mL", "mUI/mL", "mIE/mL"],
    "IU/L": ["U/L", "UI/L", "IE/L"],
    "mIU/L": ["mU/L", "mUI/L", "mIE/L", "µIU/mL", "µU/mL"],
}


def _fold(unit: str) -> str:
    # Normalising turns the micro sign into the Greek letter, and a raised -1 into a minus sign and 1.
    folded = unicodedata.normalize("NFKC", unit).casefold().replace("\N{GREEK SMALL LETTER MU}", "u")
    folded = re.sub(r"[\s.·⋅*^()\[\]]", "", folded).replace("\N{MINUS SIGN}", "-")
    return re.sub(r"^(.+?(?:g|mol|u))(?:per([md]?l)|([md]?l)-1)$", r"\1/\2\3", folded)


_BY_SPELLING = {
    _fold(spelling): unit
    for units in UNITS.values()
    for unit in units
    for spelling in [unit, *_SPELLINGS.get(unit, [])]
}


@lru_cache(maxsize=256)
def unit_named(text: str) -> str | None:
    """The unit's usual spelling: µg/L for `UG / L`, and ng/mL for `ng·ml-1`."""
    return _BY_SPELLING.get(_fold(text)) if len(text) <= 40 else None


def read_unit(analyte: str, text: str) -> str:
    """A key of `UNITS[analyte]`."""
    unit = unit_named(text)
    if unit in UNITS[analyte]:
        return unit
    message = (
        _("%(analyte)s cannot be given in “%(unit)s”. Use one of %(units)s.")
        if text.strip()
        else _("%(analyte)s has no unit. Use one of %(units)s.")
    )
    details = {"analyte": analyte, "unit": text[:40], "units": ", ".join(UNITS[analyte])}
    raise RefusedError(message % details, analyte)
