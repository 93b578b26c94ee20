import random
from itertools import pairwise

import pytest

from labeling.errors import RefusedError
from labeling.herd.moves import Move, correct_placement, delete_placement, move_pigs
from labeling.herd.pigs import save_pig
from tests.labeling.herd.barn import enter, march, move, places_of


def test_moves_entered_in_any_order_give_one_history(vet, pen):
    chance = random.Random(3)
    moves = [(str(day), march(day)) for day in range(1, 7)]
    for number in range(5):
        sow = save_pig(vet, name=str(number))
        for stall, at in chance.sample(moves, len(moves)):
            move(vet, sow, pen, stall, at)
        ends = [at for _stall, at in moves[1:]] + [None]
        assert places_of(sow) == [(*one, end) for one, end in zip(moves, ends, strict=True)]


def test_no_run_of_edits_makes_places_overlap(vet, pen):
    chance, sow = random.Random(4), save_pig(vet, name="7", pen=pen)
    refused = 0
    for _ in range(120):
        at, stall = march(chance.randint(1, 9)), chance.choice("123")
        at, stays = chance.choice([at, at.date()]), list(sow.placements.order_by("pk"))
        try:
            match chance.randrange(5) if stays else 0:
                case 0 | 1:
                    move(vet, sow, pen, stall, at)
                case 2:
                    move(vet, sow, None, "", at)
                case 3:
                    correct_placement(vet, chance.choice(stays), pen=pen, stall=stall, since=at)
                case 4:
                    delete_placement(vet, chance.choice(stays))
        except RefusedError:
            refused += 1
        spans = sorted(stay.span for stay in sow.placements.all())
        assert all(span.start < span.end for span in spans)
        assert all(one.end <= other.start for one, other in pairwise(spans))
    assert refused < 30


def test_correcting_or_deleting_a_move_adjusts_the_stay_before_it(vet, pen):
    sow = save_pig(vet, name="7", pen=pen, stall="1")
    move(vet, sow, pen, "2", march(10))
    wrong = correct_placement(vet, sow.placement, pen=pen, stall="3", since=march(8))
    assert places_of(sow) == [("1", None, march(8)), ("3", march(8), None)]
    delete_placement(vet, wrong)
    assert places_of(sow) == [("1", None, None)]


def test_a_group_is_moved_all_or_none(vet, pen):
    here, gone = save_pig(vet, name="7"), save_pig(vet, name="8")
    enter(vet, gone, "removal", march(5))
    with pytest.raises(RefusedError, match="8 had left the herd"):
        move_pigs(vet, [Move(here, pen), Move(gone, pen)], at=march(6))
    assert places_of(here) == []
    move(vet, gone, pen, "1", march(4))
    assert places_of(gone) == [("1", march(4), march(5))]
