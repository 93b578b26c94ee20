"""What a person points at, checked, and in the terms that SAM takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inference import masks
from inference.errors import InputError
from inference.masks import Box, Rle
from inference.segmentation.embedding import INPUT_SIDE

MAX_CLICKS = 64
MAX_MASK_CHARACTERS = 200_000
TOP_LEFT, BOTTOM_RIGHT = 2, 3  # SAM's roles for a box's corners; a click's is 1 or 0


class Click(NamedTuple):
    x: float
    y: float
    is_inside: bool


@dataclass(frozen=True)
class Prompt:
    width: int
    height: int
    clicks: Sequence[Click] = ()
    box: Box | None = None
    mask: Rle | None = None  # a shape being repaired

    def as_tokens(self) -> tuple[np.ndarray, np.ndarray]:
        """Places from 0 to 1, and their roles."""
        tokens = [(click.x, click.y, int(click.is_inside)) for click in self.clicks]
        if self.box:
            x, y, width, height = self.box
            tokens += [(x, y, TOP_LEFT), (x + width, y + height, BOTTOM_RIGHT)]
        table = np.array(tokens)
        places = table[:, :2] / (self.width, self.height) + 0.5 / INPUT_SIDE
        return places.astype(np.float32), table[:, 2].astype(np.int64)


def check_prompt(
    points: Sequence[Sequence[float]],
    box: Sequence[float] | None,
    mask: Rle | None,
    *,
    width: int,
    height: int,
) -> Prompt:
    try:
        if len(points) > MAX_CLICKS:
            raise InputError(f"it has more than the limit of {MAX_CLICKS} clicks")
        prompt = Prompt(
            width,
            height,
            clicks=[_check_click(point, width, height) for point in points],
            box=None if box is None else masks.clip_box(box, width=width, height=height),
            mask=None if mask is None else _check_mask(mask, width, height),
        )
        if not (prompt.box or any(click.is_inside or prompt.mask for click in prompt.clicks)):
            raise InputError("it needs a box or a click on the pig")
    except InputError as error:
        raise InputError(f"No mask can be made from this prompt: {error}.") from None
    return prompt


def _check_click(point: Sequence[float], width: int, height: int) -> Click:
    if len(point) != 3 or point[2] not in (0, 1):
        raise InputError("a click is x, y, and 1 for on the pig or 0 for off it")
    if not (0 <= point[0] <= width and 0 <= point[1] <= height):
        raise InputError("a click lies outside the image")
    return Click(point[0], point[1], bool(point[2]))


def _check_mask(mask: Rle, width: int, height: int) -> Rle | None:
    if len(mask["counts"]) > MAX_MASK_CHARACTERS:
        raise InputError(f"its mask is longer than the limit of {MAX_MASK_CHARACTERS:,} characters")
    checked = masks.from_runs(mask["size"], mask["counts"], width=width, height=height)
    return checked if masks.area(checked) else None
