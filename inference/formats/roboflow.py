"""Roboflow calls each copy that it makes of `a.jpg`, augmented or not, `a_jpg.rf.HASH.jpg`."""

import re

MARK = ".rf."
_ADDED = re.compile(r"(?:_([A-Za-z]{3,4}))?\.rf\.[0-9a-f]{32}(\.\w+)$")


def is_copy(path: str) -> bool:
    return bool(_ADDED.search(path))


def original_path(path: str) -> str:
    """Any other path stays as it is."""
    return _ADDED.sub(lambda added: f".{added[1]}" if added[1] else added[2], path)
