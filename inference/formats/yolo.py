"""YOLO boxes and segments, from LabelImg, Roboflow and Ultralytics: one text file for each image."""

import posixpath
import re
from functools import partial

from inference.errors import InputError
from inference.formats.labels import LabelledImage
from inference.formats.parsing import as_name, parse_text, parse_yaml
from inference.formats.sketches import Figure, LabelFile, Listing, Sketch, from_box, from_ring
from inference.formats.sources import CLASS_LISTS, Source, suffix_of

# Rounding, and boxes that were dragged a little over the edge, pass; pixels do not.
MAX_SHARE = 1.5
_LINE = re.compile(r"\s*\d+(\.0*)?[\s,;]+[-+.\d]")


def is_class_list(path: str) -> bool:
    return posixpath.basename(path).lower() in CLASS_LISTS or suffix_of(path) in {".yaml", ".yml", ".names"}


class ClassLists:
    """The names that go with a label file are in the nearest list, in its folder or above it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._lists: dict[str, list[str]] = {}
        for path in sorted(filter(is_class_list, source.paths), key=_usual_first):
            self._lists.setdefault(posixpath.dirname(path), []).append(path)
        self._read: dict[str, dict[int, str] | InputError] = {}

    def beside(self, path: str) -> dict[int, str]:
        parts = path.split("/")[:-1]
        for folder in (*("/".join(parts[:depth]) for depth in range(len(parts), -1, -1)), ".."):
            for found in self._lists.get(folder, []):
                if names := self._names(found):
                    return names
        return {}

    def _names(self, path: str) -> dict[int, str]:
        if path not in self._read:
            try:
                self._read[path] = _read_names(self._source.read(path), path)
            except InputError as error:
                self._read[path] = InputError(f"its classes are unknown: {str(error).rstrip('.')}")
        if isinstance(names := self._read[path], InputError):
            raise InputError(str(names))
        return names


def is_yolo(text: str) -> bool:
    first = next((line for line in text.splitlines() if line.strip()), None)
    return first is None or bool(_LINE.match(first))


def read_yolo(text: str, path: str, class_lists: ClassLists) -> LabelFile:
    names = class_lists.beside(path)
    sketches = []
    for number, line in enumerate(text.splitlines(), start=1):
        if not (words := line.split()):
            continue
        try:
            values = [float(word) for word in words]
        except ValueError:
            raise InputError(f"line {number} is not numbers with points, parted by spaces") from None
        if not values[0].is_integer() or values[0] < 0:
            raise InputError(f"line {number} does not start with the number of a class")
        index, shares = int(values[0]), values[1:]
        if names and index not in names:
            raise InputError(f"line {number} has class {index}, but the list of classes has {len(names)}")
        # Each line stands alone: Roboflow mixes boxes and outlines. A model's output ends with its score.
        score = shares.pop() if len(shares) % 2 and len(shares) > 4 else None
        sketches.append(Sketch(f"line {number}", names.get(index, index), partial(_draw, shares), score))
    image = LabelledImage("", predicted=bool(sketches) and all(one.score is not None for one in sketches))
    image.checked = True  # an image that nobody has looked at has no file
    return LabelFile(
        "YOLO", [Listing(image, sketches, by_stem=True)], {name: index for index, name in names.items()}
    )


def _draw(shares: list[float], width: int, height: int) -> Figure:
    if not all(abs(share) <= MAX_SHARE for share in shares):
        raise InputError("its numbers are not shares of the image, from 0 to 1")
    points = [(x * width, y * height) for x, y in zip(shares[::2], shares[1::2], strict=False)]
    if len(shares) == 4:
        (x, y), (wide, high) = points
        return from_box((x - wide / 2, y - high / 2, wide, high), width, height)
    if len(shares) < 6:
        raise InputError("it is neither a box of four numbers nor an outline of at least six")
    return from_ring(points, width, height)


def _usual_first(path: str) -> tuple[int, str]:
    name = posixpath.basename(path).lower()
    return CLASS_LISTS.index(name) if name in CLASS_LISTS else len(CLASS_LISTS), name


def _read_names(content: bytes, path: str) -> dict[int, str]:
    if suffix_of(path) in {".yaml", ".yml"}:
        document = parse_yaml(content, path)
        if isinstance(document, dict) and "kpt_shape" in document:
            raise InputError(f"{path} is for key points, whose lines would be mistaken for outlines")
        names = document.get("names", []) if isinstance(document, dict) else []
    else:
        names = parse_text(content, path).strip().splitlines()
    pairs = list(names.items() if isinstance(names, dict) else enumerate(names))
    if isinstance(names, str) or not all(
        str(key).isdecimal() and isinstance(name, str) for key, name in pairs
    ):
        raise InputError(f'"names" in {path} is not a list of classes')
    return {int(key): as_name(name, f"a name in {path}") for key, name in pairs}
