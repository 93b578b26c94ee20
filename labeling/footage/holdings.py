"""An upload's stored files and the members of its zips. Zips are read in place, never unpacked to disk."""

from contextlib import ExitStack
from typing import NamedTuple

from django.core.files.storage import default_storage

from inference.formats.parsing import MAX_FILE_BYTES, too_large
from inference.formats.zips import Archive
from labeling.footage.models import Upload


class Place(NamedTuple):
    stored: str  # the SHA-256 of a file that was sent
    member: int | None = None  # its position in that file, if that is a zip


class Holdings(ExitStack):
    def __init__(self, upload: Upload) -> None:
        super().__init__()
        self._folder = upload.folder
        self._archives: dict[str, Archive] = {}

    def archive(self, stored: str, name: str) -> Archive:
        if stored not in self._archives:
            file = self.enter_context(default_storage.open(f"{self._folder}/{stored}"))
            self._archives[stored] = Archive(file, name)
        return self._archives[stored]

    def read(self, place: Place, name: str) -> bytes:
        if place.member is not None:
            archive = self.archive(place.stored, name)
            return archive.read(archive.entries[place.member][1], name)
        with default_storage.open(f"{self._folder}/{place.stored}") as file:
            if file.size > MAX_FILE_BYTES:
                raise too_large(name)
            return file.read()
