import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from inference import masks
from labeling.annotations.changes import describe_changes
from labeling.footage.models import Frame
from tests.farm import add_frame, eye, label
from webapp.annotations.history_page import _figure


def test_each_revision_says_what_it_changed(vet):
    frame, first, second = add_frame(vet.farm), eye(), eye()
    assert describe_changes(label(vet, frame, first, second)) == ["Added: Mid-estrus (2)"]
    mended = first | {"label": "late-estrus", "box": [1, 1, 9, 9], "side": "left"}
    assert describe_changes(label(vet, frame, mended)) == [
        "Mid-estrus → Late estrus",
        "Reshaped: Late estrus",
        "Changed the side",
        "Removed: Mid-estrus",
    ]


def test_restoring_adds_a_revision_and_never_overwrites_unseen_work(api, vet):
    frame = add_frame(vet.farm)
    old, seen = label(vet, frame, eye("pre-estrus")), label(vet, frame)
    request = {"revision": str(old.uuid), "based_on": str(seen.uuid)}
    assert [api("post", f"frames/{frame.pk}/restore/", request).status_code for _ in range(2)] == [201, 409]
    frame.refresh_from_db()
    assert (frame.label.shapes, frame.label.author.name, frame.revisions.count()) == (old.shapes, "Admin", 3)


@settings(derandomize=True, deadline=None)
@given(arrays(bool, st.tuples(st.integers(1, 12), st.integers(1, 12))))
def test_the_preview_of_a_small_mask_covers_exactly_its_pixels(pixels):
    shape = {"label": "tagged", "box": [0, 0, 1, 1], "mask": masks.encode(pixels)}
    drawn = np.zeros_like(pixels)
    for strip in re.findall(r"M(\d+) (\d+)H(\d+)v1", _figure(shape, Frame(height=len(pixels)))["path"]):
        left, top, right = map(int, strip)
        drawn[top, left:right] = True
    assert (drawn == pixels).all()
