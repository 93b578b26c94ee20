"""Decoding images the one way that labels, training and exports all agree on: upright, 8-bit RGB."""

import struct
import warnings
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from inference.errors import InputError

MAX_PIXELS = 64_000_000
FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP")
SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"})
# By EXIF orientation. Pillow's `exif_transpose` also rewrites the other tags, and fails on any odd one.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
ORIENTATION_HOLDERS = ("exif", "Raw profile type exif", "xmp", "XML:com.adobe.xmp")


def open_image(source: Path | IO[bytes], name: str) -> Image.Image:
    """Decode all of an image as it was saved, so that damage shows now and not in training."""
    too_large = InputError(f"{name} is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(source, formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_large
        image.load()
        image.getexif().get(ExifTags.Base.Orientation)
    except Image.DecompressionBombError:
        raise too_large from None
    except FileNotFoundError:
        raise InputError(f"{name} does not exist.") from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a JPEG, PNG, BMP, TIFF or WebP image.") from None
    except (OSError, SyntaxError, TypeError, ValueError, struct.error) as error:
        raise InputError(f"{name} is damaged or cut off ({error}).") from None
    return image


def upright_rgb(image: Image.Image) -> Image.Image:
    turn = TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    if turn is not None:
        image = image.transpose(turn)
        image.info = {key: value for key, value in image.info.items() if key not in ORIENTATION_HOLDERS}
    if image.mode.startswith("I;16"):
        # Pillow's own conversion clips 16-bit values, which turns the picture white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGB")


def read_image(source: Path | IO[bytes], name: str) -> Image.Image:
    return upright_rgb(open_image(source, name))
