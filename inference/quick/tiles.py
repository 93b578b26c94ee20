"""Training examples: square tiles, cut around objects at random scales and angles.

The encoder is the slow part. Tiles spend its time on the objects rather than on empty floor.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from inference import masks
from inference.dataset import Frame
from inference.families import Lesson
from inference.formats.labels import Annotation
from inference.quick import ellipses
from inference.quick.settings import Settings

MIN_VISIBLE = 0.4  # an object that the tile cuts down to less is neither object nor background
CLOSE_UP_MASK_SIDE = 16


@dataclass(frozen=True)
class Tile:
    frame: str
    pixels: Tensor  # [3, side, side]
    ignored: Tensor  # [side, side]
    # One row for each object:
    masks: Tensor  # [N, side, side], 0-255
    ellipses: Tensor
    classes: Tensor
    visible: Tensor  # the share that lies in the tile


@dataclass(frozen=True)
class CloseUp:
    pixels: Tensor
    mask: Tensor
    class_index: int


@dataclass(frozen=True)
class _Outline:
    patch: Image.Image  # the mask within its box
    corner: Tensor
    ellipse: Tensor
    area: float
    class_index: int
    usable: bool  # a box says nothing of the mask in it

    def warp(self, matrix: Tensor, side: int) -> Tensor:
        shifted = torch.cat([matrix[:, :2], matrix[:, 2:] - self.corner[:, None]], dim=1)
        return torch.from_numpy(ellipses.warp(self.patch, shifted, (side, side)))


def cut_examples(lesson: Lesson, settings: Settings) -> Iterator[tuple[list[Tile], list[CloseUp]]]:
    """Without end, the examples from one frame after another."""
    generator = random.Random(lesson.seed)
    for frame in _visits(lesson.frames, generator):
        image, objects = frame.read()
        outlines = [_outline(item, lesson) for item in objects]
        usable = [outline for outline in outlines if outline.usable]
        small = image.resize(settings.scaled(*image.size), Image.Resampling.BILINEAR)
        to_small = torch.tensor([[small.width / image.width], [small.height / image.height]])
        tiles = []
        for _ in range(min(1 + len(usable) // 4, 4)):
            centre = torch.tensor([generator.random() * small.width, generator.random() * small.height])
            if usable and generator.random() < 0.9:
                centre = generator.choice(usable).ellipse[:, 2] * to_small[:, 0]
            matrix = _place(centre, small.size, settings.tile_size, lesson.shape == "mask", generator)
            pixels = ellipses.warp(small, matrix, (settings.tile_size,) * 2, "grey")
            tiles.append(_label(frame, _relight(pixels, generator), matrix / to_small, outlines))
        yield tiles, [_close_up(image, outline, settings.close_up_size) for outline in usable]


def _visits(frames: list[Frame], generator: random.Random) -> Iterator[Frame]:
    """Empty frames get one visit in four at most: tiles around objects show background too."""

    def endless(members: list[Frame]) -> Iterator[Frame]:
        while True:
            yield from generator.sample(members, len(members))

    empty = [frame for frame in frames if not frame.labels.objects]
    with_objects, without = endless([frame for frame in frames if frame.labels.objects]), endless(empty)
    share = min(len(empty) / len(frames), 0.25)
    for visit in count():
        yield next(without if int((visit + 1) * share) > int(visit * share) else with_objects)


def _outline(item: Annotation, lesson: Lesson) -> _Outline:
    left, top = round(item.box[0]), round(item.box[1])
    width = max(round(item.box[0] + item.box[2]) - left, 1)
    height = max(round(item.box[1] + item.box[3]) - top, 1)
    if lesson.shape == "mask" and item.mask:
        pixels = masks.decode(item.mask)[top : top + height, left : left + width]
    else:
        pixels = np.ones((height, width), dtype=bool)
    patch = Image.fromarray(pixels.astype(np.uint8) * 255)
    step = max(min(width, height) // 32, 1)
    coarse = torch.from_numpy(
        np.array(patch.reduce(step, (0, 0, width - width % step, height - height % step)))
    )
    corner = torch.tensor([left, top], dtype=torch.float32)
    ellipse = ellipses.fit(coarse[None], ellipses.grid_points(coarse.shape, step) + corner, step)[0]
    usable = lesson.shape == "box" or item.mask is not None
    return _Outline(patch, corner, ellipse, float(pixels.sum()), lesson.classes.index(item.category), usable)


def _place(
    centre: Tensor, size: tuple[int, int], side: int, may_turn: bool, generator: random.Random
) -> Tensor:
    """The map from a tile's pixels to the scaled frame's. A turned box would no longer fit its object."""
    zoom = math.exp(generator.uniform(-0.25, 0.25))
    angle = generator.uniform(0, math.tau) if may_turn and generator.random() < 0.7 else 0
    mirror = generator.choice([-1, 1])
    cos, sin = zoom * math.cos(angle), zoom * math.sin(angle)
    axes = torch.tensor([[mirror * cos, -sin], [mirror * sin, cos]])
    middle = []
    for wanted, length in zip(centre.tolist(), size, strict=True):
        margin = min(side * zoom, length) * generator.uniform(0.4, 0.5)
        middle.append(min(max(wanted + generator.uniform(-0.3, 0.3) * side, margin), length - margin))
    return torch.cat([axes, (torch.tensor(middle) - axes.sum(1) * side / 2)[:, None]], dim=1)


def _relight(pixels: np.ndarray, generator: random.Random) -> Tensor:
    gain, gamma = math.exp(generator.uniform(-0.3, 0.2)), math.exp(generator.uniform(-0.25, 0.25))
    levels = (255 * gain * np.linspace(0, 1, 256) ** gamma).clip(0, 255).astype(np.uint8)
    return torch.from_numpy(levels[pixels]).permute(2, 0, 1)


def _label(frame: Frame, pixels: Tensor, matrix: Tensor, outlines: list[_Outline]) -> Tile:
    side = pixels.shape[1]
    pixel_area = abs(float(torch.linalg.det(matrix[:, :2])))
    ignored = torch.zeros(side, side, dtype=torch.bool)
    kept, classes, shares = [], [], []
    for outline in outlines:
        mask = outline.warp(matrix, side)
        visible = int(mask.numpy().sum()) / 255 * pixel_area / outline.area
        if outline.usable and visible >= MIN_VISIBLE:
            kept.append(mask)
            classes.append(outline.class_index)
            shares.append(visible)
        elif visible:
            ignored |= mask > 0
    stacked = torch.stack(kept) if kept else torch.zeros(0, side, side, dtype=torch.uint8)
    fitted = ellipses.fit(stacked, ellipses.grid_points((side, side), 1), 1)
    indices = torch.tensor(classes, dtype=torch.long)
    return Tile(frame.labels.file_name, pixels, ignored, stacked, fitted, indices, torch.tensor(shares))


def _close_up(image: Image.Image, outline: _Outline, side: int) -> CloseUp:
    ellipse = ellipses.jitter(outline.ellipse[None], 0.08)[0]
    mask = outline.warp(ellipses.crop_matrix(ellipse, CLOSE_UP_MASK_SIDE), CLOSE_UP_MASK_SIDE)
    return CloseUp(ellipses.close_up(image, ellipse, side), mask[None] / 255, outline.class_index)
