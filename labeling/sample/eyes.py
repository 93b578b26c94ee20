"""A simulated sow in her stall. Her stage shows in her eye and nowhere else."""

import math
from functools import lru_cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from inference.masks import Box
from labeling.sample.drawing import (
    SKINS,
    WIDTH,
    Brush,
    Colour,
    Drawing,
    DrawnObject,
    concrete,
    finish,
    oval,
    sculpt,
    shade,
    steel,
    turn,
)

# Heights of the upper and lower lid, the white's colour, the pupil's radius and where she looks.
# All on a tile 200 units wide, from its centre; x is away from her snout.
EYES = {
    "not-estrus": (-38, 32, (190, 160, 144), 17, (0, 0)),
    "pre-estrus": (-50, 36, (252, 250, 244), 11, (-24, -10)),
    "mid-estrus": (-56, 54, (246, 168, 160), 27, (0, 0)),
    "late-estrus": (4, 40, (222, 190, 168), 15, (0, 16)),
    "unreadable": (24, 24, (0, 0, 0), 0, (0, 0)),
}
WALLS = (232, 226, 208), (204, 222, 220), (226, 214, 200), (206, 216, 230), (216, 226, 204)
STEEL = 232, 238, 242


def draw_sow(sow: int, label: str, seed: int) -> Drawing:
    look, pose = Random(f"sow {sow}"), Random(f"sow {sow} frame {seed}")
    image = _stall(sow).copy()
    skin = SKINS[sow % len(SKINS)]
    facing_camera = pose.random() < 0.2
    yaw = pose.choice((-1, 1)) * (pose.uniform(0.05, 0.2) if facing_camera else pose.uniform(0.74, 0.95))
    roll = pose.uniform(-0.12, 0.12)
    centre = np.array([WIDTH / 2 + 30 * yaw + pose.uniform(-60, 60), pose.uniform(235, 275), 0])
    scale = look.uniform(0.97, 1.05) * pose.uniform(0.95, 1.05)
    head = Brush(image, centre, turn(yaw, pose.uniform(0, 0.16), roll), scale)
    body = Brush(image, centre, turn(yaw * 1.3), scale)

    near = 1 if yaw > 0 else -1  # 1 is her left side
    snout, droop = look.uniform(212, 236), look.uniform(0, 1)
    if not facing_camera:
        _ear(head, -near, droop, shade(skin, 0.12))
    _head_and_body(head, body, snout, skin, look)
    sides = (-near, near) if facing_camera else (near,)
    _face(head, sides, snout, skin)
    objects = []
    for side in sides:
        _ear(head, side, droop, skin)
        box = _eye(head, side, roll, label, skin)
        objects.append(DrawnObject(label, box, side="left" if side == 1 else "right"))

    for left in (look.randint(40, 90), look.randint(850, 900)):
        steel(image, (left, 0, 28, 540), STEEL)
    steel(image, (0, 484, WIDTH, 80), (196, 206, 212))
    steel(image, (0, 472, WIDTH, 18), STEEL)
    return Drawing(finish(image, pose), objects)


@lru_cache(maxsize=16)
def _stall(sow: int) -> Image.Image:
    random = Random(f"stall {sow}")
    image = concrete(random.choice(WALLS), random)
    floor = random.randint(330, 370)
    image.paste(concrete((164, 156, 144), random), (0, floor))
    for slat in range(1, 7):
        ImageDraw.Draw(image).rectangle(
            (0, floor + 4 * slat**2, WIDTH, floor + 4 * slat**2 + slat), "#605850"
        )
    for left in range(random.randint(10, 60), WIDTH, random.randint(95, 125)):
        steel(image, (left, 60, 13, floor - 70), (186, 196, 200))
    for top in (50, floor - 24):
        steel(image, (0, top, WIDTH, 18), (196, 204, 208))
    return image


def _head_and_body(head: Brush, body: Brush, snout: float, skin: Colour, look: Random) -> None:
    jowl = look.uniform(76, 86)
    limbs = [
        body.limb((0, 24, -110, 128), (0, 36, -260, 168), (0, 44, -440, 176), (0, 48, -620, 172), steps=6),
        head.limb((0, -8, 0, 112), (0, 34, 90, 68), (0, 58, 150, 46), (0, 62, snout - 34, 38), steps=4),
        head.limb((0, 84, 20, 76), (0, 102, 105, 38), (0, 104, snout - 62, 20), steps=5),
    ]
    for side in (-1, 1):
        limbs.append(head.limb((46 * side, 58, 0, jowl)))
        limbs.append(body.limb((84 * side, 110, -210, 80), (88 * side, 270, -190, 40), steps=5))
    spots = [
        body.limb((look.choice((-160, 160)), look.uniform(-110, 70), -look.uniform(200, 560), radius))
        for radius in range(36, 36 + 5 * look.choice((0, 5, 9)), 5)
    ]
    sculpt(head.image, limbs, spots, skin, blend=9)


def _face(head: Brush, sides: tuple[int, ...], snout: float, skin: Colour) -> None:
    for side in sides:
        mouth = np.array([(26, 102, snout - 30), (50, 102, 140), (70, 96, 100), (84, 78, 84)])
        head.paint(mouth * (side, 1, 1), shade(skin, 0.7), line=2.5, blur=1)
    for back, top, wide in ((34, 12, 40), (54, 6, 44), (74, -2, 48)):
        angles = np.linspace(-1.1 if -1 in sides else 0, 1.1 if 1 in sides else 0, 5)
        wrinkle = [(wide * math.sin(a), top + wide * (1 - math.cos(a)), snout - back) for a in angles]
        head.paint(wrinkle, shade(skin, 0.3), line=2, blur=1.2)
    red, green, blue = skin
    disc = red, green - 28, blue - 18
    head.paint(oval(0, 60, snout - 8, 55, 50), shade(disc, 0.15), rim=4)
    head.paint(oval(0, 60, snout + 2, 54, 49), disc, rim=5)
    for side in (-1, 1):
        head.paint(oval(20 * side, 63, snout + 3, 11, 15), (104, 52, 54), blur=1.5)


def _ear(head: Brush, side: int, droop: float, skin: Colour) -> None:
    tip = np.array([186 + 26 * droop, -232 + 70 * droop, 0])
    outline = np.array(
        [(44, -92, 34), (72, -172, 34), tip, tip, (190, -104, -40), (120, -30, -24), (90, -60, 14)]
    )
    outline[:, 0] *= side
    head.paint(outline, skin, rim=5)
    head.paint(oval(80 * side, -66, 14, 42, 36), shade(skin, 0.03), blur=12)  # melts its root into the head
    middle = outline.mean(axis=0) + np.array([0, 12, 0])
    red, green, blue = skin
    head.paint(middle + (outline - middle) * 0.66, shade((red, green - 24, blue - 16), 0.16), blur=7)
    head.paint(
        middle + (outline - middle) * 0.3 + (-10 * side, 12, 0),
        shade((red, green - 30, blue - 20), 0.5),
        blur=9,
    )


def _eye(head: Brush, side: int, roll: float, label: str, skin: Colour) -> Box:
    x, y, _ = centre = head.place((72 * side, -22, 92))
    socket = Brush(head.image, centre, turn(roll=roll), head.scale)
    socket.paint(oval(0, 0, 0, 24, 18), shade(skin, 0.3), blur=7)
    socket.paint([(-21, -13, 0), (0, -27, 0), (21, -13, 0)], shade(skin, 0.36), line=2, blur=1.2)

    tile = _eye_tile(label, skin)
    tile = tile if side == 1 else tile.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    size = round(36 * head.scale)
    tile = tile.rotate(8 * side - math.degrees(roll)).resize((size, size), Image.Resampling.HAMMING)
    corner = round(x - size / 2), round(y - size / 2)
    head.image.paste(tile, corner, tile)
    rows, columns = np.nonzero(np.asarray(tile.getchannel("A")))
    left, top = corner[0] + int(columns.min()), corner[1] + int(rows.min())
    return left, top, int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1


@lru_cache(maxsize=32)
def _eye_tile(label: str, skin: Colour) -> Image.Image:
    """The eye between its lids. Their outer edge, and so the box, is the same at every stage."""
    upper, lower, white, pupil, (gaze_x, gaze_y) = EYES[label]

    def lid(height: float) -> list[tuple[float, float]]:
        return [(100 + 84 * t, 100 + height * (1 - t * t) ** 0.8) for t in np.linspace(-1, 1, 25)]

    ball = Image.new("RGB", (200, 200), white)
    draw = ImageDraw.Draw(ball)
    if label == "mid-estrus":
        for angle in (-0.55, 0, 0.5, 2.6, 3.15, 3.7):
            vessel = [
                (r * math.cos(angle + r % 3 / 9), r * math.sin(angle + r % 3 / 9)) for r in (36, 55, 84)
            ]
            draw.line([(100 + x, 100 + y) for x, y in vessel], (200, 30, 40), 6)
    x, y = 100 + gaze_x, 100 + gaze_y
    for radius, colour in ((40, (58, 36, 26)), (34, (122, 78, 44)), (pupil, (14, 10, 10))):
        draw.circle((x, y), radius, colour)
    draw.circle((x - 13, y - 14), 8, "white")
    opening = Image.new("L", ball.size)
    ImageDraw.Draw(opening).polygon(lid(upper) + lid(lower)[::-1], 255)

    tile = Image.new("RGBA", ball.size)
    draw = ImageDraw.Draw(tile)
    draw.polygon(lid(-64) + lid(60)[::-1], shade(skin, 0.32))
    outline = tile.getchannel("A")
    tile.paste(ball, mask=opening)
    for height, depth, width in ((-64, 0.65, 10), (60, 0.5, 10), (lower, 0.95, 6), (upper, 1.3, 11)):
        draw.line(lid(height), shade(skin, depth), width, joint="curve")
    tile.putalpha(outline)
    return tile
