"""Reading a zip within limits."""

import re
import zipfile
import zlib
from contextlib import suppress
from typing import IO, Any, cast

from inference.errors import InputError
from inference.formats.parsing import MAX_FILE_BYTES, too_large

MAX_FILES = 200_000
MAX_INDEX_BYTES = 64 * 2**20
MAX_UNPACKED_BYTES = 50 * 2**30
# Photographs hardly shrink, and even plain JSON rarely shrinks twentyfold.
MAX_GROWTH = 200
ALWAYS_UNPACKED_BYTES = 256 * 2**20

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
_LEAVING = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")


def is_system_file(path: str) -> bool:
    return bool(_SYSTEM_FILE.search(path.replace("\\", "/")))


class Archive:
    """The files of a zip. Their names are only looked up, and never become places on disk."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        packed_size = file.seek(0, 2)
        try:
            self._zip = _open(cast(IO[bytes], _IndexGuard(file, name)))
        except _DAMAGE:
            raise InputError(f"{name} is not a zip file, or it is cut off.") from None
        self._zip.fp = file
        self.entries = [
            (entry.filename.replace("\\", "/"), entry)
            for entry in self._zip.infolist()
            if not entry.filename.endswith(("/", "\\")) and not is_system_file(entry.filename)
        ]
        if not self.entries:
            raise InputError(f"{name} is empty.")
        if leaving := next((path for path, _entry in self.entries if _LEAVING.search(path)), None):
            raise InputError(f"{name} holds a path that leads out of it: {leaving!r}.")
        unpacked = sum(entry.file_size for _path, entry in self.entries)
        if unpacked > min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, packed_size * MAX_GROWTH)):
            raise InputError(
                f"{name} would unpack to {unpacked // 2**20} MB: over {MAX_UNPACKED_BYTES // 2**30} GB, "
                f"or over {MAX_GROWTH} times its own size."
            )

    def read(self, entry: zipfile.ZipInfo, name: str) -> bytes:
        if entry.flag_bits & 1:
            raise InputError(f"{name} is protected by a password.")
        # zipfile cannot stop bzip2 or LZMA at the declared size, so a few bytes could fill the memory.
        if entry.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise InputError(f"{name} is packed in an unusual way. Zip it again with the default (Deflate).")
        if entry.file_size > MAX_FILE_BYTES:
            raise too_large(name)
        try:
            with self._zip.open(entry) as packed:
                return packed.read(entry.file_size + 1)
        except _DAMAGE as error:
            raise InputError(f"{name} could not be unpacked ({error}).") from None


class _IndexGuard:
    """Counts a zip's files as zipfile reads their index, before it makes an object of each.

    The number that the zip itself states could be false.
    """

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file = file
        self._refusal = InputError(f"{name} holds more than the limit of {MAX_FILES:,} files and folders.")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if size > MAX_INDEX_BYTES or (content := self._file.read(size)).count(b"PK\x01\x02") > MAX_FILES:
            raise self._refusal
        return content


def _open(file: IO[bytes]) -> zipfile.ZipFile:
    # Neither macOS (UTF-8) nor Windows (its code page) says how it wrote the names. Of Chinese GBK only
    # the common part is tried, since the rest would also swallow Western names such as "Säue".
    for encoding in ("utf-8", "gb2312"):
        with suppress(UnicodeDecodeError):
            return zipfile.ZipFile(file, metadata_encoding=encoding)
    return zipfile.ZipFile(file)
