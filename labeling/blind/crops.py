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


def clears_captions(top: float, height: float, frame_height: int) -> bool:
    """Whether enough of an eye is left to read once those bands are blacked out."""
    band = CAPTION_BAND * frame_height
    return min(top + height, frame_height - band) - max(top, band) >= LEAST_VISIBLE * height


def blind_crop(item: BlindItem) -> bytes:
    """A JPEG of one size, with no metadata."""
    x, y, width, height = item.box
    half = max(width, height, 8) * (0.5 + MARGIN)
    left, top, side = round(x + width / 2 - half), round(y + height / 2 - half), round(2 * half)
    band = round(CAPTION_BAND * item.frame.height)
    first, last = max(top, band), min(top + side, item.frame.height - band)
    square = Image.new("RGB", (side, side))
    square.paste(read_pixels(item.frame).crop((left, first, left + side, last)), (0, first - top))
    buffer = io.BytesIO()
    square.resize((SIDE, SIDE), Image.Resampling.BICUBIC, reducing_gap=2).save(buffer, "JPEG", quality=92)
    return buffer.getvalue()
