from itertools import islice

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from inference.dataset import read_dataset
from inference.families import Lesson
from inference.quick import ellipses
from inference.quick.predictor import remove_specks, suppress_overlaps
from inference.quick.settings import choose_settings
from inference.quick.tiles import cut_examples
from inference.spec import Detection
from tests.inference.scenes import write_scenes

POINTS = ellipses.grid_points((200, 240), 1)
seeded = settings(derandomize=True, deadline=None, max_examples=30)


@st.composite
def some_ellipse(draw):
    width, height = draw(st.floats(6, 20)), draw(st.floats(6, 20))
    slant = draw(st.floats(-0.6, 0.6)) * (width * height) ** 0.5
    return torch.tensor(
        [[[width, slant, draw(st.floats(90, 150))], [slant, height, draw(st.floats(90, 110))]]]
    )


def filled(ellipse):
    """An evenly filled ellipse ends two standard deviations from its centre."""
    return ellipses.apply(ellipses.invert(ellipse), POINTS).norm(dim=-1) < 2


@seeded
@given(some_ellipse())
def test_fitting_a_drawn_ellipse_gives_it_back(ellipse):
    assert torch.allclose(ellipses.fit(filled(ellipse), POINTS, 1), ellipse, atol=0.4)


@seeded
@given(some_ellipse())
def test_every_ellipse_crops_to_the_same_disc_in_torch_and_in_pillow(ellipse):
    mask = filled(ellipse).float()
    crop = ellipses.crop(mask, ellipse, 32, 1)[0, 0]
    disc = ellipses.own_points(32).norm(dim=-1) < 2
    assert ((crop > 0.5) != disc).float().mean() < 0.03
    warped = ellipses.warp(Image.fromarray(mask[0].numpy()), ellipses.crop_matrix(ellipse[0], 32), (32, 32))
    assert np.allclose(warped, crop.numpy(), atol=0.01)


def test_a_box_is_an_upright_ellipse():
    box = torch.zeros(1, 200, 240)
    box[0, 10:40, 100:120] = 1
    expected = torch.tensor([[20 / ellipses.BOX_SIDE, 0, 110], [0, 30 / ellipses.BOX_SIDE, 25]])
    assert torch.allclose(ellipses.fit(box, POINTS, 1)[0], expected, atol=1e-3)


def test_labels_stay_on_their_objects_however_a_tile_is_cut(tmp_path):
    frames = read_dataset(write_scenes(tmp_path / "train", range(4))).frames
    lesson = Lesson(frames, ["marked", "plain"], "mask", seed=0, from_scratch=False, frames_to_score=0)
    covered = []
    for tiles, _ in islice(cut_examples(lesson, choose_settings(frames)), 20):
        for tile in tiles:
            red, _, blue = tile.pixels.float()
            for mask, class_index in zip(tile.masks > 127, tile.classes, strict=True):
                covered.append(((red - blue).abs()[mask] > 15).float().mean())
                assert class_index == 0 or not (blue - red > 60)[mask].any()
    assert len(covered) >= 20
    assert min(covered) == pytest.approx(1, abs=0.15)


def test_one_object_keeps_one_class():
    first, same, beside = (
        Detection(name, score, {}, (x, 0, 10, 10), None)
        for name, score, x in [("tagged", 0.9, 0), ("tag-lost", 0.8, 1), ("tagged", 0.7, 8)]
    )
    assert suppress_overlaps([first, same, beside]) == [first, beside]


def test_specks_go_but_real_parts_and_holes_stay():
    clean = np.full((48, 48), -3, dtype=np.float32)
    clean[4:30, 4:30] = clean[34:44, 4:30] = 3
    clean[8:18, 8:18] = -3
    specked = clean.copy()
    specked[40:42, 40:42], specked[22:24, 22:24] = 3, -3
    assert np.array_equal(remove_specks(specked) > 0, clean > 0)
