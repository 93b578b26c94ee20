from datetime import UTC, date, datetime

import pytest

from labeling.herd.models import Identifier, Pig
from labeling.herd.numbers import MangledTagError
from labeling.herd.pigs import pig_wearing, save_pig
from labeling.herd.provisional import add_provisional_pigs, remove_unused_pigs
from labeling.herd.wearers import AmbiguousTagError, UnknownTagError, Wearers
from tests.farm import add_frame
from tests.labeling.herd.barn import enter, march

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


def test_a_typed_tag_names_who_wore_it_when_the_pictures_were_taken(vet):
    culled = save_pig(vet, name="7")
    enter(vet, culled, "removal", march(10))
    assert pig_wearing(vet.farm, "7") == culled
    gilt = save_pig(vet, name="7")
    for times, sow in (([march(9), None], culled), ([march(11)], gilt), ([None], gilt)):
        assert pig_wearing(vet.farm, "7", times) == sow
    with pytest.raises(AmbiguousTagError):
        pig_wearing(vet.farm, "7", [march(9), march(11)])
    save_pig(vet, gilt, name="8")
    assert pig_wearing(vet.farm, "8", [march(11)]) == gilt


def test_an_electronic_tag_stored_before_its_range_was_checked_is_found(vet):
    sow = save_pig(vet, name="7")
    sow.identifiers.create(farm=vet.farm, kind="rfid", value="123456789012345")
    assert Wearers(vet.farm).pig_id("123 456789012345") == sow.pk
    assert save_pig(vet, sow, name="7", rfid="123456789012345", breed="Duroc").rfid == "123456789012345"
