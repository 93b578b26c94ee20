"""Opening a video by its content, and what its container says about it."""

import os
import re
import struct
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO, NoReturn

import av
from av.container import InputContainer

from inference.errors import InputError
from inference.video.clocks import if_set

MAX_PIXELS = 36_000_000  # 8K
MAX_HOURS = 48
# By FFmpeg's name. Playlists and the like, which name other files or addresses, are not among them.
CONTAINERS = {
    "mov": "MP4/MOV",
    "matroska": "MKV",
    "avi": "AVI",
    "asf": "ASF",
    "mpeg": "MPEG-PS",
    "mpegts": "MPEG-TS",
    "dhav": "DAV",
}
_STATE_THEIR_LENGTH = {"mov", "matroska", "avi"}
_ASF_PROPERTIES = uuid.UUID("8CABDCA1-A947-11CF-8EE4-00C00C205365").bytes_le
_MPEG_VIDEO_PACKET = re.compile(rb"\x00\x00\x01[\xe0-\xef]")
_HEAD_BYTES = 2**16


class Video:
    def __init__(self, container: InputContainer, file: IO[bytes], name: str, head: bytes) -> None:
        self.container, self.name = container, name
        self.kind = container.format.name.partition(",")[0]
        self.size = os.fstat(file.fileno()).st_size
        self._file, self._head = file, head
        films = [
            stream
            for stream in container.streams.video
            if not stream.disposition & av.stream.Disposition.attached_pic
        ]
        if not films:
            raise InputError(f"{name} holds no video.")
        if not (known := [stream for stream in films if stream.codec_context]):
            raise InputError(f"{name} is encrypted, or in a video format that cannot be decoded.")
        self.stream = max(known, key=_pixels)
        if _pixels(self.stream) > MAX_PIXELS:
            raise InputError(f"{name} is larger than the limit of {MAX_PIXELS // 10**6} megapixels a frame.")
        if (self.stated_seconds or 0) > MAX_HOURS * 3600:
            raise InputError(f"{name} is longer than the limit of {MAX_HOURS} hours.")

    @property
    def description(self) -> str:
        codec = self.stream.codec_context.name
        codec = {"h264": "H.264", "hevc": "H.265"}.get(codec, codec.upper())
        return f"{codec} in {CONTAINERS[self.kind]}"

    @property
    def frame_seconds(self) -> float:
        """The usual time from one frame to the next."""
        return float(1 / (self.stream.guessed_rate or self.stream.average_rate or 25))

    @property
    def stated_seconds(self) -> float | None:
        """The picture's length as the header has it, which a cut does not change."""
        stream = self.stream
        if self.kind not in _STATE_THEIR_LENGTH or not stream.time_base:
            return None
        if self.kind != "matroska":
            return float((stream.frames if self.kind == "avi" else stream.duration or 0) * stream.time_base)
        with suppress(KeyError, ValueError):
            hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
            return hours * 3600 + minutes * 60 + seconds - float((stream.start_time or 0) * stream.time_base)
        # The container's own length may be that of a longer sound track.
        return self._estimated_seconds if len(self.container.streams) == 1 else None

    @property
    def seconds(self) -> float | None:
        return self.stated_seconds or self._estimated_seconds

    @property
    def lacks_bytes(self) -> bool:
        """For the containers that state no length that could be trusted."""
        if self.kind == "asf":
            at = self._head.find(_ASF_PROPERTIES, 0, _HEAD_BYTES - 64)
            return at > 0 and struct.unpack_from("<Q", self._head, at + 40)[0] > self.size
        if self.kind == "mpeg":
            # Each packet begins with its own size.
            self._file.seek(max(self.size - _HEAD_BYTES, 0))
            *before, last = _MPEG_VIDEO_PACKET.split(self._file.read())
            return bool(before) and len(last) < 2 + int.from_bytes(last[:2])
        return False

    @property
    def share_read(self) -> float:
        return min(self._file.tell() / self.size, 1)

    @property
    def clock_reading(self) -> datetime | None:
        tags = self.container.metadata
        with suppress(KeyError, ValueError, OverflowError):
            if self.kind == "dhav":
                # Each frame carries the recorder's wall clock, which FFmpeg counts as if it were UTC.
                since = timedelta(milliseconds=self.stream.start_time or 0)
                return if_set((datetime.fromtimestamp(0, UTC) + since).replace(tzinfo=None))
            # An iPhone renews `creation_time` whenever the video is shared.
            written = tags.get("com.apple.quicktime.creationdate") or tags["creation_time"]
            return if_set(datetime.fromisoformat(written))
        return None

    @property
    def _estimated_seconds(self) -> float | None:
        seconds = (self.container.duration or 0) / av.time_base
        return seconds if 0 < seconds <= MAX_HOURS * 3600 else None


@contextmanager
def open_video(path: Path, name: str) -> Iterator[Video]:
    if not path.is_file():
        raise InputError(f"{name} is not a file." if path.exists() else f"{name} does not exist.")
    # By its descriptor, so that FFmpeg sees no name to guess a format from.
    with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as file:
        head = file.read(_HEAD_BYTES)
        file.seek(0)
        try:
            container = av.open(
                file,
                "r",
                options={"max_pixels": str(MAX_PIXELS)},
                container_options={"format_whitelist": ",".join(CONTAINERS), "protocol_whitelist": "none"},
                io_open=_open_nothing_else,
                buffer_size=_HEAD_BYTES,
            )
        except (av.FFmpegError, OSError):
            raise InputError(_why_it_does_not_open(name, head)) from None
        with container:
            yield Video(container, file, name, head)


def _pixels(stream: av.VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def _open_nothing_else(url: str, *_how: object) -> NoReturn:
    raise PermissionError(url)


def _why_it_does_not_open(name: str, head: bytes) -> str:
    if not head:
        return f"{name} is empty."
    if head[4:8] == b"ftyp":
        return (
            f"{name} is cut off or damaged: it lacks the index (the moov atom) without which an MP4 or MOV "
            "cannot be read, so copy or export it again."
        )
    return f"{name} is damaged, or is not a video in MP4, MOV, MKV, AVI, ASF, MPEG or DAV form."
