"""Splitting frames by group, so that no score rests on an animal or a scene that training saw."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from scipy.cluster.hierarchy import DisjointSet

TRAIN, TEST = "train", "test"
MIN_GROUPS = 3
TEST_SHARE = 0.2
MAX_TEST_SHARE = 0.4


@dataclass(frozen=True)
class GroupedFrame:
    id: int
    groups: frozenset[str]  # several where sows share the frame
    classes: frozenset[str] = frozenset()
    earlier_side: str | None = None  # in an earlier dataset, perhaps under another name
    origin: str | None = None  # the upload or imported group; its only group if nothing better is known
    follows: bool = False  # it goes where its groups went, but does not tie them together


@dataclass(frozen=True)
class Split:
    frames: dict[int, str]  # without those that would join the two sides
    new_groups: dict[str, str]


def split_frames(frames: list[GroupedFrame], stored: dict[str, str]) -> Split | None:
    """Give a side to each group that has none; None when no test set can be spared."""
    sides = dict(stored)
    frames = _tied_by_origin(frames, stored)

    def sides_of(frame: GroupedFrame) -> set[str]:
        known = {sides[group] for group in frame.groups if group in sides}
        return known | ({frame.earlier_side} if frame.earlier_side else set())

    usable = [frame for frame in frames if len(sides_of(frame)) < 2]
    free = []
    for groups, members in _new_clusters([frame for frame in usable if not frame.follows], stored):
        if ties := {side for frame in members for side in sides_of(frame)}:
            sides |= dict.fromkeys(groups, TRAIN if TRAIN in ties else TEST)
        else:
            free.append((groups, members))

    placed = {group for frame in usable for group in frame.groups if group in sides}
    may_test = len(placed) + len(free) >= MIN_GROUPS
    test_size = sum(sides_of(frame) == {TEST} for frame in usable)
    trainable = Counter(name for frame in usable if TEST not in sides_of(frame) for name in frame.classes)
    # By hash, so that the choice is repeatable and has nothing to do with names or dates.
    for groups, members in sorted(
        free, key=lambda cluster: hashlib.sha256(min(cluster[0]).encode()).digest()
    ):
        classes = Counter(name for frame in members for name in frame.classes)
        to_test = (
            may_test
            and (not test_size or test_size + len(members) / 2 < TEST_SHARE * len(usable))
            and test_size + len(members) <= MAX_TEST_SHARE * len(usable)
            and all(trainable[name] > count for name, count in classes.items())
        )
        if to_test:
            test_size += len(members)
            trainable -= classes
        sides |= dict.fromkeys(groups, TEST if to_test else TRAIN)

    placement = {frame.id: sides_of(frame).pop() for frame in usable if len(sides_of(frame)) == 1}
    # A side whose frames are all empty can neither teach nor test.
    if {placement.get(frame.id) for frame in usable if frame.classes} >= {TRAIN, TEST}:
        return Split(placement, {group: side for group, side in sides.items() if group not in stored})
    return None


def _tied_by_origin(frames: list[GroupedFrame], stored: dict[str, str]) -> list[GroupedFrame]:
    """A frame of an unknown sow or pen-day may show any of those that came in with it."""
    unnamed = Counter(frame.origin for frame in frames if frame.groups == {frame.origin})
    named = Counter(frame.origin for frame in frames) - unnamed
    neighbours = defaultdict[str | None, set[str]](set)
    for frame in frames:
        neighbours[frame.origin] |= frame.groups
    followed = {origin: frozenset(groups) for origin, groups in neighbours.items()}
    stored_sides = {
        origin: {stored[key] for key in keys if key in stored} for origin, keys in followed.items()
    }

    def tied(frame: GroupedFrame) -> GroupedFrame:
        origin = frame.origin
        if origin in stored:
            return replace(frame, earlier_side=frame.earlier_side or stored[origin])
        if origin is None or not unnamed[origin]:
            return frame
        if unnamed[origin] >= named[origin] and len(stored_sides[origin]) < 2:
            return replace(frame, groups=frame.groups | {origin})
        # A few unnamed frames must not weld a whole herd into one group that cannot be split.
        return replace(frame, groups=followed[origin], follows=True) if frame.groups == {origin} else frame

    return [tied(frame) for frame in frames]


def _new_clusters(
    frames: list[GroupedFrame], stored: dict[str, str]
) -> list[tuple[set[str], list[GroupedFrame]]]:
    """Groups without a side, joined where they share a frame, each cluster with its frames."""
    new_groups = {frame: sorted(group for group in frame.groups if group not in stored) for frame in frames}
    clusters = DisjointSet(group for groups in new_groups.values() for group in groups)
    for groups in new_groups.values():
        for other in groups[1:]:
            clusters.merge(groups[0], other)
    members = defaultdict(list)
    for frame, groups in new_groups.items():
        if groups:
            members[clusters[groups[0]]].append(frame)
    return [(clusters.subset(root), its_frames) for root, its_frames in members.items()]
