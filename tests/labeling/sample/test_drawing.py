from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from PIL import ImageChops

from inference import masks
from labeling.sample.drawing import MARK_CORNER, mark
from labeling.sample.eyes import EYES, draw_sow
from labeling.sample.pens import draw_pen

TAGGED = [True, True, False, True, False, True]


@pytest.mark.parametrize(
    "draw", [lambda seed: draw_sow(2, "mid-estrus", seed), lambda seed: draw_pen(TAGGED, seed)]
)
def test_pictures_follow_their_seed_and_are_marked(draw):
    first, other, again = draw(1), draw(2), draw(1)
    assert (first.image.size, first.image.mode) == ((960, 540), "RGB")
    assert (first.image.tobytes(), first.objects) == (again.image.tobytes(), again.objects)
    assert first.objects != other.objects
    left, top = MARK_CORNER
    corner = first.image.crop((left, top, left + mark().width, top + mark().height))
    assert corner.tobytes() == mark().tobytes()


@pytest.mark.parametrize("seed", range(8))
def test_the_stage_shows_inside_the_eye_boxes_and_nowhere_else(seed):
    for one, other in combinations([draw_sow(seed % 5, label, seed) for label in EYES], 2):
        assert [eye.box for eye in one.objects] == [eye.box for eye in other.objects]
        change = ImageChops.difference(one.image, other.image)
        for eye in one.objects:
            x, y, width, height = eye.box
            assert 28 <= width <= 36
            assert np.asarray(change)[y : y + height, x : x + width].max() > 60
            change.paste(0, (x, y, x + width, y + height))
        assert change.getbbox() is None


def test_sides_are_the_sows_own():
    seen = set()
    for seed in range(30):
        drawing = draw_sow(0, "not-estrus", seed)
        xs = {eye.side: eye.box[0] for eye in drawing.objects}
        seen.add(frozenset(xs))
        if len(xs) == 2:
            assert xs["right"] < xs["left"]
        else:
            # Her left side is in view when her body trails off to the picture's right.
            red, green, _ = np.asarray(drawing.image, dtype=int).T
            assert ("left" in xs) == (np.nonzero(red > green + 25)[0].mean() > drawing.objects[0].box[0])
    assert len(seen) == 3


def test_masks_and_labels_agree_with_the_pixels():
    labels = Counter()
    for seed in range(40):
        drawing = draw_pen(TAGGED, seed)
        red, green, blue = np.asarray(drawing.image, dtype=int).transpose(2, 0, 1)
        skin, yellow = (red > green + 25) & (green < blue + 25), (green > 150) & (blue < 50)
        pixels = [masks.decode(pig.mask) for pig in drawing.objects]
        covered = np.sum(pixels, axis=0)
        assert [pig.pig for pig in drawing.objects] == list(range(len(TAGGED)))
        assert covered.max() == 1
        assert covered[skin].mean() > 0.98
        for pig, own in zip(drawing.objects, pixels, strict=True):
            rows, columns = np.nonzero(own)
            assert pig.box == (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)
            assert (red > green + 15)[own].mean() > 0.75  # the rest is spots and the tag
            assert pig.label in ("tagged" if TAGGED[pig.pig] else "tag-lost", "cannot-tell")
            assert yellow[own].sum() > 15 if pig.label == "tagged" else yellow[own].sum() < 35
            labels[pig.label] += 1
    assert 0.04 < labels["cannot-tell"] / labels.total() < 0.14


@pytest.mark.parametrize("seed", range(4))
def test_only_the_tag_tells_a_tagged_pig_from_an_untagged_one(seed):
    tagged, bare = draw_pen([True] * 6, seed), draw_pen([False] * 6, seed)
    assert [pig.mask for pig in tagged.objects] == [pig.mask for pig in bare.objects]
    changed = np.asarray(ImageChops.difference(tagged.image, bare.image)).any(axis=2)
    assert 0 < changed.sum() < 6 * 14**2
