import pytest

from labeling.errors import RefusedError
from labeling.footage import bulk
from labeling.footage.models import Frame
from labeling.herd.pigs import save_pig
from labeling.herd.places import save_camera, save_pen
from tests.farm import add_frame, add_member, eye, label


def test_a_sow_is_set_only_on_this_farms_eye_frames(vet, stranger):
    eyes, _pen, _theirs = add_frame(vet.farm), add_frame(vet.farm, "tags"), add_frame(stranger.farm)
    sow = save_pig(vet, name="A1")
    assert bulk.apply_to_frames(vet, Frame.objects.all(), action="pig", pig=sow) == 1
    assert Frame.objects.get(pig=sow) == eyes


def test_a_camera_brings_its_pen(vet):
    add_frame(vet.farm, "tags")
    camera = save_camera(vet, name="Door", pen=save_pen(vet, name="First"))
    bulk.apply_to_frames(vet, Frame.objects.all(), action="camera", camera=camera)
    assert Frame.objects.get().pen == camera.pen


def test_a_field_left_empty_does_not_wipe_what_frames_had(vet):
    add_frame(vet.farm, pig=save_pig(vet, name="A1"))
    with pytest.raises(RefusedError, match="Say what"):
        bulk.apply_to_frames(vet, Frame.objects.all(), action="pig")
    assert Frame.objects.get().pig


def test_removal_spares_labelled_frames_and_other_peoples_uploads(vet):
    labelled, _waiting = add_frame(vet.farm), add_frame(vet.farm)
    label(vet, labelled, eye())
    assert bulk.apply_to_frames(add_member(vet.farm, "labeller"), Frame.objects.all(), action="remove") == 0
    assert bulk.apply_to_frames(vet, Frame.objects.all(), action="remove") == 1
    assert Frame.objects.get() == labelled


def test_too_many_frames_are_refused_before_any_is_changed(vet, monkeypatch):
    monkeypatch.setattr(bulk, "MAX_FRAMES", 1)
    add_frame(vet.farm), add_frame(vet.farm)
    with pytest.raises(RefusedError, match="at most 1"):
        bulk.apply_to_frames(vet, Frame.objects.all(), action="remove")
    assert Frame.objects.count() == 2
