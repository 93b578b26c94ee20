from datetime import date

import pytest

from labeling.errors import RefusedError
from labeling.herd.identifiers import add_identifier, correct_identifier, delete_identifier, end_identifier
from labeling.herd.pigs import find_pigs, pig_wearing, save_pig
from labeling.herd.wearers import AmbiguousTagError, UnknownTagError, Wearers
from tests.labeling.herd.barn import enter, march


def test_retagging_on_a_past_date_leaves_the_old_number_hers_until_then(vet):
    sow = save_pig(vet, name="7")
    old = sow.identifiers.get()
    add_identifier(
        vet, sow, kind="visual", value="8", ear="left", since=march(10), replaces=old, reason="lost"
    )
    wearers = Wearers(vet.farm)
    assert wearers.pig_id("7", march(9)) == wearers.pig_id("8", march(10)) == sow.pk
    for text, when in (("7", march(10)), ("8", march(9))):
        with pytest.raises(UnknownTagError):
            wearers.pig_id(text, when)
    assert find_pigs(vet.farm, "7").get().name == "8"
    assert sow.identifiers.get(value="7").reason == "lost"


def test_a_tag_lost_on_a_day_is_hers_for_all_of_that_day(vet):
    sow = save_pig(vet, name="7")
    end_identifier(vet, sow.identifiers.get(), until=date(2026, 3, 10), reason="lost")
    assert Wearers(vet.farm).pig_id("7", march(10, 20)) == sow.pk
    save_pig(vet, name="7")
    with pytest.raises(AmbiguousTagError):
        Wearers(vet.farm).pig_id("7", march(10, 20))
    assert save_pig(vet, sow, name="7", breed="Duroc").identifiers.count() == 1


def test_no_number_is_on_two_pigs_at_any_past_time(vet):
    old, other = save_pig(vet, name="7"), save_pig(vet, name="9")
    enter(vet, old, "removal", march(10))
    with pytest.raises(RefusedError, match="7 wore the tag 7 until 10 Mar 2026"):
        add_identifier(vet, other, kind="visual", value="7", since=march(9))
    tag = add_identifier(vet, other, kind="visual", value="7", since=march(11))
    for since in (None, march(9)):
        with pytest.raises(RefusedError, match="wore the tag"):
            correct_identifier(vet, tag, value="7", ear="", since=since, until=None, reason="")
    with pytest.raises(RefusedError, match="before it was put on"):
        end_identifier(vet, tag, until=march(10), reason="lost")


def test_a_notch_can_be_shared_and_then_names_nobody(vet):
    sows = [save_pig(vet, name=name) for name in "AB"]
    add_identifier(vet, sows[0], kind="notch", value="14 - 6")
    assert pig_wearing(vet.farm, "14-6") == sows[0]
    add_identifier(vet, sows[1], kind="notch", value="14-6")
    for look_up in (lambda: pig_wearing(vet.farm, "14-6"), lambda: Wearers(vet.farm).pig_id("14-6")):
        with pytest.raises(AmbiguousTagError):
            look_up()


def test_a_mistyped_number_is_corrected_and_her_last_cannot_be_deleted(vet):
    sow = save_pig(vet, name="71", rfid="982000123456789")
    visual, rfid = sow.identifiers.order_by("pk")
    correct_identifier(vet, visual, value="17", ear="right", since=None, until=None, reason="")
    assert find_pigs(vet.farm, "8000F580075BCD15").get().name == "17"
    assert not find_pigs(vet.farm, "71")
    delete_identifier(vet, rfid)
    with pytest.raises(RefusedError, match="without any number"):
        delete_identifier(vet, visual)
