"""Reading a lab's value and bringing it to the unit that charts use."""

import re
from dataclasses import dataclass
from decimal import Decimal

from django.db import models
from django.utils.translation import gettext as _

from labeling.errors import RefusedError


class Analyte(models.TextChoices):
    E2 = "E2", "E2"
    P4 = "P4", "P4"
    LH = "LH", "LH"


def _into(unit: str, factors: dict[str, str]) -> dict[str, tuple[str, Decimal]]:
    return {reported: (unit, Decimal(factor)) for reported, factor in factors.items()}


# As Chinese keyboards type digits and signs. Unicode's own normalising would also read 10² as 102.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~"))}
_MASS_IN_NG_PER_ML = {"ng/mL": "1", "µg/L": "1", "pg/mL": "0.001", "ng/L": "0.001"}

# Reported unit -> (normal unit, factor). Molar factors follow from 272.38 g/mol (E2) and 314.47 g/mol (P4).
# LH by activity stays apart from LH by mass: any factor between the two holds for one kit only.
UNITS: dict[str, dict[str, tuple[str, Decimal]]] = {
    Analyte.E2: _into(
        "pg/mL",
        {"pg/mL": "1", "ng/L": "1", "pmol/L": "0.27238", "nmol/L": "272.38", "ng/dL": "10", "ng/mL": "1000"},
    ),
    Analyte.P4: _into(
        "ng/mL", _MASS_IN_NG_PER_ML | {"nmol/L": "0.31447", "pmol/L": "0.00031447", "ng/dL": "0.01"}
    ),
    Analyte.LH: _into("ng/mL", _MASS_IN_NG_PER_ML)
    | _into("mIU/mL", {"mIU/mL": "1", "IU/L": "1", "mIU/L": "0.001"}),
}


@dataclass(frozen=True)
class Measurement:
    comparator: str  # "<" or ">" when the value is only a bound
    value: float
    unit: str


def read_measurement(analyte: str, text: str, unit: str) -> Measurement:
    units = {_fold(name): conversion for name, conversion in UNITS[analyte].items()}
    if _fold(unit) not in units:
        message = _("%(analyte)s cannot be given in “%(unit)s”. Use one of %(units)s.")
        raise RefusedError(
            message % {"analyte": analyte, "unit": unit, "units": ", ".join(UNITS[analyte])}, analyte
        )
    parts = re.fullmatch(r"([<>]?)\s*([0-9]+|[0-9]*[.,][0-9]+)", text.translate(_FULL_WIDTH).strip())
    if not parts:
        raise RefusedError(_("“%s” is not a result. Write it like 12.5, <0.2 or >40.") % text, analyte)
    comparator, number = parts.groups()
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", number):
        message = _("“%(text)s” could mean %(small)s or %(large)s. Write the one you mean.")
        readings = {"text": text, "small": number.replace(",", "."), "large": number.replace(",", "")}
        raise RefusedError(message % readings, analyte)
    normal_unit, factor = units[_fold(unit)]
    return Measurement(comparator, float(Decimal(number.replace(",", ".")) * factor), normal_unit)


def _fold(unit: str) -> str:
    # Case-folding turns the micro sign into the Greek letter; labs also type a plain u.
    return unit.casefold().replace("\N{GREEK SMALL LETTER MU}", "u").replace(" ", "")
