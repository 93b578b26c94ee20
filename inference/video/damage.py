"""A decoder that says which of its frames are damaged."""

import os
from collections.abc import Iterator

import av

from inference.video.source import MAX_PIXELS

MAX_THREADS = 8
HOLE_BYTES = 32
_LIMITS = {"max_pixels": str(MAX_PIXELS)}
_STRICT = {**_LIMITS, "err_detect": "explode"}


class Decoder:
    """Damage spreads to every frame that is built on a damaged one, up to the next key frame."""

    def __init__(self, context: av.VideoCodecContext) -> None:
        self._context = context
        context.thread_type, context.thread_count = "AUTO", min((os.cpu_count() or 1) + 1, MAX_THREADS)
        context.copy_opaque = True
        self._sent = 0
        self._suspects: set[int] = set()  # packets, by number, whose frames have not come out yet
        self._is_damaged = False

    def decode(self, packet: av.Packet | None, *, is_needed: bool) -> Iterator[tuple[av.VideoFrame, bool]]:
        """None brings out the last frames. One that is not needed is skipped, unless others use it."""
        context = self._context
        if packet:
            if not self._sent:
                context.options = {**(_STRICT if _can_be_strict(context, packet) else _LIMITS)}
            self._sent += 1
            packet.opaque = self._sent
            if context.name in {"h264", "hevc"} and _has_a_hole(bytes(packet)):
                self._suspects.add(self._sent)
        context.skip_frame = "DEFAULT" if is_needed else "NONREF"
        try:
            frames = context.decode(packet)
        except av.FFmpegError:
            # Each thread holds a packet, so an error comes that much later.
            self._suspects.add(self._sent - (context.thread_count - 1 if packet else 0))
            return
        for frame in frames:
            yield frame, self._note(frame)

    def _note(self, frame: av.VideoFrame) -> bool:
        number = frame.opaque if isinstance(frame.opaque, int) else self._sent
        passed = {suspect for suspect in self._suspects if suspect <= number}
        self._suspects -= passed
        is_inherited = number in passed if frame.key_frame else self._is_damaged or bool(passed)
        self._is_damaged = is_inherited or frame.is_corrupt or bool(frame.decode_error_flags)
        return self._is_damaged


def _can_be_strict(context: av.VideoCodecContext, first: av.Packet) -> bool:
    """H.265's decoder reports damage only when told to fail, and would then fail on a maker's quirks too."""
    if context.name != "hevc":
        return False
    trial = av.CodecContext.create("hevc", "r")
    trial.extradata, trial.options = context.extradata, {**_STRICT}
    try:
        return bool([*trial.decode(first), *trial.decode(None)])
    except av.FFmpegError:
        return False


def _has_a_hole(content: bytes) -> bool:
    """A lost sector or network packet leaves zeros, which these codecs never write and yet decode."""
    at = content.find(bytes(HOLE_BYTES))
    return at >= 0 and content[at:].lstrip(b"\0")[:1] not in {b"", b"\x01"}  # padding before the next unit
