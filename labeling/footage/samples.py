"""A few crops of each imported class, so that a person can see what its name stands for."""

import io
from collections import defaultdict
from collections.abc import Callable

from PIL import Image, ImageDraw

from inference.errors import InputError
from inference.masks import Box
from labeling.footage.contents import Entry

PER_CLASS = 4
SIDE = 128
MARGIN = 0.15


def sample_crops(entries: list[Entry], read: Callable[[Entry], Image.Image]) -> dict[str, list[bytes]]:
    sightings = defaultdict(list)
    for entry in entries:
        for found in entry.labels.objects if entry.labels else []:
            sightings[found.category].append((entry, found.box))
    crops = defaultdict(list)
    for name, seen in sightings.items():
        for entry, box in seen[:: max(len(seen) // PER_CLASS, 1)][:PER_CLASS]:
            try:
                crops[name].append(_crop(read(entry), box))
            except (InputError, FileNotFoundError):
                continue
    return crops


def _crop(picture: Image.Image, box: Box) -> bytes:
    x, y, width, height = box
    side = round(max(width, height, 16) * (1 + 2 * MARGIN))
    left, top = round(x + (width - side) / 2), round(y + (height - side) / 2)
    scale = SIDE / side
    # Scaled first, since the square around a wide object can be far larger than the picture.
    inside = max(left, 0), max(top, 0), min(left + side, picture.width), min(top + side, picture.height)
    size = max(round((inside[2] - inside[0]) * scale), 1), max(round((inside[3] - inside[1]) * scale), 1)
    square = Image.new("RGB", (SIDE, SIDE), "gray")
    square.paste(
        picture.resize(size, box=inside),
        (round((inside[0] - left) * scale), round((inside[1] - top) * scale)),
    )
    corners = (x - left, y - top, x + width - left, y + height - top)
    ImageDraw.Draw(square).rectangle([corner * scale for corner in corners], outline="yellow", width=2)
    content = io.BytesIO()
    square.save(content, "JPEG", quality=80)
    return content.getvalue()
