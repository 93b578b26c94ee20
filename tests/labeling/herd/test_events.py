from datetime import date, timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from labeling.errors import RefusedError
from labeling.herd.events import Entry, record_events, standing_events, withdraw_events
from labeling.herd.pigs import save_pig
from labeling.herd.wearers import Wearers
from labeling.staging.models import FrameStage
from tests.labeling.herd.barn import enter, everything, march, move, places_of, shoot


def test_a_row_is_entered_once_in_a_fixed_number_of_queries(vet, django_assert_max_num_queries):
    entries = [Entry(save_pig(vet, name=str(number)).pk, "weaning", date(2026, 3, 1)) for number in range(30)]
    with django_assert_max_num_queries(14):
        entered = record_events(vet, entries)
    assert record_events(vet, entries + entries[:1])[:30] == entered
    assert standing_events(vet.farm).count() == 30
    assert (entered[0].at, entered[0].time_known) == (march(1, 11), False)


@pytest.mark.parametrize(
    ("kind", "details", "field"),
    [
        ("back-pressure", {}, "finding"),
        ("weaning", {"finding": "pregnant"}, "finding"),
        ("weaning", {"at": date(2999, 1, 1)}, "at"),
        ("weaning", {"at": date(2024, 1, 1)}, "at"),
        ("weaning", {"until": date(2026, 3, 9)}, "until"),
        ("treatment", {"finding": "altrenogest", "until": date(2026, 2, 1)}, "until"),
        ("treatment", {"finding": "altrenogest", "until": date.max}, "until"),
        ("party", {}, "kind"),
    ],
)
def test_one_impossible_event_stops_them_all(vet, kind, details, field):
    sow = save_pig(vet, name="7", birth_date=date(2025, 1, 1))
    with pytest.raises(RefusedError) as refusal:
        record_events(
            vet, [Entry(sow.pk, "farrowing", march(1)), Entry(sow.pk, kind, **{"at": march(5), **details})]
        )
    assert refusal.value.field == field
    assert not standing_events(vet.farm)


def test_only_herd_keepers_enter_events_and_only_for_their_pigs(vet, reviewer, stranger):
    sow = save_pig(vet, name="7")
    with pytest.raises(PermissionDenied):
        enter(reviewer, sow, "weaning", march(1))
    with pytest.raises(RefusedError):
        enter(stranger, sow, "weaning", march(1))
    enter(vet, sow, "weaning", march(1))
    assert withdraw_events(stranger, sow.events.all()) == 0


def test_an_event_and_its_withdrawal_restage_her_frames(vet, camera):
    sow = save_pig(vet, name="7")
    shoot(camera, march(10), pig=sow)
    enter(vet, sow, "farrowing", march(5))
    assert FrameStage.objects.get().stage == "not-estrus"
    withdraw_events(vet, sow.events.all())
    assert FrameStage.objects.get().stage == "unknown"


@pytest.mark.parametrize("when", [march(10), date(2026, 3, 10)])
def test_withdrawing_a_removal_gives_back_her_place_and_numbers(vet, pen, when):
    sow = save_pig(vet, name="7", rfid="982000123456789", pen=pen, stall="1")
    move(vet, sow, pen, "2", when)
    before = everything("HerdEvent")
    enter(vet, sow, "removal", when, finding="culled")
    sow.refresh_from_db()
    assert (sow.pen, sow.rfid, sow.removed_at.date()) == (None, "", date(2026, 3, 10))
    withdraw_events(vet, sow.events.all())
    assert everything("HerdEvent") == before


def test_a_removals_date_can_be_put_right_after_her_number_was_reused(vet, pen):
    old = save_pig(vet, name="7", pen=pen)
    enter(vet, old, "removal", march(10))
    new = save_pig(vet, name="7")
    withdraw_events(vet, old.events.all())
    assert Wearers(vet.farm).pig_id("7") == new.pk
    assert places_of(old) == [("", None, None)]
    enter(vet, old, "removal", march(8))
    assert old.identifiers.values_list("until", "reason").get() == (march(8), "removal")


def test_nothing_happens_to_her_after_her_removal(vet, pen):
    sow = save_pig(vet, name="7")
    enter(vet, sow, "weaning", march(10))
    move(vet, sow, pen, "1", march(12))
    for day, cause in ((9, "Weaning"), (11, "moved or tagged")):
        with pytest.raises(RefusedError, match=cause):
            enter(vet, sow, "removal", march(day))
    enter(vet, sow, "removal", date(2026, 3, 13))
    enter(vet, sow, "treatment", march(13, 20), finding="other")
    for kind, at in (("insemination", march(14)), ("removal", march(13))):
        with pytest.raises(RefusedError, match="cannot have both"):
            enter(vet, sow, kind, at)


def test_a_number_freed_today_can_be_given_out_today(vet):
    today = timezone.localdate(timezone=vet.farm.zone)
    enter(vet, save_pig(vet, name="7"), "removal", today)
    gilt = save_pig(vet, name="7", since=today)
    assert Wearers(vet.farm).pig_id("7", today + timedelta(days=1)) == gilt.pk
