from datetime import date

import pytest
from django.core.exceptions import PermissionDenied

from labeling.errors import RefusedError
from labeling.herd.models import Pig
from labeling.herd.pigs import find_pigs, pig_wearing, save_pig
from labeling.herd.places import save_pen
from labeling.history.models import HistoryEntry


def test_a_retagged_pig_keeps_her_key_and_frees_her_number(vet):
    sow = save_pig(vet, name="A1")
    save_pig(vet, sow, name="B2")
    newcomer = save_pig(vet, name="a1")
    assert set(find_pigs(vet.farm, "A1")) == {sow, newcomer}
    assert (pig_wearing(vet.farm, "A1"), pig_wearing(vet.farm, "b2")) == (newcomer, sow)
    assert newcomer.identifiers.get().since == sow.identifiers.get(value="A1").until
    assert HistoryEntry.objects.filter(details__name=["A1", "B2"], actor=vet.user).exists()


def test_two_pigs_on_one_farm_cannot_wear_one_tag(vet, stranger):
    save_pig(vet, name="A1", rfid="276 000123456789")
    save_pig(stranger, name="A1")
    for twin in ({"name": "a1"}, {"name": "A2", "rfid": "276.000123456789"}):
        with pytest.raises(RefusedError, match="already wears"):
            save_pig(vet, **twin)
    assert Pig.objects.filter(farm=vet.farm).count() == 1


def test_a_move_ends_one_placement_as_the_next_begins(vet):
    first, second = save_pen(vet, name="First"), save_pen(vet, name="Second")
    sow = save_pig(vet, name="A1", pen=first)
    sow = save_pig(vet, sow, name="A1", pen=second, stall="4")
    before, after = sow.placements.order_by("pk")
    assert (before.pen, before.since, before.until) == (first, None, after.since)
    assert (sow.pen, sow.stall) == (second, "4")


@pytest.mark.parametrize(
    ("details", "field"),
    [
        ({"rfid": "12345"}, "rfid"),
        ({"birth_date": date(2999, 1, 1)}, "birth_date"),
        ({"birth_date": date(26, 1, 1)}, "birth_date"),
        ({"stall": "4"}, "pen"),
    ],
)
def test_impossible_details_are_refused(vet, details, field):
    with pytest.raises(RefusedError) as refusal:
        save_pig(vet, name="A1", **details)
    assert refusal.value.field == field
    assert not Pig.objects.exists()


def test_a_pig_cannot_stand_in_another_farms_pen(vet, stranger):
    with pytest.raises(PermissionDenied):
        save_pig(vet, name="A1", pen=save_pen(stranger, name="Theirs"))
