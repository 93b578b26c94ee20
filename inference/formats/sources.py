"""Where label files and pictures are read from: a folder, a zip, or one file and what lies beside it."""

import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from inference import images
from inference.errors import InputError
from inference.formats.parsing import MAX_FILE_BYTES, too_large
from inference.formats.zips import Archive, is_system_file
from inference.images import upright_size

CLASS_LISTS = ("data.yaml", "data.yml", "dataset.yaml", "classes.txt", "obj.names")


def suffix_of(path: str) -> str:
    _stem, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return dot + suffix.lower() if dot else ""


def is_picture(path: str) -> bool:
    return suffix_of(path) in images.SUFFIXES


class Source(ABC):
    root = Path()  # the folder or zip
    paths: list[str]  # with forward slashes
    by_hash: Mapping[str, str] = {}  # pictures whose SHA-256 is known

    @property
    def pictures(self) -> list[str]:
        return [path for path in self.paths if is_picture(path)]

    @abstractmethod
    def read(self, path: str) -> bytes: ...

    def picture_size(self, path: str) -> tuple[int, int]:
        return upright_size(io.BytesIO(self.read(path)), path)


class Folder(Source):
    def __init__(self, root: Path, files: Iterable[Path]) -> None:
        self.root = root
        inside = sorted({file.relative_to(root).as_posix() for file in files if file.is_file()})
        self.paths = [path for path in inside if "/." not in f"/{path}" and not is_system_file(path)]
        # One side of a YOLO export, or its folder of labels, has the names of its classes above it.
        self.paths += [f"../{name}" for name in CLASS_LISTS if (root / ".." / name).is_file()]

    def read(self, path: str) -> bytes:
        try:
            if (self.root / path).stat().st_size > MAX_FILE_BYTES:
                raise too_large(path)
            return (self.root / path).read_bytes()
        except OSError as error:
            raise InputError(f"{path} cannot be read ({error.strerror}).") from None

    def picture_size(self, path: str) -> tuple[int, int]:
        return upright_size(self.root / path, path)


class Zip(Source):
    def __init__(self, file: IO[bytes], root: Path) -> None:
        self.root = root
        self._archive = Archive(file, str(root))
        self._entries = dict(self._archive.entries)
        # A name that occurs twice stays twice, so that labels go to neither picture.
        self.paths = sorted(path for path, _entry in self._archive.entries)

    def read(self, path: str) -> bytes:
        return self._archive.read(self._entries[path], path)


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.is_dir():
        yield Folder(path, path.rglob("*"))
    elif path.suffix.lower() == ".zip":
        with path.open("rb") as file:
            yield Zip(file, path)
    else:
        yield _around(path.resolve())


def _around(file: Path) -> Folder:
    """One label file with the pictures that are near it. A data.yaml stands for its whole folder."""
    home = file.parent
    if file.suffix.lower() in {".yaml", ".yml"}:
        return Folder(home, home.rglob("*"))
    root = home.parent if home.name.lower() in {"annotations", "labels", "label"} else home
    near = [*home.iterdir(), *root.iterdir(), *(root / "images").rglob("*")]
    return Folder(root, [file, *(path for path in near if is_picture(path.name) or path.name in CLASS_LISTS)])
