from datetime import UTC, date, datetime

import pytest

from labeling.herd.models import Identifier, Pig
from labeling.herd.numbers import MangledTagError
from labeling.herd.pigs import save_pig
from labeling.herd.provisional import add_provisional_pigs, remove_unused_pigs
from labeling.herd.wearers import AmbiguousTagError, UnknownTagError, Wearers
from tests.farm import add_frame

NOON = datetime(2026, 3, 10, 12, tzinfo=UTC)


def test_look_ups_make_no_query_and_take_any_spelling(vet, django_assert_num_queries):
    sow = save_pig(vet, name="Ab 1", rfid="982000123456789")
    with django_assert_num_queries(1):
        wearers = Wearers(vet.farm)
        spellings = [" ab  1", "\uff21b 1", "982 000123456789", "8000F580075BCD15", "3D6.00075BCD15"]
        assert {wearers.pig_id(text, NOON) for text in spellings} == {sow.pk}


def test_a_number_that_changed_wearer_needs_a_time_on_that_day(vet):
    old = save_pig(vet, name="7")
    Identifier.objects.update(until=NOON)
    new = save_pig(vet, name="7")
    wearers = Wearers(vet.farm)
    asked = (date(2026, 3, 9), NOON.replace(hour=11), NOON, date(2026, 3, 11))
    assert [wearers.pig_id("7", when) for when in asked] == [old.pk, old.pk, new.pk, new.pk]
    with pytest.raises(AmbiguousTagError):
        wearers.pig_id("7", NOON.date())


@pytest.mark.parametrize(
    "text",
    ["9.82E+14", "9,82e+14", "982000000000000", "42", "1,041", "1.041", "1 041", "14-Jun", "2026-06-14"],
)
def test_what_a_spreadsheet_mangled_is_refused_and_makes_no_pig(vet, text):
    save_pig(vet, name="0042")
    save_pig(vet, name="1041")
    with pytest.raises(MangledTagError):
        Wearers(vet.farm).pig_id(text, NOON)
    assert add_provisional_pigs(vet, [(text, NOON)]) == []


def test_a_provisional_pig_wears_her_number_only_while_it_was_free(vet, stranger):
    save_pig(stranger, name="8")
    old = save_pig(vet, name="7")
    old.identifiers.update(until=NOON)
    with pytest.raises(UnknownTagError, match="another time"):
        Wearers(vet.farm).pig_id("7")
    april = date(2026, 4, 1)
    seen = [("7", april), ("7", date(2026, 1, 1)), ("8", april), (" 8", NOON), ("982 000123456789", april)]
    seven, eight, chipped = add_provisional_pigs(vet, seen)
    assert (seven.identifiers.get().since, eight.provisional, chipped.rfid) == (NOON, True, "982000123456789")
    assert add_provisional_pigs(vet, seen) == []

    add_frame(vet.farm, pig=eight)
    assert remove_unused_pigs(vet, Pig.objects.filter(provisional=True)) == 2
    assert set(Pig.objects.filter(farm=vet.farm)) == {old, eight}
