from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from labeling.annotations.models import LabelledObject
from labeling.annotations.queue import take_frames_to_label
from labeling.errors import ConflictError, RefusedError
from labeling.footage.frames import correct_frame
from labeling.herd.pigs import save_pig
from labeling.review.services import review_label, take_frames_to_review
from tests.farm import add_frame, eye, label


def test_nobody_reviews_their_own_label_unless_the_farm_works_alone(admin):
    frame = add_frame(admin.farm)
    revision = label(admin, frame, eye())
    assert take_frames_to_review(admin, "eyes", count=1) == []
    with pytest.raises(PermissionDenied):
        review_label(admin, frame, revision=revision.uuid, verdict="accepted")
    admin.farm.works_alone = True
    assert take_frames_to_review(admin, "eyes", count=1) == [frame.pk]
    assert review_label(admin, frame, revision=revision.uuid, verdict="accepted").verdict == "accepted"


def test_a_label_sent_back_leaves_training_and_goes_first_to_its_author(vet, admin, reviewer):
    waiting, frame = add_frame(vet.farm), add_frame(vet.farm)
    revision = label(vet, frame, eye())
    with pytest.raises(RefusedError, match="Say what"):
        review_label(reviewer, frame, revision=revision.uuid, verdict="returned")
    review_label(reviewer, frame, revision=revision.uuid, verdict="returned", comment="Too wide")
    assert not LabelledObject.objects.exists()
    assert take_frames_to_label(admin, "eyes", count=2, exclude=[waiting.pk]) == []
    assert take_frames_to_label(vet, "eyes", count=2) == [frame.pk, waiting.pk]
    label(vet, frame, eye())
    assert take_frames_to_review(reviewer, "eyes", count=1) == [frame.pk]


def test_a_label_that_changed_meanwhile_is_not_accepted_unseen(vet, reviewer):
    frame = add_frame(vet.farm)
    seen = label(vet, frame, eye())
    label(vet, frame, eye("unreadable"))
    with pytest.raises(ConflictError):
        review_label(reviewer, frame, revision=seen.uuid, verdict="accepted")


def test_only_a_real_change_reopens_an_accepted_label(vet, reviewer):
    frame, shape = add_frame(vet.farm), eye()
    review_label(reviewer, frame, revision=label(vet, frame, shape).uuid, verdict="accepted")
    label(vet, frame, shape)
    assert frame.state == "accepted"
    label(vet, frame, shape | {"label": "late-estrus"})
    assert frame.state == "labelled"


def test_giving_an_accepted_frame_to_another_sow_reopens_it(vet, reviewer):
    frame = add_frame(vet.farm)
    review_label(reviewer, frame, revision=label(vet, frame, eye()).uuid, verdict="accepted")
    frame = correct_frame(vet, frame, pig=save_pig(vet, name="A1"))
    assert (frame.state, frame.review) == ("labelled", None)


def test_opening_a_frame_that_was_sent_back_does_not_shorten_its_authors_day(vet, reviewer):
    frame = add_frame(vet.farm)
    review_label(reviewer, frame, revision=label(vet, frame, eye()).uuid, verdict="returned", comment="Wide")
    take_frames_to_label(vet, "eyes", count=1)
    label(vet, frame, eye(), finished=False)
    assert frame.held_until > timezone.now() + timedelta(hours=23)
    label(vet, frame, eye())
    assert frame.review is None
