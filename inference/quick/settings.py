"""The sizes at which a model looks at frames, chosen from the labelled objects."""

import math
import statistics

from pydantic import BaseModel, Field

from inference.dataset import Frame
from inference.quick.backbone import PATCH

OBJECT_PIXELS = 80  # the side at which the encoder sees a typical object, unless that means enlarging it
SMALLEST_OBJECT_PIXELS = 24  # smaller ones are enlarged
MAX_INPUT_PIXELS = 2_500_000
MAX_MEASURED_FRAMES = 300
MIN_SCORE = 0.15  # low, since rejecting a pre-label is quicker than drawing a missed animal


class Settings(BaseModel):
    input_size: int = Field(gt=0, le=2000)  # frames are scaled to the area of a square with this side
    object_size: float = Field(gt=0, le=2000)  # a typical object's side after that
    tile_size: int = Field(gt=0, le=2000)
    close_up_size: int = Field(ge=16, le=512)
    min_score: float = Field(ge=0, le=1)

    def scaled(self, width: int, height: int) -> tuple[int, int]:
        """By area, so that a camera's low- and high-resolution streams look alike."""
        patches = self.input_size / math.sqrt(width * height) / PATCH
        return max(2, round(width * patches)) * PATCH, max(2, round(height * patches)) * PATCH


def choose_settings(frames: list[Frame]) -> Settings:
    labelled = [frame for frame in frames if frame.labels.objects]
    sides, shares = [], []
    for frame in labelled[:: math.ceil(len(labelled) / MAX_MEASURED_FRAMES)]:
        frame_side = math.sqrt(math.prod(frame.size()))
        for item in frame.objects():
            sides.append(math.sqrt(item.box[2] * item.box[3]))
            shares.append(sides[-1] / frame_side)
    side, share = statistics.median(sides), statistics.median(shares)
    wanted = min(max(side, SMALLEST_OBJECT_PIXELS), OBJECT_PIXELS)
    input_size = round(min(wanted / share, math.sqrt(MAX_INPUT_PIXELS)))
    object_size = share * input_size
    return Settings(
        input_size=input_size,
        object_size=round(object_size, 1),
        tile_size=PATCH * max(16, round(3.5 * object_size / PATCH)),
        close_up_size=16 * min(max(round(1.5 * side / 16), 3), 8),
        min_score=MIN_SCORE,
    )
