"""What both kinds of simulated picture are drawn with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from inference.masks import Box, Rle

WIDTH, HEIGHT = SIZE = 960, 540
MARK_CORNER = 8, 6
FINE = 3  # outlines are drawn this much larger and shrunk, which smooths their edges
COARSE = 5  # shading is worked out this much smaller and enlarged, which is quick
SKINS = (240, 190, 178), (242, 202, 188), (234, 180, 170), (238, 196, 176), (242, 196, 190)

Colour = tuple[int, int, int]
Ball = tuple[float, float, float, float]  # x, y, z, radius


@dataclass(frozen=True)
class DrawnObject:
    label: str
    box: Box
    mask: Rle | None = None
    side: str = "unknown"
    pig: int | None = None


@dataclass(frozen=True)
class Drawing:
    image: Image.Image
    objects: list[DrawnObject]


@dataclass(frozen=True)
class Patch:
    """The pixels that something covers, and where their top left corner lies in the picture."""

    cover: Image.Image
    corner: tuple[int, int]


def shade(colour: Colour, depth: float) -> Colour:
    """Skin reddens in shadow rather than greying. A negative depth lightens it."""
    red, green, blue = colour
    return int(red * (1 - 0.5 * depth)), int(green * (1 - 0.72 * depth)), int(blue * (1 - 0.68 * depth))


def turn(yaw: float = 0, pitch: float = 0, roll: float = 0) -> np.ndarray:
    """A rotation, with x to the right, y down and z towards the camera."""
    matrix = np.eye(3)
    for angle, (a, b) in ((pitch, (2, 1)), (yaw, (0, 2)), (roll, (0, 1))):
        step = np.eye(3)
        step[a, a] = step[b, b] = math.cos(angle)
        step[a, b], step[b, a] = -math.sin(angle), math.sin(angle)
        matrix = step @ matrix
    return matrix


def oval(x: float, y: float, z: float, across: float, down: float) -> np.ndarray:
    angles = np.linspace(0, math.tau, 10, endpoint=False)
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles), np.full(10, z)])


@dataclass(frozen=True)
class Brush:
    """Paints on a picture in the coordinates of one part of an animal."""

    image: Image.Image
    origin: np.ndarray
    rotation: np.ndarray
    scale: float

    def place(self, points: ArrayLike) -> np.ndarray:
        return np.asarray(points) @ self.rotation.T * self.scale + self.origin

    def limb(self, *joints: Ball, steps: int = 3) -> np.ndarray:
        """A row of balls through the joints, for `sculpt`."""
        along = np.linspace(0, len(joints) - 1, (len(joints) - 1) * steps + 1)
        balls = np.column_stack([np.interp(along, range(len(joints)), row) for row in np.transpose(joints)])
        return np.column_stack([self.place(balls[:, :3]), balls[:, 3] * self.scale])

    def paint(
        self, points: ArrayLike, colour: Colour, *, line: float = 0, blur: float = 0, rim: float = 0
    ) -> Patch:
        """Fill a rounded outline, or follow it with a line. A rim darkens it towards its edge."""
        path = _rounded(self.place(points)[:, :2], closed=not line)
        margin = 2 + line + 2 * max(blur, rim)
        left, top = corner = np.floor(path.min(axis=0) - margin).astype(int).tolist()
        width, height = np.ceil(path.max(axis=0) + margin - corner).astype(int).tolist()
        fine = 1 if blur >= 2 else FINE
        cover = Image.new("L", (width * fine, height * fine))
        outline = ((path - corner) * fine).ravel().tolist()
        if line:
            ImageDraw.Draw(cover).line(outline, 255, round(line * fine))
        else:
            ImageDraw.Draw(cover).polygon(outline, 255)
        cover = cover.reduce(fine).filter(ImageFilter.BoxBlur(blur))
        if rim:
            inside = cover.filter(ImageFilter.BoxBlur(rim))
            self.image.paste(_tinted(inside, shade(colour, 0.75), colour), (left, top), cover)
        else:
            self.image.paste(colour, (left, top), cover)
        return Patch(cover, (left, top))


def sculpt(
    image: Image.Image, limbs: Sequence[np.ndarray], spots: Sequence[np.ndarray], skin: Colour, blend: float
) -> Patch:
    """Melt balls into one lit body with a shadow. Its skin is dark where it passes through a spot."""
    balls = np.concatenate(limbs).astype(np.float32)
    reach = balls[:, 3:] + 5 * blend
    left, top = np.clip((balls[:, :2] - reach).min(axis=0), -20, SIZE).astype(int).tolist()
    right, bottom = np.clip((balls[:, :2] + reach).max(axis=0), 0, np.add(SIZE, 20)).astype(int).tolist()
    xs = np.arange(left, right + COARSE, COARSE, dtype=np.float32) + COARSE / 2
    ys = np.arange(top, bottom + COARSE, COARSE, dtype=np.float32)[:, None] + COARSE / 2
    x, y, z, radius = balls.T[:, :, None, None]
    distance = np.sqrt((xs - x) ** 2 + (ys - y) ** 2)
    within = radius - distance
    inside = _soft_maximum(within, blend / 2)
    bulge = np.sqrt(np.maximum(within, 0) * (radius + distance) + blend**2) + 5 * np.minimum(within, 0)
    height = _soft_maximum(z + bulge, blend)

    down, across = np.gradient(height, COARSE)
    light = (0.85 + 0.2 * across + 0.48 * down) / np.sqrt(1 + across**2 + down**2)
    colours = np.asarray(_tinted(_grey(0.3 + 0.7 * light), shade(skin, 1), shade(skin, -0.06)), np.float32)
    if spots:
        x, y, z, radius = np.concatenate(spots).astype(np.float32).T[:, :, None, None]
        depth = _soft_maximum(radius - np.sqrt((xs - x) ** 2 + (ys - y) ** 2 + (height - z) ** 2), blend)
        colours *= 1 - np.clip(depth / (blend + 2), 0, 1)[..., None] * np.array([0.42, 0.35, 0.32])

    size = xs.size * COARSE, ys.size * COARSE
    shadow = _grey(0.45 * np.clip(0.6 + inside / (5 * blend), 0, 1) ** 2)
    image.paste((30, 24, 26), (left + 4, top + 7), shadow.resize(size, Image.Resampling.BILINEAR))
    edge = _grey(0.5 + inside / 16).resize(size, Image.Resampling.BILINEAR)
    cover = edge.point([min(max((level - 118) * 13, 0), 255) for level in range(256)])
    body = Image.fromarray(colours.astype(np.uint8)).resize(size, Image.Resampling.BILINEAR)
    image.paste(body, (left, top), cover)
    return Patch(cover, (left, top))


def concrete(colour: Colour, random: Random) -> Image.Image:
    noise = np.random.default_rng(random.getrandbits(32))
    wear = Image.new("L", SIZE, 255)
    for grain, strength in ((90, 0.13), (18, 0.05), (2, 0.05)):
        blotches = _grey(1 - strength * noise.random((HEIGHT // grain, WIDTH // grain)))
        wear = ImageChops.multiply(wear, blotches.resize(SIZE, Image.Resampling.BICUBIC))
    return _tinted(wear, (0, 0, 0), colour)


def steel(image: Image.Image, box: tuple[int, int, int, int], colour: Colour) -> Patch:
    """A bar or a sheet, curved across its shorter side."""
    left, top, width, height = box
    shine = _grey(np.array([[0.45, 0.85, 1, 0.85, 0.72, 0.6, 0.45, 0.2]]))
    shine = shine.transpose(Image.Transpose.TRANSPOSE) if width > height else shine
    sheet = _tinted(shine, (34, 38, 44), colour).resize((width, height), Image.Resampling.BICUBIC)
    image.paste(sheet, (left, top))
    return Patch(Image.new("L", sheet.size, 255), (left, top))


def finish(image: Image.Image, random: Random) -> Image.Image:
    """Light the picture with one barn lamp, and mark it as simulated."""
    xs, ys = np.linspace(0, 1, 96) - random.uniform(0.3, 0.7), np.linspace(-0.3, 0.5, 54)[:, None]
    glow = _grey(random.uniform(0.98, 1.06) - 0.36 * (xs**2 + ys**2))
    lamp = _tinted(glow, (0, 0, 20), (255, 253, random.randint(240, 255)))
    # The light changes by under a level from cell to cell, so the quickest enlargement shows no steps.
    lamp = lamp.resize((320, 180), Image.Resampling.BILINEAR).resize(SIZE, Image.Resampling.NEAREST)
    lit = ImageChops.multiply(image, lamp)
    lit.paste(mark(), MARK_CORNER)
    return lit


@cache
def mark() -> Image.Image:
    plate = Image.new("RGB", (98, 22), (32, 36, 42))
    ImageDraw.Draw(plate).text((49, 11), "SIMULATED", "white", ImageFont.load_default(14), anchor="mm")
    return plate


def _rounded(path: np.ndarray, *, closed: bool) -> np.ndarray:
    """Chaikin's corner cutting."""
    for _ in range(3):
        ends = np.concatenate([path, path[:1]]) if closed else path
        cuts = np.hstack([0.75 * ends[:-1] + 0.25 * ends[1:], 0.25 * ends[:-1] + 0.75 * ends[1:]])
        path = cuts.reshape(-1, 2) if closed else np.vstack([path[0], cuts.reshape(-1, 2), path[-1]])
    return path


def _soft_maximum(layers: np.ndarray, blend: float) -> np.ndarray:
    highest = layers.max(axis=0)
    # The floor keeps exp clear of subnormal numbers, which are slow.
    return highest + blend * np.log(np.exp(np.maximum((layers - highest) / blend, -20)).sum(axis=0))


def _grey(levels: np.ndarray) -> Image.Image:
    return Image.fromarray((np.clip(levels, 0, 1) * 255).astype(np.uint8))


def _tinted(levels: Image.Image, dark: Colour, bright: Colour) -> Image.Image:
    tinted = levels.copy()
    tinted.putpalette(np.linspace(dark, bright, 256).clip(0, 255).astype(np.uint8).tobytes())
    return tinted.convert("RGB")
