from contextlib import suppress
from fractions import Fraction
from math import sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import RefusedError
from labeling.hormones.units import UNITS, unit_named
from labeling.hormones.values import Measurement, mean_and_cv, read_measurement, unit_query, without_unit

GRAMS_PER_MOLE = {"E2": Fraction("272.38"), "P4": Fraction("314.47")}
PREFIXES = {"p": -12, "n": -9, "µ": -6, "m": -3, "d": -1, "": 0}


def per_litre(analyte, unit):
    """From the SI prefixes alone, so that it checks the table."""
    amount, volume = unit.split("/")
    base = next(base for base in ("mol", "g", "IU") if amount.endswith(base))
    power = PREFIXES[amount.removesuffix(base)] - PREFIXES[volume.removesuffix("L")]
    return Fraction(10) ** power * (GRAMS_PER_MOLE[analyte] if base == "mol" else 1)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.decimals(0, 9999, places=2), st.sampled_from(".,"), st.sampled_from(["", "<", ">"]))
def test_every_unit_converts_exactly_with_either_decimal_mark(number, mark, comparator):
    for analyte, units in UNITS.items():
        for unit in units:
            read = read_measurement(analyte, comparator + f"{number:f}".replace(".", mark), unit)
            exact = Fraction(number) * per_litre(analyte, unit) / per_litre(analyte, read.unit)
            assert (read.comparator, read.value) == (comparator, float(exact))
            assert ("IU" in unit) == ("IU" in read.unit)


@pytest.mark.parametrize(
    ("unit", "spellings"),
    [
        (
            "ng/mL",
            ["NG/ML", "ng / ml", "ng·mL⁻¹", "ng ml-1", "ng.ml^-1", "(ng/ml)", "ng per ml", "ng\uff0fml"],
        ),
        ("µg/L", ["ug/l", "\N{GREEK SMALL LETTER MU}g/L", "mcg/L"]),
        ("pmol/L", ["pM", "pmol l-1"]),
        ("IU/L", ["U/L", "I.U./l"]),
        (None, ["", "mg/dL", "ng", "mL"]),
    ],
)
def test_units_in_their_usual_spellings(unit, spellings):
    assert {unit_named(spelling) for spelling in spellings} == {unit}


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["<2", "< 2,0", "\uff1c\uff12"], Measurement("<", 2, "ng/mL")),
        (["≤2", "<=2", "=< 2", "≦2"], Measurement("≤", 2, "ng/mL")),
        ([">40"], Measurement(">", 40, "ng/mL")),
        (["≥ 40", ">=40", "⩾40"], Measurement("≥", 40, "ng/mL")),
        (["0,125", ".125", "1.25E-1", "=0.125", "125 pg/ml"], Measurement("", 0.125, "ng/mL")),
        (["1,234.5", "1.234,5"], Measurement("", 1234.5, "ng/mL")),
        (["ND", "n.d.", "BLQ", "<LOD", "< LLOQ", "未检出"], Measurement("<", 0.2, "ng/mL")),
        (["", " ", "QNS", "Haemolysed", "hemolyzed", "n/a"], Measurement("", None, "ng/mL")),
        (["low", "LOW"], Measurement("<", 5, "ng/mL", qualitative=True)),
        (["high"], Measurement(">", 5, "ng/mL", qualitative=True)),
    ],
)
def test_what_labs_write(texts, expected):
    assert {read_measurement("P4", text, "ng/mL", limit="0,2", cut="5") for text in texts} == {expected}


def test_a_limit_is_converted_with_its_unit():
    assert read_measurement("P4", "ND", "nmol/L", limit="1") == Measurement("<", 0.31447, "ng/mL")


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("1,250", "pg/mL", "could mean 1.250 or 1250"),
        *((text, "pg/mL", "not a result") for text in ["-3", "nan", "10²", "1.2.3", "3-5", "1 2", "9" * 99]),
        ("3", "mIU/mL", "cannot be given in"),
        ("3", "", "has no unit"),
        ("ND", "pg/mL", "needs the assay's lower limit"),
        ("high", "pg/mL", "needs the kit's cut"),
    ],
)
def test_unclear_results_are_refused(text, unit, cause):
    with pytest.raises(RefusedError, match=cause):
        read_measurement("E2", text, unit)


def test_a_known_decimal_mark_settles_three_digits():
    values = [read_measurement("E2", "1,250", "pg/mL", decimal_mark=mark).value for mark in ",."]
    assert values == [1.25, 1250]
    with pytest.raises(RefusedError, match="could mean"):
        read_measurement("E2", "1.250", "pg/mL", decimal_mark=",")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(max_size=20) | st.text("0123456789.,<>= e-ng/ml", max_size=8), st.text("01.<ND", max_size=3))
def test_any_text_is_a_result_or_a_refusal(text, limit):
    with suppress(RefusedError):
        read = read_measurement("E2", text, "pg/mL", limit=limit)
        assert 0 <= (read.value or 0) < 1e150
        number, own_unit = without_unit(text)
        assert read_measurement("E2", number, own_unit or "pg/mL", limit=limit) == read


@pytest.mark.parametrize(
    ("analyte", "unit", "highest"), [("P4", "ng/mL", 100), ("E2", "pg/mL", 200), ("LH", "ng/mL", 30)]
)
def test_values_that_suggest_the_wrong_unit(analyte, unit, highest):
    assert not unit_query(analyte, Measurement("", highest, unit))
    assert "Is the unit right?" in unit_query(analyte, Measurement("", highest + 1, unit))


def test_neither_activity_nor_a_wide_bound_is_taken_for_a_mass():
    assert not unit_query("LH", Measurement("", 500, "mIU/mL"))
    assert mean_and_cv([Measurement("<", 0.2, "ng/mL"), Measurement("", 0.3, "ng/mL")]) == (None, None)


def test_the_cv_of_a_pair():
    wells = [Measurement("", value, "ng/mL") for value in (9, 11, None)]
    assert mean_and_cv(wells) == pytest.approx((10, sqrt(2) * 2 / 20))
    assert mean_and_cv(wells[:1]) == (9, None)
