"""A labeller at work while someone else changes the herd. On PostgreSQL the two really overlap."""

import time
from threading import Event

import pytest
from django.db import transaction

from labeling.annotations.models import LabelledObject
from labeling.footage.frames import correct_frame, lock_frame
from labeling.herd.merging import merge_pigs
from labeling.herd.pigs import save_pig
from labeling.herd.places import set_view
from labeling.hormones.services import Reading, record_draw
from tests.farm import add_frame, eye, label
from tests.labeling.herd.barn import HALVES, LEFT, enter, march, move, shoot, sows_of
from tests.racing import race

LUTEAL = [Reading("P4", "30", "ng/mL")]


def overlap(first, second, *, then=lambda: None):
    """`second` starts while the transaction of `first` is open, which goes on with `then`."""
    begun = Event()

    @transaction.atomic
    def lead():
        first()
        begun.set()
        time.sleep(0.3)
        then()

    def follow():
        assert begun.wait(30)
        second()

    assert race(lead, follow) == [None, None]


@pytest.mark.parametrize("first", ["frame held", "label saved", "herd changed"])
@pytest.mark.parametrize("change", ["result", "move", "removal", "merge", "merge of the sow named"])
def test_a_label_and_a_change_to_the_herd_both_take_effect(vet, admin, pen, camera, change, first):
    hers, other = save_pig(vet, name="1", pen=pen, stall="1"), save_pig(vet, name="2")
    named = save_pig(vet, name="3")
    record_draw(vet, other, drawn=march(12), readings=LUTEAL)
    frame = shoot(camera, march(12))
    set_view(vet, camera, pen=pen, regions=HALVES, frame=frame)

    @transaction.atomic
    def swap():
        move(admin, hers, pen, "2", march(5))
        move(admin, other, pen, "1", march(5))

    change_herd, sow = {
        "result": (lambda: record_draw(admin, hers, drawn=march(12), readings=LUTEAL), hers),
        "move": (swap, other),
        "removal": (lambda: enter(admin, hers, "removal", march(5)), None),
        "merge": (lambda: merge_pigs(admin, hers, into=other), other),
        "merge of the sow named": (lambda: merge_pigs(admin, named, into=other), other),
    }[change]

    def save():
        label(vet, frame, eye(box=LEFT, pig=named.pk if "named" in change else None))

    if first == "frame held":
        overlap(lambda: lock_frame(frame), change_herd, then=save)
    else:
        overlap(*((save, change_herd) if first == "label saved" else (change_herd, save)))
    assert LabelledObject.objects.get().pig == sow
    assert [(row.pig, row.stage) for row in frame.stages.all()] == ([(sow, "not-estrus")] if sow else [])


@pytest.mark.parametrize("order", [1, -1])
def test_a_frame_that_is_dated_during_a_move_gets_the_sow_that_moved_in(vet, admin, pen, camera, order):
    sow, frame = save_pig(vet, name="1"), add_frame(vet.farm, camera=camera)
    set_view(vet, camera, pen=pen, stall="1")
    both = (
        lambda: correct_frame(vet, frame, taken_at=march(12)),
        lambda: move(admin, sow, pen, "1", march(5)),
    )
    overlap(*both[::order])
    assert sows_of(frame) == [sow]
