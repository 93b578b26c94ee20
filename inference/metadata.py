"""Dropping all but the pixels from a JPEG or PNG, without compressing them again.

Phones note where a picture was taken, and some append a second picture or a video.
"""

import re
from collections.abc import Iterator

JPEG_START, PNG_START = b"\xff\xd8", b"\x89PNG\r\n\x1a\n"
# Compressed data holds none of these: there 0xFF is followed by a zero or a restart code.
JPEG_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
END_OF_IMAGE, START_OF_PIXELS, FIRST_NOTE = 0xD9, 0xDA, 0xE0
COLOUR_NOTES = {0xE0: b"JFIF\0", 0xEE: b"Adobe"}  # they tell a decoder what the channels mean
PIXEL_CHUNKS = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"}


def without_metadata(content: bytes) -> bytes:
    """For a file that is upright and sRGB already, since its rotation and colour profile go too."""
    return b"".join(_png_parts(content) if content.startswith(PNG_START) else _jpeg_parts(content))


def _jpeg_parts(content: bytes) -> Iterator[bytes]:
    kept_from, place, in_header = 0, len(JPEG_START), True
    while marker := JPEG_MARKER.search(content, place):
        kind, body = marker[0][1], marker.end()
        if kind == END_OF_IMAGE:
            yield content[kept_from:body]
            return
        place = body + int.from_bytes(content[body : body + 2])
        is_needed = kind in COLOUR_NOTES and content.startswith(COLOUR_NOTES[kind], body + 2)
        in_header &= kind != START_OF_PIXELS  # what looks like a note after that is damage
        if in_header and kind >= FIRST_NOTE and not is_needed:
            yield content[kept_from : marker.start()]
            kept_from = place
    yield content[kept_from:]


def _png_parts(content: bytes) -> Iterator[bytes]:
    yield PNG_START
    place, kind = len(PNG_START), b""
    while place < len(content) and kind != b"IEND":
        length, kind = int.from_bytes(content[place : place + 4]), content[place + 4 : place + 8]
        end = place + length + 12  # with its length, kind and checksum
        if kind in PIXEL_CHUNKS:
            yield content[place:end]
        place = end
