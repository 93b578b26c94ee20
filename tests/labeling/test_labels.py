import uuid
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from labeling.annotations.labels import save_label
from labeling.annotations.models import LabelledObject, Revision
from labeling.annotations.queue import take_frames_to_label
from labeling.errors import RefusedError
from labeling.footage.frames import correct_frame
from labeling.footage.models import Frame
from labeling.herd.pigs import save_pig
from labeling.review.timeline import labels_of, predictions_of
from tests.farm import add_frame, add_member, add_model, add_prelabel, eye, label, pig_mask
from tests.racing import race


def first_save(member, frame, shapes, key=None):
    return save_label(member, frame, uuid=key or uuid.uuid4(), based_on=None, finished=True, shapes=shapes)


def test_every_save_is_kept_and_only_a_finished_one_is_the_label(vet):
    frame = add_frame(vet.farm)
    draft = label(vet, frame, eye("pre-estrus"), finished=False)
    assert (frame.state, frame.head, frame.label) == ("started", draft, None)
    finished = label(vet, frame, eye("mid-estrus"))
    assert (frame.state, frame.label, finished.based_on) == ("labelled", finished, draft)
    assert [revision.shapes[0]["label"] for revision in frame.revisions.order_by("pk")] == [
        "pre-estrus",
        "mid-estrus",
    ]


def test_an_autosaved_correction_replaces_a_finished_label(vet):
    frame = add_frame(vet.farm)
    label(vet, frame, eye("pre-estrus"))
    label(vet, frame, eye("late-estrus"), finished=False)
    assert LabelledObject.objects.get().label == "late-estrus"


def test_one_save_sent_three_times_at_once_is_stored_once(vet):
    frame, key = add_frame(vet.farm), uuid.uuid4()
    outcomes = race(*[partial(first_save, vet, frame, [eye()], key)] * 3)
    assert sorted(is_new for _revision, is_new in outcomes) == [False, False, True]
    assert not Revision.objects.get().conflicted


def test_two_people_saving_at_once_both_keep_their_work(vet, admin):
    frame = add_frame(vet.farm)
    race(partial(first_save, vet, frame, [eye()]), partial(first_save, admin, frame, [eye()]))
    frame.refresh_from_db()
    assert sorted(frame.revisions.values_list("conflicted", flat=True)) == [False, True]
    assert not frame.label.conflicted


def test_provenance_is_worked_out_and_not_taken_on_trust(vet):
    frame, model = add_frame(vet.farm, "tags"), add_model(vet.farm, "tags")
    found = [add_prelabel(frame, model, pig_mask(left=left)).pk for left in (0, 10, 20)]
    revision = label(
        vet,
        frame,
        pig_mask(left=0, prelabel=found[0]),
        pig_mask("tag-lost", left=10, prelabel=found[1], provenance="approved"),
        pig_mask(left=21, prelabel=found[2]),
        pig_mask(left=40),
    )
    assert [(shape["provenance"], shape["origin"], shape["touches_edge"]) for shape in revision.shapes] == [
        ("approved", "prelabel", True),
        ("corrected", "own", False),
        ("corrected", "prelabel", False),
        ("drawn", "own", False),
    ]


@pytest.mark.parametrize(
    ("task", "shape", "cause"),
    [
        ("eyes", eye("tagged"), "is not one of"),
        ("eyes", eye(box=[60, 10, 20, 10]), "outside the image"),
        ("eyes", eye(box=[5, 5, 0, 10]), "empty"),
        ("eyes", eye(pig=10**9), "not on this farm"),
        ("eyes", eye(prelabel=10**9), "not one of this frame's"),
        ("tags", eye("tagged"), "needs a mask"),
        ("tags", pig_mask(mask={"size": [48, 64], "counts": "zzz"}), "not a valid"),
        ("tags", pig_mask(mask={"size": [64, 48], "counts": "0"}), "has the size"),
        ("tags", pig_mask(left=100), "empty"),
    ],
)
def test_a_bad_shape_is_refused_with_its_cause(vet, task, shape, cause):
    with pytest.raises(RefusedError, match=f"Shape 1 .*{cause}"):
        label(vet, add_frame(vet.farm, task), shape)
    assert not Revision.objects.exists()


def test_labels_and_predictions_follow_a_frame_to_its_right_sow(vet):
    wrong, right = save_pig(vet, name="A1"), save_pig(vet, name="A2")
    frame = add_frame(vet.farm, pig=wrong, taken_at=timezone.now())
    add_prelabel(frame, add_model(vet.farm), eye())
    label(vet, frame, eye())
    correct_frame(vet, frame, pig=right)
    assert [(labels_of(pig).count(), predictions_of(pig).count()) for pig in (wrong, right)] == [
        (0, 0),
        (1, 1),
    ]


def test_naming_a_mask_names_the_prediction_it_came_from(vet):
    gilt, frame = save_pig(vet, name="G1"), add_frame(vet.farm, "tags", taken_at=timezone.now())
    model = add_model(vet.farm, "tags")
    hers, _unnamed = add_prelabel(frame, model, pig_mask()), add_prelabel(frame, model, pig_mask(left=30))
    label(vet, frame, pig_mask("tag-lost", prelabel=hers.pk, pig=gilt.pk))
    assert [found.label for found in (*labels_of(gilt), *predictions_of(gilt))] == ["tag-lost", "tagged"]


def test_people_asking_at_once_get_different_frames(farm):
    frames = [add_frame(farm).pk for _ in range(12)]
    takers = [partial(take_frames_to_label, add_member(farm, "labeller"), "eyes", count=3) for _ in range(4)]
    assert sorted(pk for taken in race(*takers) for pk in taken) == frames


def test_a_frame_that_someone_walked_away_from_comes_back(vet, admin):
    frame = add_frame(vet.farm)
    take_frames_to_label(vet, "eyes", count=1)
    assert take_frames_to_label(admin, "eyes", count=1) == []
    Frame.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    assert take_frames_to_label(admin, "eyes", count=1) == [frame.pk]


def test_a_label_names_the_prediction_even_if_all_of_it_was_rejected(vet):
    frame = add_frame(vet.farm)
    prediction = add_prelabel(frame, add_model(vet.farm), eye()).prediction
    save_label(
        vet, frame, uuid=uuid.uuid4(), based_on=None, finished=False, shapes=[], prelabels_visible=True
    )
    assert label(vet, frame, eye()).prediction == prediction
