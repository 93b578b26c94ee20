"""Where a dataset's files go: a folder or a zip."""

import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Protocol

BLOCK_BYTES = 2**20
FASTEST = 1
READABLE = 0o100644  # once unpacked, or a training container's user could not read the files


class Target(Protocol):
    def put(self, name: str, content: bytes, *, compress: bool = True) -> None: ...

    def open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        """For a file that grows while others are added."""

    def spool(self) -> IO[bytes]:
        """A temporary file, on the same disk: the system's own folder for them is often held in memory."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def put(self, name: str, content: bytes, *, compress: bool = True) -> None:
        with self.open(name) as file:
            file.write(content)

    def open(self, name: str) -> IO[bytes]:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("xb")

    def spool(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self.path)


class Zip:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=FASTEST)

    def put(self, name: str, content: bytes, *, compress: bool = True) -> None:
        entry = zipfile.ZipInfo(name, time.localtime()[:6])
        entry.external_attr = READABLE << 16
        self.archive.writestr(
            entry, content, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, FASTEST
        )

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        with tempfile.NamedTemporaryFile(dir=self.folder, buffering=BLOCK_BYTES) as file:
            yield file
            file.flush()
            Path(file.name).chmod(READABLE)
            self.archive.write(file.name, name)

    def spool(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self.folder)

    def close(self) -> None:
        self.archive.close()
