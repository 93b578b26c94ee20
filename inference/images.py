"""Decoding images the one way that labels, training and exports all agree on: upright, 8-bit RGB."""

import warnings
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from inference.errors import InputError

MAX_PIXELS = 64_000_000
FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP")
SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"})


def open_image(source: Path | IO[bytes], name: str) -> Image.Image:
    """Decode all of an image as it was saved, so that damage shows now and not in training."""
    too_large = InputError(f"{name} is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(source, formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_large
        image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except FileNotFoundError:
        raise InputError(f"{name} does not exist.") from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a JPEG, PNG, BMP, TIFF or WebP image.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{name} is damaged or cut off ({error}).") from None
    return image


def upright_rgb(image: Image.Image) -> Image.Image:
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):
        # Pillow's own conversion clips 16-bit values, which turns the picture white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGB")


def read_image(source: Path | IO[bytes], name: str) -> Image.Image:
    return upright_rgb(open_image(source, name))
