import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

from inference.segmentation.logits import enlarge, tidy
from inference.segmentation.prompts import Click
from inference.segmentation.repair import anchor_in, patch

seeded = settings(derandomize=True, deadline=None, max_examples=40)
shapes = arrays(bool, (6, 8)).map(lambda cells: np.kron(cells, np.ones((15, 15), bool)))
clicks = st.lists(
    st.builds(Click, st.floats(0, 120), st.floats(0, 90), st.booleans()), min_size=1, max_size=4
)


@seeded
@given(st.integers(0, 1000), st.integers(256, 900), st.integers(256, 900))
def test_enlarging_a_part_equals_enlarging_the_whole(seed, width, height):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(256, 256)), 12)
    logits = (noise / noise.std() - 2).astype(np.float32)
    whole = torch.nn.functional.interpolate(
        torch.tensor(logits)[None, None], (height, width), mode="bilinear"
    )
    differs = enlarge(logits, width, height) != (whole[0, 0] > 0).numpy()
    assert (abs(whole[0, 0].numpy()[differs]) < 1e-4).all()


@seeded
@given(st.integers(1, 300), st.integers(1, 300), st.sampled_from([-1, 1]))
def test_a_frame_of_any_size_can_be_all_or_nothing(width, height, sign):
    pixels = enlarge(np.full((256, 256), sign, np.float32), width, height)
    assert np.array_equal(pixels, np.full((height, width), sign > 0))


def test_specks_and_pinholes_go_unless_clicked_and_real_parts_and_holes_stay():
    wanted = np.full((256, 256), -5, np.float32)
    wanted[20:120, 20:120] = wanted[150:190, 150:190] = wanted[254:, 254:] = 5
    wanted[40:60, 40:60] = -5
    found = wanted.copy()
    found[200, 10], found[100, 100] = 5, -5
    assert np.array_equal(tidy(found, [(1, 1)]), wanted)


@seeded
@given(shapes.filter(np.any), shapes, clicks)
def test_a_patch_takes_only_the_proposals_changes_of_the_kind_clicked(shape, proposal, clicks):
    patched = patch(shape, proposal, clicks)
    changed = patched != shape
    assert np.array_equal(patched[changed], proposal[changed])
    assert set(patched[changed]) <= {click.is_inside for click in clicks}
    for x, y, is_inside in clicks:
        pixel = min(int(y), 89), min(int(x), 119)
        assert patched[pixel] == is_inside or proposal[pixel] != is_inside


@seeded
@given(st.sets(st.tuples(st.integers(0, 89), st.integers(0, 119)), min_size=1), shapes, clicks)
def test_the_anchor_lies_in_the_shape_however_thin(specks, blocks, clicks):
    shape = blocks.copy()
    shape[tuple(zip(*specks, strict=True))] = True
    anchor = anchor_in(shape, clicks)
    assert shape[int(anchor.y), int(anchor.x)]
