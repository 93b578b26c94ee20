"""Files belong to one farm, under keys that the server makes."""

import os
import shutil
import tempfile
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


class AtomicFileStorage(FileSystemStorage):
    """A file appears whole or not at all, so that its key, often a hash, never names half of it."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{os.urandom(8).hex()}.partial")
        try:
            with partial.open("wb") as target:
                target.writelines(content.chunks())
                target.flush()
                os.fsync(target.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        return name


def farm_key(farm_id: int, *parts: str | int) -> str:
    return "/".join(["farms", str(farm_id), *map(str, parts)])


def local_path(key: str) -> Path:
    return Path(default_storage.path(key))


def delete_folder(key: str) -> None:
    shutil.rmtree(local_path(key), ignore_errors=True)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """In the data folder, because the system's is often small and held in memory."""
    return tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR)
