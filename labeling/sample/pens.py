"""A simulated pen from above. Masks and labels are read from what ends up visible."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from inference import masks
from labeling.sample.drawing import (
    HEIGHT,
    SIZE,
    SKINS,
    WIDTH,
    Brush,
    Drawing,
    DrawnObject,
    Patch,
    concrete,
    finish,
    oval,
    sculpt,
    shade,
    steel,
    turn,
)

WALL = 34  # pixels, along the top
HOOD = 390, 0, 180, 96  # the feeder's cover, which hides a feeding pig's head
BODY, LEFT_EAR, RIGHT_EAR, TAG = PARTS = range(4)
TAG_COLOUR = 255, 214, 10

Spot = tuple[float, float, float]  # x, y, heading


def draw_pen(tagged: Sequence[bool], seed: int) -> Drawing:
    random = Random(f"pen {seed}")
    image = _floor().copy()
    owners = Image.new("I", SIZE, -1)  # for each pixel: pig * len(PARTS) + part
    areas = {}
    for pig, spot in enumerate(_spots(len(tagged), random)):
        for part, patch in _pig(image, pig, tagged[pig], spot, random):
            solid = np.asarray(patch.cover) >= 128
            owners.paste(pig * len(PARTS) + part, patch.corner, Image.fromarray(solid))
            areas[pig, part] = int(solid.sum())
    for patch in _fittings(image):
        owners.paste(-1, patch.corner, patch.cover)

    visible = np.asfortranarray(np.asarray(owners).astype(np.int16))  # the order in which RLE runs
    pigs = visible // len(PARTS)
    objects = []
    for pig in range(len(tagged)):
        pixels = pigs == pig
        counts = np.bincount(visible.T[pixels.T] % len(PARTS), minlength=len(PARTS))
        if counts.any():
            mask = masks.encode(pixels)
            seen = {part: counts[part] / areas.get((pig, part), 1) for part in PARTS}
            objects.append(DrawnObject(_label(seen), masks.bounding_box(mask), mask, pig=pig))
    return Drawing(finish(image, random), objects)


def _label(seen: dict[int, float]) -> str:
    """From the share of each part that is in view."""
    if seen[TAG] >= 0.25:
        return "tagged"
    return "tag-lost" if min(seen[LEFT_EAR], seen[RIGHT_EAR]) >= 0.9 else "cannot-tell"


@cache
def _floor() -> Image.Image:
    image = concrete((190, 186, 176), Random("floor"))
    draw = ImageDraw.Draw(image)
    for left in range(0, WIDTH, 160):
        draw.line((left, 0, left, HEIGHT), (140, 136, 128))
        for top in range(WALL + 16, HEIGHT, 22):
            draw.rounded_rectangle((left + 12, top + 1, left + 148, top + 5), 2, (192, 188, 178))
            draw.rounded_rectangle((left + 12, top, left + 148, top + 4), 2, (106, 102, 96))
    left, _, width, depth = HOOD
    draw.rounded_rectangle((left + 2, 0, left + width - 3, depth + 20), 10, (186, 150, 92), (96, 104, 110), 5)
    return image


def _fittings(image: Image.Image) -> list[Patch]:
    left, _, width, depth = HOOD
    return [
        steel(image, (0, 0, WIDTH, WALL), (150, 178, 172)),
        steel(image, HOOD, (206, 214, 220)),
        steel(image, (left, depth - 8, width, 8), (226, 232, 236)),
        steel(image, (left + width // 2 - 10, 0, 20, depth // 2), (240, 240, 236)),
    ]


def _spots(count: int, random: Random) -> list[Spot]:
    """Of some random spots, each pig takes the first with room, or else the roomiest."""
    left, _, width, depth = HOOD
    spots: dict[int, Spot] = {}
    taken = np.array([(x, depth - 25) for x in range(left + 25, left + width, 26)])
    for pig in random.sample(range(count), count):
        if not spots and random.random() < 0.06 * count:
            tries = np.array([(left + width / 2 + random.uniform(-30, 30), depth + 50, -math.pi / 2)])
        else:
            noise = np.random.default_rng(random.getrandbits(32))
            tries = noise.uniform((75, 110, 0), (WIDTH - 75, HEIGHT - 65, math.tau), (60, 3))
        headings = np.column_stack([np.cos(tries[:, 2]), np.sin(tries[:, 2])])
        spines = tries[:, None, :2] + np.linspace(-65, 100, 6)[:, None] * headings[:, None]
        room = np.linalg.norm(spines[:, :, None] - taken, axis=-1).min(axis=(1, 2))
        room = np.minimum(room, 2 * (spines[..., 1].min(axis=1) - WALL))
        best = np.minimum(room, random.uniform(72, 110)).argmax()
        spots[pig] = tuple(tries[best])
        taken = np.concatenate([taken, spines[best]])
    return [spots[pig] for pig in range(count)]


def _pig(image: Image.Image, pig: int, tagged: bool, spot: Spot, random: Random) -> list[tuple[int, Patch]]:
    look = Random(f"pig {pig}")
    skin, scale, girth = look.choice(SKINS), look.uniform(0.92, 1.06), look.uniform(32, 36)
    x, y, heading = spot
    bend = random.uniform(-1, 1)
    body = Brush(image, np.array([x, y, 0]), turn(roll=heading), scale)
    head = Brush(image, body.place((54, 0, 0)), turn(roll=heading + 0.35 * bend), scale)
    rump = 9 * bend
    limbs = [
        body.limb((-62, rump, 0, girth - 2), (-14, -2 * bend, 0, girth), (30, -bend, 0, girth - 3), steps=4),
        head.limb((4, 0, 0, 26), (24, 0, 0, 21), (43, 0, -4, 12), (57, 0, -6, 8)),
        *(body.limb((-58, rump + 11 * side, 2, girth - 8)) for side in (-1, 1)),
    ]
    spots = [
        body.limb((look.uniform(-80, 25), look.uniform(-24, 24), girth, look.uniform(9, 20)))
        for _ in range(look.randint(3, 5))
    ]
    patches = [(BODY, sculpt(image, limbs, spots, skin, blend=4))]
    curl = [(-88, 0), (-102, -2), (-110, 4), (-106, 12), (-100, 9)]
    tail = [(along, rump + across, 0) for along, across in curl]
    patches.append((BODY, body.paint(tail, shade(skin, 0.12), line=4)))
    patches.append((BODY, head.paint(oval(65, 0, 0, 5, 11), shade(skin, 0.3))))
    ear = np.array([(6, 10, 0), (4, 30, 0), (30, 48, 0), (35, 47, 0), (36, 26, 0), (24, 10, 0)])
    for part, side in ((LEFT_EAR, -1), (RIGHT_EAR, 1)):
        head.paint(oval(39, 12 * side, 0, 2.6, 1.7), (60, 40, 40))
        patches.append((part, head.paint(ear * (1, side, 1), shade(skin, 0.1), rim=2)))
    if tagged:
        tag = oval(21, look.choice((-28, 28)), 0, 6.6 / scale, 6.6 / scale)
        patches.append((TAG, head.paint(tag, TAG_COLOUR)))
    return patches
