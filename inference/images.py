"""Decoding images the one way that labels, training and exports all agree on: upright, 8-bit sRGB."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from inference import heic
from inference.colours import eight_bits, has_own_colours, to_srgb
from inference.errors import InputError
from inference.metadata import without_metadata
from inference.video.clocks import if_set

MAX_PIXELS = 64_000_000
MAX_SIDE = 16_384  # the largest canvas that every browser draws
PILLOW_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP")
SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif"})
PHOTOGRAPHS = {"JPEG", "MPO", "HEIF"}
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
SIDEWAYS = {TURNS[orientation] for orientation in range(5, 9)}
# How the files that Pillow cannot identify would begin, were they whole.
SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*")
HEADER_BYTES = 30
PNG_DEPTH_BYTE = 24
# For each kind: the byte at which its width starts, the bits of a side, and the bits from width to height.
WEBP_SIZES = {b"WEBPVP8 ": (26, 14, 16), b"WEBPVP8L": (21, 14, 14), b"WEBPVP8X": (24, 24, 24)}
DECODING_ERRORS = (OSError, EOFError, RuntimeError, SyntaxError, TypeError, ValueError, struct.error)


@dataclass(frozen=True)
class PlainImage:
    """A JPEG or PNG file in which browsers, Pillow and OpenCV all see the same pixels, and no metadata."""

    content: bytes
    extension: str
    pixels: Image.Image
    clock_reading: datetime | None  # from the file as it came; without a zone, unless that gave one


def read_image(source: Path | IO[bytes], name: str) -> Image.Image:
    return upright_rgb(open_image(source, name))


def plain_image(content: bytes, name: str) -> PlainImage:
    """The file's own pixel data where that is plain already, so that nothing is compressed twice."""
    original = open_image(io.BytesIO(content), name)
    pixels, extension = upright_rgb(original), "jpg" if original.format in PHOTOGRAPHS else "png"
    content = without_metadata(content) if _is_plain(original, content) else encoded(pixels, extension)
    return PlainImage(content, extension, pixels, _clock_reading(original))


def encoded(pixels: Image.Image, extension: str) -> bytes:
    file = io.BytesIO()
    if extension == "jpg":
        pixels.save(file, "JPEG", quality=95, subsampling=0)
    else:
        pixels.save(file, "PNG", compress_level=3)
    return file.getvalue()


def open_image(source: Path | IO[bytes], name: str) -> Image.Image:
    """Decode all of an image as it was saved, so that damage shows now and not in training."""
    with _opened(source, name) as image:
        # In a BMP, 16 counts the bits of a whole pixel.
        tiles = image.tile if isinstance(image, ImageFile.ImageFile) and image.format != "BMP" else []
        is_deep = any(";16" in _raw_mode(tile) for tile in tiles)
        image.load()
        _turn_of(image)
        with suppress(*DECODING_ERRORS):  # a TIFF's is read from the file, which is about to be closed
            image.getexif().get_ifd(ExifTags.IFD.Exif)
        if is_deep and image.mode == "RGB":
            image.paste(eight_bits(np.asarray(image, np.uint16) << 8 | _low_bytes(source)))
    return image


def upright_size(source: Path | IO[bytes], name: str) -> tuple[int, int]:
    """From the header alone. (A HEIC is decoded all the same, and a PNG, whose EXIF data may come last.)"""
    with _opened(source, name) as image:
        # Pillow reports a TIFF's size as it will be once turned.
        is_sideways = image.format != "TIFF" and _turn_of(image) in SIDEWAYS
        return (image.height, image.width) if is_sideways else image.size


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise _too_large(name)


def upright_rgb(image: Image.Image) -> Image.Image:
    """A copy without metadata, so that nothing can turn it or correct its colours a second time."""
    turn, pixels = _turn_of(image), to_srgb(image)
    if turn is not None:
        pixels = pixels.transpose(turn)
    pixels.info = {}
    return pixels


@contextmanager
def _opened(source: Path | IO[bytes], name: str) -> Iterator[Image.Image]:
    """Checked against the limits. Whatever goes wrong in the block is explained too."""
    try:
        start = _bytes_of(source, HEADER_BYTES)
        check_size(*_webp_size(start), name)
        # The warnings are about odd metadata, and about sizes that are checked here.
        with warnings.catch_warnings(action="ignore"), _open(source, start) as image:
            check_size(*image.size, name)
            yield image
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except MemoryError:
        raise InputError(f"{name} needs more memory than this machine has free.") from None
    except FileNotFoundError:
        raise InputError(f"{name} does not exist.") from None
    except UnidentifiedImageError:
        raise InputError(_why_unidentified(start, name)) from None
    except DECODING_ERRORS as error:
        raise InputError(f"{name} is damaged or cut off ({' '.join(str(error).split())}).") from None


def _open(source: Path | IO[bytes], start: bytes) -> Image.Image:
    if heic.is_heic(start):
        return heic.decode(_bytes_of(source), MAX_PIXELS)
    return Image.open(source, formats=PILLOW_FORMATS)


def _turn_of(image: Image.Image) -> Image.Transpose | None:
    return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))


def _clock_reading(image: Image.Image) -> datetime | None:
    try:
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
        clock = str(tags.get(ExifTags.Base.DateTimeOriginal, "")).strip("\0 ")
        offset = str(tags.get(ExifTags.Base.OffsetTimeOriginal, "")).strip("\0 :")
        form = "%Y:%m:%d %H:%M:%S%z" if offset else "%Y:%m:%d %H:%M:%S"
        return if_set(datetime.strptime(clock + offset, form))  # noqa: DTZ007
    except Exception:  # a picture is still good when its metadata is not
        return None


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels "
        f"or {MAX_SIDE:,} pixels a side."
    )


def _bytes_of(source: Path | IO[bytes], count: int = -1) -> bytes:
    if isinstance(source, Path):
        with source.open("rb") as file:
            return file.read(count)
    source.seek(0)
    return source.read(count)


def _webp_size(start: bytes) -> tuple[int, int]:
    """Pillow sets aside memory for a WebP's canvas before it tells its size."""
    first_byte, bits, skip = WEBP_SIZES.get(start[8:16], (0, 0, 0))
    packed, largest = int.from_bytes(start[first_byte:], "little"), 2**bits - 1
    return packed & largest, packed >> skip & largest


def _why_unidentified(start: bytes, name: str) -> str:
    if start.startswith(SIGNATURES):
        return f"{name} is damaged or cut off, or an unusual kind of its format."
    return f"{name} is not a JPEG, PNG, BMP, TIFF, WebP or HEIC image{'' if start else ': it is empty'}."


def _is_plain(image: Image.Image, content: bytes) -> bool:
    return (
        (image.format in {"JPEG", "MPO"} or (image.format == "PNG" and content[PNG_DEPTH_BYTE] == 8))
        and image.mode in {"RGB", "L"}
        and _turn_of(image) is None
        and not image.has_transparency_data
        and not has_own_colours(image)
    )


def _raw_mode(tile: ImageFile._Tile) -> str:
    return str(tile.args[0] if isinstance(tile.args, tuple) else tile.args)


def _low_bytes(source: Path | IO[bytes]) -> np.ndarray:
    """Pillow keeps only the high byte of 16-bit colour. Told the other byte order, it keeps the low one."""

    def swapped(tile: Any) -> ImageFile._Tile:
        mode = _raw_mode(tile)
        mode = mode[:-1] + ("L" if mode.endswith("B") else "B")
        return tile._replace(args=(mode, *tile.args[1:]) if isinstance(tile.args, tuple) else mode)

    image = Image.open(source, formats=PILLOW_FORMATS)
    image.tile = [swapped(tile) for tile in image.tile]
    return np.asarray(image)
