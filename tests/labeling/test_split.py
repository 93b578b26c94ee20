from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.training.split import TEST, TRAIN, GroupedFrame, split_frames

GROUPS = st.frozensets(st.sampled_from([f"pig:{number}" for number in range(15)]), min_size=1, max_size=2)
HERDS = st.lists(GROUPS | st.sampled_from("abcdefgh").map(frozenset), max_size=40)


def frames_of(groups, classes=frozenset({"eye"})):
    return [GroupedFrame(number, frozenset(its_groups), classes) for number, its_groups in enumerate(groups)]


def groups_on(side, frames, split):
    return {group for frame in frames if split.frames.get(frame.id) == side for group in frame.groups}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(HERDS, HERDS)
def test_no_group_is_on_both_sides_and_none_moves_as_the_herd_grows(earlier, later):
    first = split_frames(frames_of(earlier), {})
    stored = first.new_groups if first else {}
    frames = frames_of(earlier + later)
    if second := split_frames(frames, stored):
        sides = {side: groups_on(side, frames, second) for side in (TRAIN, TEST)}
        assert not sides[TRAIN] & sides[TEST]
        assert all(stored.get(group, side) == side for side, groups in sides.items() for group in groups)
    else:
        assert not first


def test_about_a_fifth_is_kept_back():
    split = split_frames(frames_of([{f"pig:{number % 20}"} for number in range(100)]), {})
    assert list(split.frames.values()).count(TEST) == 20


def test_a_second_sow_is_not_kept_back_for_the_sake_of_a_few_frames():
    split = split_frames(frames_of([{f"pig:{number % 5}"} for number in range(47)]), {})
    assert list(split.frames.values()).count(TEST) in {9, 10}


def test_two_groups_are_too_few():
    assert split_frames(frames_of([{"a"}] * 8 + [{"b"}] * 2), {}) is None


def test_a_frame_that_would_join_the_sides_is_left_out():
    split = split_frames(frames_of([{"a"}, {"b"}, {"a", "b"}]), {"a": TRAIN, "b": TEST})
    assert split.frames == {0: TRAIN, 1: TEST}


def test_the_only_examples_of_a_class_are_never_kept_back():
    for rare in range(10):
        frames = [
            GroupedFrame(
                number, frozenset({str(number)}), frozenset({"rare" if number == rare else "common"})
            )
            for number in range(10)
        ]
        assert split_frames(frames, {}).frames[rare] == TRAIN


def upload_of(origin, groups, start):
    """None stands for a frame whose sow is not known."""
    return [
        GroupedFrame(start + number, frozenset({group or origin}), frozenset({"eye"}), origin=origin)
        for number, group in enumerate(groups)
    ]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.lists(st.sampled_from([None, *"abcdefgh"]), max_size=12), max_size=6))
def test_an_unnamed_frame_is_never_opposite_a_frame_of_its_upload(uploads):
    frames = [upload_of(f"upload:{number}", groups, 100 * number) for number, groups in enumerate(uploads)]
    if split := split_frames([frame for upload in frames for frame in upload], {}):
        for upload in frames:
            if any(frame.groups == {frame.origin} and frame.id in split.frames for frame in upload):
                assert len({split.frames[frame.id] for frame in upload if frame.id in split.frames}) == 1


def test_naming_the_rest_of_an_upload_keeps_it_on_its_side():
    stored = {f"upload:{number}": TRAIN if number else TEST for number in range(10)}
    frames = [
        frame
        for number, origin in enumerate(stored)
        for frame in upload_of(origin, [None, f"pig:{number}"], 10 * number)
    ]
    assert split_frames(frames, stored).frames == {frame.id: stored[frame.origin] for frame in frames}


def test_one_unnamed_frame_does_not_stop_a_herd_from_being_split():
    split = split_frames(upload_of("upload:1", [*"aabbccddee", None], 0), {})
    assert (len(split.frames), set(split.frames.values())) == (10, {TRAIN, TEST})


def test_many_unnamed_frames_of_an_upload_with_sows_on_both_sides_are_left_out():
    split = split_frames(upload_of("upload:1", ["a", "b", None, None, None], 0), {"a": TRAIN, "b": TEST})
    assert (split.frames, split.new_groups) == ({0: TRAIN, 1: TEST}, {})
