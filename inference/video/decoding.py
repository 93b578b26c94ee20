"""One picture for each step of presentation time, the same that FFmpeg's `fps` filter picks."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise, takewhile

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from inference.errors import InputError
from inference.video.damage import Decoder
from inference.video.key_frames import starts_afresh
from inference.video.source import Video
from inference.video.timeline import Timeline

LOOK_AHEAD = 32  # packets
MISSING_SECONDS = 1.0  # headers round, so less than this is no sign of a cut


@dataclass(frozen=True)
class Picture:
    seconds: float
    pixels: np.ndarray  # upright RGB, all of one size
    is_damaged: bool


@dataclass(frozen=True)
class _Decoded:
    frame: av.VideoFrame
    stamp: float | None
    is_damaged: bool


class Reader:
    """Iterate it once. Then `seconds` is how far it came, and `is_cut_off` whether it broke there."""

    def __init__(self, video: Video, step: float, start: float = 0) -> None:
        self.video, self.start = video, start
        self.seconds = 0.0
        self.is_cut_off = False
        self._timeline = Timeline(video.frame_seconds, step)
        self._time_base = float(video.stream.time_base or 0)
        self._converter = VideoReformatter()
        self._first: av.VideoFrame | None = None

    def __iter__(self) -> Iterator[Picture]:
        timeline, held, held_at, has_given = self._timeline, None, 0.0, False
        for decoded, following in pairwise(chain(self._decode(), [None])):
            assert decoded
            self._first = self._first or decoded.frame
            seconds = timeline.place(decoded.stamp, following.stamp if following else None)
            if held and timeline.tick(seconds) > timeline.tick(held_at):
                yield self._picture(held, held_at)
                has_given = True
                held = None
            if seconds >= self.start:
                held, held_at = decoded, seconds
            self.seconds = seconds + max(timeline.frame_seconds, decoded.frame.duration * self._time_base)
        if not self._first:
            raise InputError(f"{self.video.name} is damaged or encrypted: none of its frames can be decoded.")
        # Less than half a step at the end is left out, unless it is all there is.
        if held and (not has_given or self._is_a_whole_step(held_at)):
            yield self._picture(held, held_at)
        lacks_seconds = self.seconds + MISSING_SECONDS < (self.video.stated_seconds or 0)
        self.is_cut_off |= lacks_seconds or self.video.lacks_bytes

    def _is_a_whole_step(self, seconds: float) -> bool:
        return self._timeline.tick(self.seconds) > self._timeline.tick(seconds)

    def _picture(self, decoded: _Decoded, seconds: float) -> Picture:
        assert self._first
        size = self._first.width, self._first.height
        try:
            rgb = self._converter.reformat(decoded.frame, *size, "rgb24", threads=1)
        except av.FFmpegError:
            raise InputError(f"{self.video.name} stores its colours in a way that cannot be read.") from None
        upright = np.rot90(rgb.to_ndarray(), round(self._first.rotation / 90))
        return Picture(seconds, np.ascontiguousarray(upright), decoded.is_damaged)

    def _decode(self) -> Iterator[_Decoded]:
        decoder = Decoder(self.video.stream.codec_context)
        for packet, is_needed in chain(self._planned(), [(None, True)]):
            for frame, is_damaged in decoder.decode(packet, is_needed=is_needed):
                stamp = frame.best_effort_timestamp
                yield _Decoded(frame, None if stamp is None else stamp * self._time_base, is_damaged)

    def _planned(self) -> Iterator[tuple[av.Packet, bool]]:
        """The packets to decode, and whether each may be its step's last. If not, it only serves others."""
        waiting: deque[av.Packet] = deque()
        has_begun = not self.start
        packets = self._packets()
        while True:
            waiting.extend(islice(packets, LOOK_AHEAD - len(waiting)))
            if not waiting:
                return
            packet = waiting.popleft()
            if (seconds := self._seconds_of(packet)) is None:
                yield packet, True
                continue
            has_begun |= packet.is_keyframe and seconds >= self.start
            if has_begun and not self._serves_nothing(packet, waiting):
                yield packet, not any(self._gives_way(packet, other) for other in waiting)

    def _gives_way(self, packet: av.Packet, other: av.Packet) -> bool:
        """The other is shown later, in the same step."""
        mine, theirs, tick = self._seconds_of(packet), self._seconds_of(other), self._timeline.tick
        return mine is not None and theirs is not None and mine < theirs and tick(mine) == tick(theirs)

    def _serves_nothing(self, packet: av.Packet, waiting: deque[av.Packet]) -> bool:
        """No frame is wanted from here to a key frame that starts afresh."""
        key = next((other for other in waiting if other.is_keyframe), None)
        if key is None:
            return False
        rest = chain([packet], takewhile(lambda other: other is not key, waiting))
        is_unwanted = all(self._gives_way(other, key) for other in rest)
        return is_unwanted and starts_afresh(self.video.stream.codec_context, bytes(key))

    def _seconds_of(self, packet: av.Packet) -> float | None:
        origin = self._timeline.origin
        is_known = origin is not None and packet.pts is not None and self.video.kind not in {"avi", "asf"}
        return (packet.pts or 0) * self._time_base - (origin or 0) if is_known else None

    def _packets(self) -> Iterator[av.Packet]:
        try:
            for packet in self.video.container.demux(self.video.stream):
                if packet.size:
                    self.is_cut_off = packet.is_corrupt  # only the last one counts
                    yield packet
        except av.FFmpegError:
            self.is_cut_off = True


def first_picture(video: Video) -> np.ndarray:
    """The very first, which shows the burnt-in clock at the moment that the clip's time is counted from."""
    return next(iter(Reader(video, step=video.frame_seconds / 2))).pixels
