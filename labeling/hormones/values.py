"""Reading a result as a lab or a kit gave it. Needs no database."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import fmean, stdev

from django.utils.translation import gettext as _

from labeling.errors import RefusedError
from labeling.hormones.units import UNITS, Analyte, read_unit, unit_named

LONGEST_TEXT = 40
HIGH_CV = 0.15
# Above these, in the normal unit, a wrong unit is likelier than the value. LH by activity has no such line.
PLAUSIBLE = {(Analyte.E2, "pg/mL"): 200, (Analyte.P4, "ng/mL"): 100, (Analyte.LH, "ng/mL"): 30}

# As Chinese keyboards type digits and signs. Unicode's own normalising would also read 10² as 102.
_PLAIN = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~"))} | str.maketrans(
    "≦⩽﹤≧⩾﹥\N{EN DASH}\N{EM DASH}", "≤≤<≥≥>--"
)
_COMPARATORS = {"=": "", "<=": "≤", "=<": "≤", ">=": "≥", "=>": "≥"}
_VALUE = re.compile(r"([<>]=?|=[<>]?|[≤≥])?\s*([.,]?[0-9][0-9.,]*)(e[-+]?[0-9]{1,2})?\s*(.*)")
# Words are compared without their spaces and full stops.
_NOTHING = {"", "-", "--", "/", "na", "n/a", "#n/a"}
_NOT_MEASURED = re.compile(
    r"qns|quantitynotsufficient|insufficient(sample)?|ha?emoly([sz]ed|sis)|溶血|量不足"
)
_BELOW_LIMIT = re.compile(r"n/?d|notdetect(ed|able)|undetectable|bl[qd]|bql|bdl|[<b](l?lo[qd]|dl)|未检出")
_KIT_WORDS = {"low": "<", "低": "<", "high": ">", "高": ">"}


@dataclass(frozen=True, slots=True)
class Measurement:
    comparator: str  # one of < ≤ > ≥ when the value is only a bound
    value: float | None  # None: not measured
    unit: str
    qualitative: bool = False  # a kit's low or high; the value is its cut


def is_blank(text: str) -> bool:
    """Empty, or a spreadsheet's way to say so."""
    return _word(text) in _NOTHING


def read_measurement(
    analyte: str, text: str, unit: str, *, limit: str = "", cut: str = "", decimal_mark: str = ""
) -> Measurement:
    """In the normal unit. The assay's lower `limit` serves ND and BLQ, and a kit's `cut` low and high; both
    are in `unit`. A unit after the number overrides it. A known `decimal_mark` settles what 1,234 means."""
    if len(text) > LONGEST_TEXT:
        raise _not_a_result(analyte, text[:LONGEST_TEXT] + "…")
    if parts := _VALUE.fullmatch(_plain(text)):
        sign, digits, exponent, own_unit = parts.groups("")
        if own_unit and not unit_named(own_unit):
            raise _not_a_result(analyte, text)
        number = _number(analyte, text, digits, decimal_mark) * Decimal(f"1{exponent}")
        normal_unit, factor = UNITS[analyte][read_unit(analyte, own_unit or unit)]
        return Measurement(_COMPARATORS.get(sign, sign), float(number * factor), normal_unit)

    word = _word(text)
    if word in _NOTHING or _NOT_MEASURED.fullmatch(word):
        units = UNITS[analyte]
        return Measurement("", None, units.get(unit_named(unit) or "", next(iter(units.values())))[0])
    if word in _KIT_WORDS:
        bound, missing = cut, _("“%s” needs the kit's cut: the level at which it turns from low to high.")
    elif _BELOW_LIMIT.fullmatch(word):
        bound, missing = limit, _("“%s” needs the assay's lower limit. Give it, or write it like <0.2.")
    else:
        raise _not_a_result(analyte, text)
    if not is_a_number(bound):
        raise RefusedError(missing % text.strip(), analyte)
    level = read_measurement(analyte, bound, unit, decimal_mark=decimal_mark)
    if not level.value:
        raise RefusedError(missing % text.strip(), analyte)
    return Measurement(_KIT_WORDS.get(word, "<"), level.value, level.unit, word in _KIT_WORDS)


def without_unit(text: str) -> tuple[str, str]:
    """`12 ng/ml` as ("12", "ng/ml"). Other texts come back whole, with no unit."""
    text = text.strip()
    parts = _VALUE.fullmatch(_plain(text))
    length = len(parts[4]) if parts else 0
    return (text[:-length].strip(), text[-length:]) if length else (text, "")


def is_a_number(text: str) -> bool:
    """With or without a sign before it, as against a word such as ND."""
    return bool(_VALUE.fullmatch(_plain(text)))


def as_reported(text: str, unit: str) -> str:
    """Words such as QNS or low take no unit."""
    return f"{text} {unit}" if is_a_number(text) else text


def unit_query(analyte: str, measurement: Measurement) -> str:
    """A question if the value suggests the wrong unit, or else nothing."""
    highest = PLAUSIBLE.get((Analyte(analyte), measurement.unit))
    if not highest or (measurement.value or 0) <= highest:
        return ""
    message = (
        _("%(value)s %(unit)s of E2 is above %(highest)d, rare unless she is pregnant. Is the unit right?")
        if analyte == Analyte.E2
        else _("%(value)s %(unit)s of %(analyte)s is above %(highest)d, which is rare. Is the unit right?")
    )
    value = f"{measurement.comparator}{measurement.value:.6g}"
    return message % {"value": value, "unit": measurement.unit, "analyte": analyte, "highest": highest}


def bound_needed(text: str) -> str:
    """Which of `limit` and `cut` a word is read with, if either."""
    word = _word(text)
    return "cut" if word in _KIT_WORDS else "limit" if _BELOW_LIMIT.fullmatch(word) else ""


def in_normal_unit(measurement: Measurement) -> str:
    if measurement.value is None:
        return _("not measured")
    return f"{measurement.comparator}{rounded(measurement.value)} {measurement.unit}"


def rounded(value: float) -> str:
    """To four figures, without an exponent."""
    return f"{Decimal(f'{value:.4g}'):f}"


def mean_and_cv(wells: Sequence[Measurement]) -> tuple[float | None, float | None]:
    """Of the wells that were measured. A bound among them leaves both unknown."""
    values = [well.value for well in wells if well.value is not None]
    if not values or any(well.comparator for well in wells):
        return None, None
    mean = fmean(values)
    return mean, stdev(values) / mean if len(values) > 1 and mean else None


def _plain(text: str) -> str:
    return text.translate(_PLAIN).strip().lower()


def _word(text: str) -> str:
    return re.sub(r"[\s.]", "", _plain(text))


def _number(analyte: str, text: str, digits: str, decimal_mark: str) -> Decimal:
    if grouped := re.fullmatch(r"[1-9][0-9]{0,2}([.,])[0-9]{3}", digits):
        mark = grouped[1]
        if mark == "," and decimal_mark == ".":
            return Decimal(digits.replace(",", ""))
        if mark != (decimal_mark or "."):
            message = _("“%(text)s” could mean %(small)s or %(large)s. Write the one you mean.")
            small, large = digits.replace(",", "."), digits.replace(mark, "")
            raise RefusedError(message % {"text": text, "small": small, "large": large}, analyte)
    if re.fullmatch(r"[0-9]*[.,]?[0-9]*", digits):
        return Decimal(digits.replace(",", "."))
    if grouped := re.fullmatch(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?!\1)[.,][0-9]+", digits):
        return Decimal(digits.replace(grouped[1], "").replace(",", "."))
    raise _not_a_result(analyte, text)


def _not_a_result(analyte: str, text: str) -> RefusedError:
    message = _("“%s” is not a result. Write it like 12.5, <0.2, >40, ND, QNS, low or high.")
    return RefusedError(message % text, analyte)
