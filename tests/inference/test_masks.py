from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from inference import masks
from inference.errors import InputError

seeded = settings(derandomize=True, deadline=None)
pictures = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=50))


@seeded
@given(pictures)
def test_a_mask_survives_encoding_and_checking(pixels):
    mask = masks.encode(pixels)
    assert np.array_equal(masks.decode(mask), pixels)
    assert masks.area(mask) == pixels.sum()
    assert masks.from_runs(**mask, width=pixels.shape[1], height=pixels.shape[0]) == mask


@seeded
@given(pictures.filter(np.any))
def test_the_box_is_tight(pixels):
    rows, columns = np.nonzero(pixels)
    expected = columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
    assert masks.bounding_box(masks.encode(pixels)) == expected


@seeded
@given(st.lists(st.integers(0, 3) | st.integers(0, 5000), max_size=12).filter(any))
def test_equal_masks_get_one_spelling(runs):
    pixels = np.repeat(np.arange(len(runs)) % 2, runs)[:, None]
    assert masks.from_runs(pixels.shape, runs, width=1, height=len(pixels)) == masks.encode(pixels)


@seeded
@given(pictures, st.integers(0, 50), st.text("0123O`o~é", max_size=2))
def test_a_garbled_encoding_is_refused_or_fills_the_image(pixels, place, garble):
    size, counts = masks.encode(pixels).values()
    with suppress(InputError):
        mask = masks.from_runs(
            size, counts[:place] + garble + counts[place + 1 :], width=size[1], height=size[0]
        )
        assert masks.encode(masks.decode(mask)) == mask


@pytest.mark.parametrize(
    ("size", "counts", "message"),
    [
        ([4, 3], [12], "has the size"),
        ([3, 4], [5, 8], "do not add up"),
        ([3, 4], [13, -1], "do not add up"),
        ([3, 4], "o", "not a valid"),
        ([3, 4], "o" * 20 + "0", "not a valid"),
    ],
)
def test_bad_runs_are_refused(size, counts, message):
    with pytest.raises(InputError, match=message):
        masks.from_runs(size, counts, width=4, height=3)


@seeded
@given(st.lists(st.tuples(*[st.integers(-10, 40)] * 2, *[st.integers(1, 30)] * 2), min_size=1, max_size=3))
def test_the_parts_of_an_outline_are_joined_and_cut_to_the_image(boxes):
    rows, columns = np.mgrid[:30, :40]
    expected = np.any(
        [(x <= columns) & (columns < x + w) & (y <= rows) & (rows < y + h) for x, y, w, h in boxes], 0
    )
    rings = [[x, y, x + w, y, x + w, y + h, x, y + h] for x, y, w, h in boxes]
    assert np.array_equal(masks.decode(masks.from_polygons(rings, width=40, height=30)), expected)


@pytest.mark.parametrize(
    ("ring", "message"),
    [
        ([1, 1, 9, 9], "three x, y points"),
        ([1, 1, 9, 1, 9, 9, 1], "three x, y points"),
        ([1, 1, 9, 1, 9, 1e9], "far outside"),
        ([1, 1, 9, 1, 9, float("nan")], "far outside"),
        ([0, 0, 100, 100] * 6000, "longer than the limit"),
    ],
)
def test_bad_outlines_are_refused(ring, message):
    with pytest.raises(InputError, match=message):
        masks.from_polygons([ring], width=40, height=30)


@pytest.mark.parametrize(
    ("box", "expected"), [([1.5, 2, 3, 4], (1.5, 2, 3, 4)), ([-5, -5, 100, 10], (0, 0, 40, 5))]
)
def test_a_box_is_cut_to_the_image(box, expected):
    assert masks.clip_box(box, width=40, height=30) == expected


@pytest.mark.parametrize(
    "box", [[1, 2, 3], [1, 2, 0, 4], [9, 9, -3, 4], [40, 0, 5, 5], [0, 0, float("inf"), 1]]
)
def test_bad_boxes_are_refused(box):
    with pytest.raises(InputError, match="its box is"):
        masks.clip_box(box, width=40, height=30)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(-8, 14), st.integers(-8, 14))
def test_a_patch_is_placed_and_cut_out_again(seed, left, top):
    patch = np.random.default_rng(seed).random((seed % 7 + 1, seed % 5 + 1)) < 0.6
    canvas = np.zeros((50, 50), bool)
    canvas[20 + top : 20 + top + patch.shape[0], 20 + left : 20 + left + patch.shape[1]] = patch
    expected = canvas[20:26, 20:32]
    mask = masks.from_patch(patch, left, top, width=12, height=6)
    assert mask == masks.encode(expected)
    x, y, width, height = map(int, masks.bounding_box(mask))
    assert np.array_equal(masks.decode_box(mask), expected[y : y + height, x : x + width])
