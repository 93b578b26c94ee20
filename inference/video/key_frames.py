"""Telling the key frames of H.264 and H.265 that nothing reaches back across (IDR pictures)."""

import re
from collections.abc import Iterator

import av

_AFTER_A_START_CODE = re.compile(rb"\x00\x00\x01(.)", re.DOTALL)


def starts_afresh(context: av.VideoCodecContext, content: bytes) -> bool:
    """After other key frames, such as those of an open GOP, some frames still need earlier ones."""
    headers = _unit_headers(content, has_lengths=(context.extradata or b"")[:1] == b"\x01")
    if context.name == "h264":
        return any(header & 0x1F == 5 for header in headers)
    return context.name == "hevc" and any(header >> 1 in {19, 20} for header in headers)


def _unit_headers(content: bytes, *, has_lengths: bool) -> Iterator[int]:
    if not has_lengths:
        yield from (found[1][0] for found in _AFTER_A_START_CODE.finditer(content))
        return
    at = 4
    while at < len(content):
        yield content[at]
        at += int.from_bytes(content[at - 4 : at]) + 4
