"""Finding the image that a COCO file means, wherever the exporting tool put it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath


def match_images(coco_path: str, file_names: Iterable[str], available: Iterable[str]) -> dict[str, str]:
    """Map each `file_name` to one of the `available` paths; leave out those with no match or several.

    The best match shares the most trailing folders with the name, and then lies nearest the COCO file.
    A path that two different names would share equally goes to neither, since one of them would be wrong.
    """
    by_name = defaultdict(list)
    for path in available:
        by_name[_parts(path)[-1:]].append(path)

    claims: dict[str, dict[str, tuple]] = defaultdict(dict)
    for file_name in file_names:
        ranks = {path: _rank(file_name, path, coco_path) for path in by_name[_parts(file_name)[-1:]]}
        if best := _clear_winner(ranks):
            claims[best][file_name] = ranks[best]
    winners = {path: _clear_winner(ranks) for path, ranks in claims.items()}
    return {file_name: path for path, file_name in winners.items() if file_name}


def _parts(path: str) -> tuple[str, ...]:
    # Windows ignores case, and macOS stores accents as separate characters.
    return PurePosixPath(unicodedata.normalize("NFC", path).casefold()).parts


def _rank(file_name: str, path: str, coco_path: str) -> tuple:
    wanted, found = _parts(file_name), _parts(path)
    home, coco_name = _parts(coco_path)[:-1], _parts(coco_path)[-1]
    tail = _shared_length(wanted[::-1], found[::-1])
    near = _shared_length(home, found)
    # CVAT pairs annotations/instances_train.json with images/train/.
    in_subset = any(coco_name.endswith(f"_{folder}.json") for folder in found[:-1])
    return tail, near, found == home + wanted, in_subset, path.endswith(file_name)


def _shared_length(first: tuple[str, ...], second: tuple[str, ...]) -> int:
    pairs = zip(first, second, strict=False)
    return next((index for index, (a, b) in enumerate(pairs) if a != b), min(len(first), len(second)))


def _clear_winner(ranks: dict[str, tuple]) -> str | None:
    best = max(ranks.values(), default=None)
    winners = [key for key, rank in ranks.items() if rank == best]
    return winners[0] if len(winners) == 1 else None
