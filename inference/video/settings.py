"""How frames are chosen, and boxes that hold at any resolution of a camera."""

from collections.abc import Sequence
from dataclasses import dataclass

from inference.errors import InputError

PixelBox = tuple[int, int, int, int]  # x, y, width, height
Shares = Sequence[float]  # the same, as shares of a picture's width and height

WHOLE = (0.0, 0.0, 1.0, 1.0)
MIN_SIDE = 16
MIN_STEP, MAX_STEP = 0.04, 3600
DEFAULT_SSIM, DEFAULT_STEP, DEFAULT_KEEP_EVERY = 0.78, 1.0, 300


@dataclass(frozen=True)
class Sampling:
    threshold: float = DEFAULT_SSIM  # a frame at least this like the last one kept is dropped
    step: float = DEFAULT_STEP  # seconds from one frame looked at to the next
    keep_every: float = DEFAULT_KEEP_EVERY  # seconds after which one is kept anyway; 0: never
    crop: PixelBox | None = None
    clock: PixelBox | None = None  # in the whole picture, like `crop`

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError("The SSIM threshold must be between 0 and 1.")
        if not MIN_STEP <= self.step <= MAX_STEP:
            raise InputError(f"The step between frames must be between {MIN_STEP} and {MAX_STEP} seconds.")
        if not self.keep_every >= 0:
            raise InputError("The time after which a frame is kept anyway cannot be negative.")

    def crop_in(self, width: int, height: int) -> PixelBox:
        for what, box in {"crop": self.crop, "clock": self.clock}.items():
            if box and overlap(box, (0, 0, width, height)) != box:
                sides = ",".join(map(str, box))
                raise InputError(f"The {what} {sides} does not lie inside the picture of {width}x{height}.")
        crop = self.crop or (0, 0, width, height)
        if min(crop[2:]) < MIN_SIDE:
            raise InputError(f"A frame must be at least {MIN_SIDE} pixels wide and high.")
        return crop


def to_pixels(box: Shares, width: float, height: float) -> PixelBox:
    left, top = round(box[0] * width), round(box[1] * height)
    return left, top, round((box[0] + box[2]) * width) - left, round((box[1] + box[3]) * height) - top


def to_shares(box: PixelBox, width: int, height: int) -> list[float]:
    return [box[0] / width, box[1] / height, box[2] / width, box[3] / height]


def overlap(box: PixelBox, crop: PixelBox) -> PixelBox | None:
    """The part of the box that the crop shows, in the crop's own pixels."""
    left, top = max(box[0] - crop[0], 0), max(box[1] - crop[1], 0)
    right, bottom = min(box[0] + box[2] - crop[0], crop[2]), min(box[1] + box[3] - crop[1], crop[3])
    return (left, top, right - left, bottom - top) if right > left and bottom > top else None
