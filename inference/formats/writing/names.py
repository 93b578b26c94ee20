"""File names that are safe on every system, and distinct whatever their case."""

import re
import unicodedata
from collections import Counter
from pathlib import PurePosixPath

MAX_NAME_BYTES = 200
MAX_FOLDERS = 4
UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff<>:"|?*\\/]|^[.\s]|[.\s]$')
WINDOWS_DEVICE = re.compile(r"(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.IGNORECASE)
LIKE_A_FILE = re.compile(r"\.(?=(json|csv|txt|jpe?g|png)$)", re.IGNORECASE)


class Names:
    """Gives out each name once. Where labels are named after their picture, each stem."""

    def __init__(self, *, by_stem: bool) -> None:
        self.by_stem = by_stem
        self.uses: Counter[str] = Counter()

    def claim(self, folders: list[str], stem: str, suffix: str) -> str:
        safe_folders = [LIKE_A_FILE.sub("_", safe(folder)) for folder in folders[-MAX_FOLDERS:]]
        wanted = path = "/".join([*safe_folders, safe(stem)])
        suffix = suffix and f".{safe(suffix[1:21])}"
        while self.uses[self._key(path, suffix)]:
            self.uses[self._key(wanted, suffix)] += 1
            path = f"{wanted}-{self.uses[self._key(wanted, suffix)]}"
        self.uses[self._key(path, suffix)] = 1
        return path + suffix

    def _key(self, path: str, suffix: str) -> str:
        # Windows ignores case, and macOS how an accent is spelt.
        return unicodedata.normalize("NFC", path if self.by_stem else path + suffix).casefold()


def safe(name: str) -> str:
    name = UNSAFE.sub("_", name.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore"))
    return f"_{name}" if not name or WINDOWS_DEVICE.match(name) else name


def relative_folders(path: PurePosixPath) -> list[str]:
    """None of a path that starts elsewhere: those are folders of somebody's machine."""
    folders = list(path.parts[:-1])
    return [] if path.is_absolute() or any(part == ".." or ":" in part for part in folders) else folders
