"""Label Studio's painted masks: RGBA pixels, row by row, in a bit stream of repeated and literal words."""

import numpy as np

from inference.errors import InputError

CHANNELS = 4


class _Bits:
    def __init__(self, content: bytes) -> None:
        self._content, self._at = content, 0

    def take(self, count: int) -> int:
        start, self._at = self._at, self._at + count
        stop = -(-self._at // 8)
        if stop > len(self._content):
            raise InputError("its mask is cut off")
        return int.from_bytes(self._content[start // 8 : stop]) >> (-self._at % 8) & (1 << count) - 1


def decode_brush(rle: list[int], width: int, height: int) -> np.ndarray:
    try:
        bits = _Bits(bytes(rle))
    except ValueError:
        raise InputError("its mask is not a list of bytes") from None
    total = bits.take(32)
    if total != width * height * CHANNELS:
        raise InputError(f"its mask claims {total // CHANNELS:,} pixels, but the image is {width}x{height}")
    word = bits.take(5) + 1
    length_widths = [bits.take(4) + 1 for _ in range(4)]

    alphas, counts, done = [], [], 0
    while done < total:
        repeats = bits.take(1)
        length = bits.take(length_widths[bits.take(2)]) + 1
        for step in [length] if repeats else [1] * length:
            value, before, done = bits.take(word), done, min(done + step, total)
            # Every fourth word is a pixel's alpha.
            if pixels := done // CHANNELS - before // CHANNELS:
                alphas.append(value)
                counts.append(pixels)
    # Strokes have soft edges, which are cut half-way.
    return np.repeat(np.array(alphas) > max(alphas) / 2, counts).reshape(height, width)
