"""Choosing a few frames that differ from one another."""

import random
from collections import Counter, defaultdict

from inference.dataset import Frame


def choose_frames(frames: list[Frame], count: int, seed: int) -> list[Frame]:
    """Spread over groups and time. Empty frames teach least, so they only make up the number."""
    generator = random.Random(seed)
    chosen = _spread([frame for frame in frames if frame.labels.objects], count, generator)
    empty = [frame for frame in frames if not frame.labels.objects]
    return chosen + _spread(empty, count - len(chosen), generator)


def _spread(frames: list[Frame], count: int, generator: random.Random) -> list[Frame]:
    if count >= len(frames):
        return frames
    groups = defaultdict(list)
    for frame in frames:  # the file's order stands in for time
        groups[frame.labels.group].append(frame)

    # Every group gets one seat before any gets two; further seats go by size.
    seats = [
        (taken > 0, taken / len(members), generator.random(), name)
        for name, members in groups.items()
        for taken in range(len(members))
    ]
    chosen = []
    for name, share in Counter(seat[-1] for seat in sorted(seats)[:count]).items():
        members = groups[name]
        for part in range(share):
            start, stop = part * len(members) // share, (part + 1) * len(members) // share
            # The fullest frame teaches most, and is the least likely to hold animals that nobody labelled.
            stretch = generator.sample(members[start:stop], stop - start)
            chosen.append(max(stretch, key=lambda frame: len(frame.labels.objects)))
    return chosen
