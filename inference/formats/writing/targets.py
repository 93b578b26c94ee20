"""Where a dataset's files go: a folder or a zip."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Protocol

BLOCK_BYTES = 2**20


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
        self.archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)

    def put(self, name: str, content: bytes, *, compress: bool = True) -> None:
        self.archive.writestr(name, content, None if compress else zipfile.ZIP_STORED)

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        with tempfile.NamedTemporaryFile(dir=self.folder, buffering=BLOCK_BYTES) as file:
            yield file
            file.flush()
            self.archive.write(file.name, name)

    def spool(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self.folder)

    def close(self) -> None:
        self.archive.close()
