from datetime import date

import pytest
from django.apps import apps

from labeling.annotations.models import Revision
from labeling.errors import RefusedError
from labeling.footage.uploads import start_upload
from labeling.herd.events import withdraw_events
from labeling.herd.merging import NOT_MOVED, merge_pigs, undo_merge
from labeling.herd.models import Pig
from labeling.herd.pigs import find_pigs, pig_wearing, save_pig
from labeling.herd.places import set_view
from labeling.herd.provisional import add_provisional_pigs, relations_to_pig
from labeling.hormones.models import LabResult
from labeling.hormones.services import Reading, record_draw, withdraw_result
from labeling.staging.models import FrameStage
from tests.farm import add_frame, add_model, add_prelabel, eye, label
from tests.labeling.herd.barn import enter, everything, eyes_in, march, move, places_of, shoot, sows_of
from tests.labeling.test_training import freeze, label_sows


@pytest.fixture
def twins(vet, pen):
    """She lost her tag, and was entered again under a new one."""
    kept = save_pig(vet, name="7", parity=0, pen=pen, stall="1")
    [merged] = add_provisional_pigs(vet, [("70", march(10))])
    save_pig(vet, merged, name="70", breed="Duroc", parity=3, provisional=True)
    move(vet, merged, pen, "2", march(10))
    return merged, kept


def test_everything_moves_and_undoing_puts_it_all_back(vet, pen, camera, twins):
    merged, kept = twins
    set_view(vet, camera, pen=pen, stall="2")
    record_draw(vet, merged, drawn=march(12), readings=[Reading("P4", "30", "ng/mL")])
    enter(vet, merged, "weaning", date(2026, 3, 2))
    start_upload(vet, task="eyes", pig=merged)
    hers, by_stall, kepts = (
        shoot(camera, march(12), pig=merged),
        shoot(camera, march(12)),
        shoot(camera, march(12), pig=kept),
    )
    shared = add_frame(vet.farm)
    add_prelabel(hers, add_model(vet.farm), eye())
    revision = label(vet, shared, eye(pig=merged.pk))
    enter(vet, kept, "removal", date(2026, 3, 20))
    before = everything("PigMerge")

    merge = merge_pigs(vet, merged, into=kept)
    left = {
        relation.related_model.__name__
        for relation in relations_to_pig()
        if relation.related_model._base_manager.filter(**{relation.field.name: merged})
    }
    assert left == {"PigMerge", "ResultsSeen"}
    assert (sows_of(hers, by_stall), eyes_in(shared)) == ([kept, kept], [kept])
    assert Revision.objects.get(pk=revision.pk).shapes[0]["pig"] == merged.pk
    assert FrameStage.objects.get(frame=kepts).stage == "not-estrus"
    assert places_of(kept) == [("1", None, march(10)), ("2", march(10), march(20, 11))]
    assert find_pigs(vet.farm, "70").values_list("name", "breed", "parity").get() == ("7", "Duroc", 0)
    assert not kept.identifiers.filter(until=None)

    undo_merge(vet, merge)
    assert everything("PigMerge") == before


def test_no_kind_of_row_can_clash_or_be_missed_in_a_merge():
    for model in set(apps.get_app_config("labeling").get_models()) - NOT_MOVED:
        assert not any(field.related_model is Pig for field in model._meta.many_to_many), model
        to_pig = {field.name for field in model._meta.fields if field.related_model is Pig}
        unique = {
            name for constraint in model._meta.constraints for name in getattr(constraint, "fields", ())
        }
        assert not to_pig & (unique | {field.name for field in model._meta.fields if field.unique}), model


def test_a_label_that_names_a_merged_pig_can_still_be_corrected(vet, twins):
    merged, kept = twins
    frame, shape = add_frame(vet.farm), eye(pig=merged.pk)
    label(vet, frame, shape)
    merge = merge_pigs(vet, merged, into=kept)
    label(vet, frame, shape | {"label": "unreadable"})
    assert eyes_in(frame) == [kept]
    undo_merge(vet, merge)
    assert eyes_in(frame) == [merged]


def test_what_was_entered_since_stays_but_a_correction_follows_its_result(vet, pen, twins):
    merged, kept = twins
    [result] = record_draw(vet, merged, drawn=march(12), readings=[Reading("P4", "3", "ng/mL")])
    merge = merge_pigs(vet, merged, into=kept)
    correction = LabResult.objects.get()
    correction.pk, correction.replaces = None, result
    correction.save()
    move(vet, kept, pen, "3", march(15))
    enter(vet, kept, "removal", march(18))
    undo_merge(vet, merge)
    assert merged.results.count() == 2
    assert places_of(kept) == [("1", None, march(15)), ("3", march(15), march(18))]
    assert places_of(merged) == [("2", march(10), march(15))]
    assert pig_wearing(vet.farm, "70") == merged


def test_merges_in_a_chain_are_undone_last_first(vet, pen, twins):
    merged, kept = twins
    third, frame = save_pig(vet, name="9", pen=pen, stall="5"), add_frame(vet.farm)
    label(vet, frame, eye(pig=merged.pk))
    before = everything("PigMerge")
    first, second = merge_pigs(vet, merged, into=kept), merge_pigs(vet, kept, into=third)
    assert eyes_in(frame) == [third]
    with pytest.raises(RefusedError, match="Undo that merge first"):
        undo_merge(vet, first)
    with pytest.raises(RefusedError, match="merged or deleted"):
        merge_pigs(vet, third, into=merged)
    undo_merge(vet, second)
    undo_merge(vet, first)
    assert everything("PigMerge") == before
    with pytest.raises(RefusedError, match="already been undone"):
        undo_merge(vet, first)


def test_records_that_cannot_be_one_pigs_are_not_merged(vet, twins):
    merged, kept = twins
    enter(vet, kept, "removal", march(5))
    for other, cause in (
        (kept, "another pig"),
        (save_pig(vet, name="B", sex="male"), "sex"),
        (merged, "moved"),
    ):
        with pytest.raises(RefusedError, match=cause):
            merge_pigs(vet, other, into=kept)
    withdraw_events(vet, kept.events.all())
    merge_pigs(vet, merged, into=kept)


@pytest.mark.parametrize("kept_side", ["train", "test"])
def test_a_merged_sow_is_never_on_both_sides_of_a_split(vet, kept_side):
    label_sows(vet, 10)
    first = freeze(vet)
    by_side = {side: first.items.filter(side=side).first().frame.pig for side in ("train", "test")}
    kept = by_side.pop(kept_side)
    merge = merge_pigs(vet, by_side.popitem()[1], into=kept)
    label(vet, add_frame(vet.farm, pig=kept), eye())
    second = freeze(vet)
    assert list(second.items.filter(frame__pig=kept).values_list("side", flat=True)) == ["train"] * 3
    assert second.left_out_frames == 2
    undo_merge(vet, merge)
    third = freeze(vet)
    assert not set(third.train_groups) & set(third.test_groups)


def test_two_results_for_one_draw_do_not_become_duplicate_wells(vet, twins):
    merged, kept = twins
    for pig, value in ((merged, "30"), (kept, "0.4")):
        record_draw(vet, pig, drawn=march(12), readings=[Reading("P4", value, "ng/mL")])
    with pytest.raises(RefusedError, match="P4 on 12 Mar 2026"):
        merge_pigs(vet, merged, into=kept)
    withdraw_result(vet, merged.results.get())
    merge_pigs(vet, merged, into=kept)
