"""A picture in which there is no doubt about what a click means."""

import io

import numpy as np
from PIL import Image

from inference import masks

WIDTH, HEIGHT = 640, 360
CENTRE, OTHER_CENTRE, RADIUS = (200, 150), (480, 220), 70
BOX = [CENTRE[0] - RADIUS, CENTRE[1] - RADIUS, 2 * RADIUS, 2 * RADIUS]


def disc(x, y):
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    return np.hypot(columns - x, rows - y) < RADIUS


DISC, OTHER_DISC = disc(*CENTRE), disc(*OTHER_CENTRE)


def picture():
    pixels = np.random.default_rng(0).integers(50, 70, (HEIGHT, WIDTH, 3), np.uint8)
    pixels[DISC], pixels[OTHER_DISC] = (235, 170, 160), (120, 170, 240)
    return Image.fromarray(pixels)


def png():
    picture().save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def iou(mask, pixels):
    found = masks.decode(mask)
    return (found & pixels).sum() / (found | pixels).sum()
