"""Videos made at run time, in every container that recorders write."""

import struct
from datetime import timedelta
from fractions import Fraction

import av
import cv2
import numpy as np

SIZE = (160, 96)
FASTEST = {
    "libx264": {"preset": "veryfast", "crf": "18"},
    "libx265": {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none:pools=none"},
}


def scene(seed, size=SIZE):
    """A sharp picture that is unlike that of any other seed."""
    blocks = np.random.default_rng(seed).integers(30, 226, (size[1] // 8, size[0] // 8, 3), np.uint8)
    return cv2.resize(blocks, size, interpolation=cv2.INTER_NEAREST)


def scenes(*seeds, rate=10):
    """Each for a second. The sample of second n is taken just before n + 0.5."""
    return [scene(seed) for seed in seeds for _frame in range(rate)]


def write_video(
    path, pictures, *, form="mp4", codec="libx264", rate=10, times=None, tags=None, rotation=0, **options
):
    """`times` are the pictures' seconds, for a variable rate. `options` go to the encoder."""
    # With its index at the front, an MP4 can be read after a cut.
    layout = {"movflags": "faststart"} if form in {"mp4", "mov"} else {}
    with av.open(str(path), "w", format=form, container_options=layout) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate, options=FASTEST.get(codec, {}) | {"g": "20"} | options)
        if times:
            stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        for number, pixels in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels))
            if not number:
                stream.codec_context.width, stream.codec_context.height = frame.width, frame.height
            frame.pts = round(times[number] * 1000) if times else number
            frame.time_base = Fraction(1, 1000 if times else rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_hikvision(path, pictures, **options):
    """A program stream behind Hikvision's header of 40 bytes."""
    write_video(path, pictures, form="vob", **options)
    path.write_bytes(b"IMKH".ljust(40, b"\0") + path.read_bytes())
    return path


def write_dav(path, pictures, *, start, codec="libx264", rate=10):
    """Dahua's frames, laid out as FFmpeg's reader expects them. `start` is the recorder's wall clock."""
    write_video(path, pictures, form="mpegts", codec=codec, rate=rate, bf="0", tune="zerolatency")
    with av.open(str(path), format="mpegts") as container:
        stream = container.streams.video[0]
        kind = 0x08 if codec == "libx264" else 0x0C
        picture = stream.codec_context
        about = bytes([0x80, 0, picture.width // 8, picture.height // 8, 0x81, 0, kind, rate])
        packets = [(bytes(packet), packet.is_keyframe) for packet in container.demux(stream) if packet.size]
    with path.open("wb") as file:
        for number, (content, is_key) in enumerate(packets):
            at = start + timedelta(seconds=number / rate)
            day = (at.year - 2000) << 26 | at.month << 22 | at.day << 17
            clock = day | at.hour << 12 | at.minute << 6 | at.second
            length, ticks = 32 + len(about) + len(content), number * 1000 // rate % 2**16
            fields = (0xFD if is_key else 0xFC, number, length, clock, ticks, len(about))
            file.write(b"DHAV" + struct.pack("<B3xIIIHBx", *fields) + about + content)
            file.write(b"dhav" + struct.pack("<I", length))
    return path


def cut_off(path, share):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share)])
    return path
