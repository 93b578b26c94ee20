"""An eye, with nothing that says whose it is or when it was seen."""

import io

from PIL import Image

from labeling.blind.models import BlindItem
from labeling.footage.pixels import read_pixels

SIDE = 320
MARGIN = 0.25
# Recorders and cameras write the clock and the channel's name along the top or the bottom.
CAPTION_BAND = 0.12
LEAST_VISIBLE = 0.75


def clears_captions(top: float, height: float, frame_height: int, clock_mask: list[int] | None) -> bool:
    """Whether enough of an eye is left to read once those bands are blacked out."""
    band = CAPTION_BAND * frame_height
    visible = min(top + height, frame_height - band) - max(top, band)
    return bool(clock_mask) or visible >= LEAST_VISIBLE * height


def blind_crop(item: BlindItem) -> bytes:
    """A JPEG of one size, with no metadata."""
    x, y, width, height = item.box
    pixels = read_pixels(item.frame)
    corners = round(x), round(y), round(x + width), round(y + height)
    eye = pixels.crop(corners)
    band = round(CAPTION_BAND * pixels.height)
    for edge in (0, pixels.height - band):
        pixels.paste("black", (0, edge, pixels.width, edge + band))
    if item.frame.clock_mask:  # the clock is hidden already, so the bands need not take the eye itself
        pixels.paste(eye, corners)
    half = max(width, height, 8) * (0.5 + MARGIN)
    left, top, side = round(x + width / 2 - half), round(y + height / 2 - half), round(2 * half)
    square, buffer = pixels.crop((left, top, left + side, top + side)), io.BytesIO()
    square.info.clear()
    square.resize((SIDE, SIDE), Image.Resampling.BICUBIC, reducing_gap=2).save(buffer, "JPEG", quality=92)
    return buffer.getvalue()
