"""What was found in an upload. It is stored once, for the dry run and the import alike."""

from datetime import datetime

import msgspec
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from msgspec import Struct

from inference.formats.garbage import collecting_seldom
from inference.formats.labels import LabelledImage
from labeling.footage.holdings import Place
from labeling.footage.models import Frame, Upload


class Pixels(Struct, array_like=True):
    """What a picture's file says of the frame that it would be."""

    sha256: str
    width: int
    height: int
    taken_at: datetime | None = None
    clock_reading: str = ""

    @classmethod
    def of(cls, frame: Frame) -> "Pixels":
        return cls(frame.sha256, frame.width, frame.height, frame.taken_at, frame.clock_reading)


class TableRow(Struct, array_like=True):
    pig: str
    taken_at: datetime | None
    group: str


class Entry(Struct, array_like=True):
    """A picture of the upload, or a frame on the site that the upload speaks of."""

    path: str
    place: Place | None  # None: it is already a frame
    pixels: Pixels | None = None  # None: not decoded yet, or damaged
    damage: str = ""
    labels: LabelledImage | None = None
    row: TableRow | None = None


class Contents(Struct):
    entries: list[Entry]
    formats: list[str] = []
    samples: dict[str, list[bytes]] = {}  # small JPEGs of each class's objects


def save_contents(upload: Upload, contents: Contents) -> None:
    default_storage.save(_key(upload), ContentFile(msgspec.msgpack.encode(contents)))


@collecting_seldom()
def stored_contents(upload: Upload) -> Contents | None:
    try:
        with default_storage.open(_key(upload)) as file:
            return msgspec.msgpack.decode(file.read(), type=Contents)
    except FileNotFoundError:
        return None


def _key(upload: Upload) -> str:
    return f"{upload.folder}/contents"
