"""Bringing any bit depth, colour space and transparency to opaque 8-bit sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

SENSOR_BITS = (8, 10, 12, 14, 16)
BACKGROUND = "white"


def to_srgb(image: Image.Image) -> Image.Image:
    """Always a new image."""
    profile, alpha = image.info.get("icc_profile"), None
    if image.mode in {"I", "F"} or image.mode.startswith("I;16"):
        image = eight_bits(np.asarray(image))
    elif image.has_transparency_data:
        alpha = image.convert("RGBA").getchannel("A")
        image = image.convert("LA").convert("L") if image.mode in {"L", "LA"} else image.convert("RGBA")
    if image.mode not in {"L", "RGB", "CMYK"}:
        image = image.convert("RGB")
    transform = _transform(profile, image.mode)
    pixels = transform.apply(image) if transform else image.convert("RGB")
    # Some capture programs leave the fourth channel at zero, and mean nothing by it.
    if alpha and alpha.getbbox():
        return Image.composite(pixels, Image.new("RGB", pixels.size, BACKGROUND), alpha)
    return pixels


def has_own_colours(image: Image.Image) -> bool:
    """Whether it has a profile, other than one that says sRGB."""
    profile = image.info.get("icc_profile")
    return bool(profile) and _transform(profile, image.mode) is not None


def eight_bits(values: np.ndarray) -> Image.Image:
    """Cameras save 10, 12 or 14 bits in 16, and seldom say which: the brightest value tells."""
    if values.dtype.kind == "f":
        values = np.nan_to_num(values, posinf=0, neginf=0)
        values = values * 255 if values.max() <= 1 else values
        values = values.clip(0, 2**31).round().astype(np.uint32)
    needed = int(values.max(initial=0)).bit_length()
    bits = next((bits for bits in SENSOR_BITS if bits >= needed), needed)
    return Image.fromarray((values.clip(0) >> (bits - 8)).astype(np.uint8))


@lru_cache(maxsize=8)
def _transform(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where there is nothing to correct. A profile that is unusable is ignored, as browsers do."""
    if not isinstance(profile, bytes):
        return None
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    colours = np.random.default_rng(0).bytes(32 * 32 * len(mode))
    probe = Image.frombytes(mode, (32, 32), colours)
    change = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
