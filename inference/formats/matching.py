"""Finding the picture that a label means, wherever the exporting tool put it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from inference.images import SUFFIXES

_SUBSETS = {
    **dict.fromkeys(["train", "training", "train2017"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "val2017"], "valid"),
    **dict.fromkeys(["test", "testing", "test2017"], "test"),
}
_ANY_SUBSET = re.compile("train|val|test", re.IGNORECASE)
# Folders that only keep labels and pictures apart.
_SHELVES = {"images", "image", "imgs", "img", "jpegimages", "labels", "label", "annotations", "", ".", ".."}
# Past this, a name says too little, and comparing each with all would take the square of the time.
MAX_NAMESAKES = 2000

_ANY_ENDING = ".*"
_ENDINGS = {*SUFFIXES, _ANY_ENDING}

_Parts = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Claim:
    label_file: str
    names: Sequence[str]  # the likeliest first
    by_stem: bool = False  # before those, try the label file's own name


class _Match(NamedTuple):
    path: str
    name: str  # as the labels write it
    label_file: str
    strength: tuple[int, int]  # how early among the claim's names, and how many of its parts fit


def subset_of(path: str) -> str:
    """Train, valid or test, where a folder or the end of a COCO file's name says so."""
    if not _ANY_SUBSET.search(path):
        return ""
    *folders, name = path.casefold().split("/")
    if name.endswith(".json") and name.startswith(("instances_", *_SUBSETS)):
        folders.append(name.removesuffix(".json").removeprefix("instances_"))
    return next((_SUBSETS[folder] for folder in reversed(folders) if folder in _SUBSETS), "")


def match_pictures(claims: Sequence[Claim], pictures: Iterable[str]) -> list[str | None]:
    """For each claim the picture that shares the most trailing folders with it, and then lies nearest.

    A claim gets none if several fit equally, or if another name in its kind of file fits that one as well.
    """
    index = _Index(pictures)
    found = [index.find(claim) for claim in claims]
    rivals: dict[tuple[str, str], dict[str, _Match]] = defaultdict(dict)
    for claim, match in zip(claims, found, strict=True):
        if match:
            rivals[match.path, _contest(claim)][_entrant(claim)] = match
    winners = {key: _best(matches) for key, matches in rivals.items()}
    return [
        match.path if match and winners[match.path, _contest(claim)] == _entrant(claim) else None
        for claim, match in zip(claims, found, strict=True)
    ]


def _contest(claim: Claim) -> str:
    return claim.label_file.rpartition(".")[2] if claim.by_stem else claim.label_file


def _entrant(claim: Claim) -> str:
    return claim.label_file if claim.by_stem else claim.names[0]


class _Index:
    def __init__(self, pictures: Iterable[str]) -> None:
        self._by_tail: dict[_Parts, list[str]] = defaultdict(list)
        self._homes = set[_Parts]()
        for path in pictures:
            key = _key(path)
            self._homes.add(key[:-1])
            for start in range(len(key)):
                self._by_tail[key[start:]].append(path)

    def find(self, claim: Claim) -> _Match | None:
        own = [claim.label_file.rpartition(".")[0] + _ANY_ENDING] if claim.by_stem else []
        for order, name in enumerate([*own, *claim.names]):
            tail, paths = self._candidates(name, claim.label_file)
            side = subset_of(name) or subset_of(claim.label_file)
            paths = [path for path in paths if not side or subset_of(path) in {side, ""}]
            if order < len(own) and _key(claim.label_file)[:-1] in self._homes:
                paths = [path for path in paths if not _is_anothers(path, claim.label_file)]
            if not paths:
                continue
            written = claim.names[0] if order < len(own) and claim.names else name
            matches = {path: _Match(path, written, claim.label_file, (-order, tail)) for path in paths}
            best = _best(matches)
            return matches[best] if best and paths.count(best) == 1 else None
        return None

    def _candidates(self, name: str, label_file: str) -> tuple[int, list[str]]:
        key = _key(name)
        for start in range(len(key)):
            if paths := self._by_tail.get(key[start:]):
                if len(paths) > 1 and not start:
                    paths = self._by_tail.get(_key(label_file)[:-1] + key, paths)
                return len(key) - start, paths if len(paths) <= MAX_NAMESAKES else []
        return 0, []


def _parts(path: str) -> _Parts:
    # Windows ignores case, and macOS stores accents as separate characters.
    return tuple(unicodedata.normalize("NFC", path).casefold().split("/"))


def _key(path: str) -> _Parts:
    """Without the ending, which changes when pictures are converted."""
    *folders, name = _parts(path)
    stem, dot, ending = name.rpartition(".")
    return *[
        folder for folder in folders if folder not in _SHELVES
    ], stem if dot + ending in _ENDINGS else name


def _is_anothers(path: str, label_file: str) -> bool:
    """day1/labels/a.txt is not about day2/images/a.jpg, even if its own picture is missing."""
    on_shelves = all(len(_key(one)) < len(_parts(one)) for one in (path, label_file))
    folders, home = _key(path)[:-1], _key(label_file)[:-1]
    return on_shelves and len(folders) == len(home) and folders != home


def _rank(match: _Match) -> tuple:
    wanted, found, home = _parts(match.name), _parts(match.path), _parts(match.label_file)
    # CVAT pairs annotations/instances_day1.json with images/day1/.
    in_subset = any(home[-1].endswith(f"_{folder}.json") for folder in found[:-1])
    tail, near = _shared_length(wanted[::-1], found[::-1]), _shared_length(home[:-1], found)
    return match.strength, tail, near, found == home[:-1] + wanted, in_subset, match.path.endswith(match.name)


def _shared_length(first: _Parts, second: _Parts) -> int:
    pairs = zip(first, second, strict=False)
    return next((index for index, (a, b) in enumerate(pairs) if a != b), min(len(first), len(second)))


def _best(matches: dict[str, _Match]) -> str | None:
    if len(matches) == 1:
        return next(iter(matches))
    ranks = {key: _rank(match) for key, match in matches.items()}
    best = max(ranks.values())
    winners = [key for key, rank in ranks.items() if rank == best]
    return winners[0] if len(winners) == 1 else None
