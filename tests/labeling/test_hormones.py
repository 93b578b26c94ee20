from contextlib import suppress
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import RefusedError
from labeling.herd.pigs import save_pig
from labeling.hormones.models import LabResult
from labeling.hormones.services import Reading, record_draw, standing_results, withdraw_result
from labeling.hormones.values import Measurement, read_measurement

DRAWN = datetime(2026, 3, 10, 7, tzinfo=UTC)


@pytest.mark.parametrize(
    ("analyte", "text", "unit", "expected"),
    [
        ("E2", "100", "pmol/L", Measurement("", 27.238, "pg/mL")),
        ("P4", "> 40", "NG/ML", Measurement(">", 40, "ng/mL")),
        ("P4", "<0,2", "ug/L", Measurement("<", 0.2, "ng/mL")),
        ("P4", "10", "nmol/l", Measurement("", 3.1447, "ng/mL")),
        ("P4", "0,125", "ng/mL", Measurement("", 0.125, "ng/mL")),
        ("P4", "\uff1c\uff12", "ng/mL", Measurement("<", 2, "ng/mL")),
        ("LH", "3", "IU/L", Measurement("", 3, "mIU/mL")),
    ],
)
def test_results_are_brought_to_one_unit(analyte, text, unit, expected):
    assert read_measurement(analyte, text, unit) == expected


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("1,250", "pg/mL", "could mean 1.250 or 1250"),
        ("-3", "pg/mL", "not a result"),
        ("nan", "pg/mL", "not a result"),
        ("10\N{SUPERSCRIPT TWO}", "pg/mL", "not a result"),
        ("3", "mIU/mL", "cannot be given in"),
    ],
)
def test_unclear_results_are_refused(text, unit, cause):
    with pytest.raises(RefusedError, match=cause):
        read_measurement("E2", text, unit)


@settings(derandomize=True, deadline=None)
@given(st.decimals(0, 9999, places=2), st.sampled_from(".,"), st.sampled_from(["", "<", ">"]))
def test_either_decimal_mark_gives_the_number(number, mark, comparator):
    text = comparator + f"{number:f}".replace(".", mark)
    assert read_measurement("P4", text, "ng/mL") == Measurement(comparator, float(number), "ng/mL")


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=20) | st.text("0123456789.,<> e-", max_size=8))
def test_any_text_is_a_number_or_a_refusal(text):
    with suppress(RefusedError):
        assert 0 <= (read_measurement("E2", text, "pg/mL").value or 0) < 1e150


def test_a_draw_is_saved_whole_or_not_at_all_and_only_once(vet):
    sow = save_pig(vet, name="A1")
    good, bad = Reading("E2", "110", "pmol/L"), Reading("P4", "high", "ng/mL")
    with pytest.raises(RefusedError):
        record_draw(vet, sow, drawn=DRAWN, readings=[good, bad])
    assert not LabResult.objects.exists()
    for _ in range(2):
        record_draw(vet, sow, drawn=DRAWN, readings=[good])
    assert (LabResult.objects.get().reported, LabResult.objects.get().unit) == ("110 pmol/L", "pg/mL")


def test_a_date_alone_stands_for_the_farms_whole_day(vet):
    readings = [Reading("LH", "1", "ng/mL")]
    [result] = record_draw(vet, save_pig(vet, name="A1"), drawn=date(2026, 7, 1), readings=readings)
    assert (result.drawn_at, result.time_known) == (datetime(2026, 7, 1, 10, tzinfo=UTC), False)


@pytest.mark.parametrize("drawn", [date(2999, 1, 1), DRAWN.replace(year=2999), date(26, 3, 10)])
def test_a_draw_at_an_impossible_time_is_refused(vet, drawn):
    with pytest.raises(RefusedError, match=r"future|too long ago"):
        record_draw(vet, save_pig(vet, name="A1"), drawn=drawn, readings=[Reading("LH", "1", "ng/mL")])


def test_a_withdrawn_result_stays_on_record(vet):
    [result] = record_draw(vet, save_pig(vet, name="A1"), drawn=DRAWN, readings=[Reading("LH", "1", "ng/mL")])
    withdraw_result(vet, result)
    assert (standing_results(vet.farm).count(), LabResult.objects.count()) == (0, 1)


def test_a_second_value_for_one_draw_is_not_added_beside_the_first(vet):
    sow = save_pig(vet, name="A1")
    record_draw(vet, sow, drawn=DRAWN, readings=[Reading("P4", "1", "ng/mL")])
    with pytest.raises(RefusedError, match="already on record as 1 ng/mL"):
        record_draw(vet, sow, drawn=DRAWN, readings=[Reading("P4", "30", "ng/mL")])
