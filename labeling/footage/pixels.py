"""A frame's pixels: stored once, upright, under their hash, and read with the camera's clock blacked out."""

import hashlib
import io
from collections.abc import Sequence
from functools import lru_cache

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageEnhance

from inference import masks
from inference.images import PlainImage, plain_image, read_image
from inference.masks import Box, Rle
from inference.video.clocks import instant_of
from labeling.accounts.models import Farm
from labeling.footage.models import Frame
from labeling.storage import farm_key

THUMBNAIL_SIZE = (360, 360)
CROP_SIZE = 224
CROP_MARGIN, MASK_MARGIN = 0.3, 0.06
DIMMED = 0.55


def describe_pixels(farm: Farm, content: bytes, name: str) -> Frame:
    """An unsaved frame for an image file, with its time if the photo has one. Nothing is stored."""
    return _describe(farm, plain_image(content, name), name)


def store_pixels(farm: Farm, content: bytes, name: str) -> Frame:
    """As `describe_pixels`, with the picture put in storage."""
    plain = plain_image(content, name)
    frame = _describe(farm, plain, name)
    if not default_storage.exists(frame.image_key):
        default_storage.save(frame.thumbnail_key, ContentFile(thumbnail_jpeg(plain.pixels)))
        default_storage.save(frame.image_key, ContentFile(plain.content))
    return frame


def read_pixels(frame: Frame) -> Image.Image:
    return _read(frame.image_key, frame.name, _mask_of(frame))


def shown_key(frame: Frame, *, thumbnail: bool = False) -> str:
    """The file to show, export or learn from. With a clock mask it is a copy, made when first asked for."""
    if not frame.clock_mask:
        return frame.thumbnail_key if thumbnail else frame.image_key
    version = version_of(frame)
    name = f"{version}-small.jpg" if thumbnail else f"{version}.{frame.extension}"
    key = farm_key(frame.farm_id, "masked", version[:2], name)
    if not default_storage.exists(key):
        image = read_pixels(frame)
        if thumbnail:
            content = thumbnail_jpeg(image)
        elif frame.extension == "jpg":
            content = full_jpeg(image)
        else:
            content = _encoded(image, "PNG", compress_level=3)
        default_storage.save(key, ContentFile(content))
    return key


def version_of(frame: Frame) -> str:
    """Names the pixels as they are read, for whatever keeps a copy or a result of them."""
    if not frame.clock_mask:
        return frame.sha256
    return hashlib.sha256(f"{frame.sha256}{_mask_of(frame)}".encode()).hexdigest()


def black_out(image: Image.Image, box: Sequence[int] | None) -> Image.Image:
    """Paints on the image that it is given."""
    if box:
        x, y, width, height = box
        image.paste("black", (x, y, x + width, y + height))
    return image


def full_jpeg(image: Image.Image) -> bytes:
    return _encoded(image, "JPEG", quality=95)


def thumbnail_jpeg(image: Image.Image) -> bytes:
    """Shrinks the image that it is given."""
    image.thumbnail(THUMBNAIL_SIZE)
    return _encoded(image, "JPEG", quality=80)


def crop_jpeg(frame: Frame, box: Box, mask: Rle | None = None) -> bytes:
    """A square picture of an object with a little of its surroundings, which are dimmed if it has a mask."""
    x, y, width, height = box
    half = max(width, height, 8) * (0.5 + (MASK_MARGIN if mask else CROP_MARGIN))
    left, top, side = round(x + width / 2 - half), round(y + height / 2 - half), round(2 * half)

    def cut(image: Image.Image) -> Image.Image:
        return image.crop((left, top, left + side, top + side)).resize((CROP_SIZE, CROP_SIZE), reducing_gap=2)

    square = cut(_recently_read(frame.image_key, frame.name, _mask_of(frame)))
    if mask:
        inside = cut(Image.fromarray(masks.decode(mask)).convert("L"))
        square = Image.composite(square, ImageEnhance.Brightness(square).enhance(DIMMED), inside)
    return _encoded(square, "JPEG", quality=90)


def _mask_of(frame: Frame) -> tuple[int, ...]:
    return tuple(frame.clock_mask or ())


def _read(key: str, name: str, clock_mask: tuple[int, ...]) -> Image.Image:
    with default_storage.open(key) as file:
        return black_out(read_image(file, name), clock_mask)


# A page asks for a frame's crops one after another. Keys name the content, so none goes stale.
_recently_read = lru_cache(maxsize=4)(_read)


def _describe(farm: Farm, plain: PlainImage, name: str) -> Frame:
    reading = plain.clock_reading
    taken_at = reading and instant_of(reading, farm.zone)
    return Frame(
        farm=farm,
        name=name,
        sha256=hashlib.sha256(plain.content).hexdigest(),
        extension=plain.extension,
        width=plain.pixels.width,
        height=plain.pixels.height,
        clock_reading=reading.isoformat() if reading else "",
        taken_at=taken_at,
        time_origin=Frame.TimeOrigin.EXIF if taken_at else "",
    )


def _encoded(image: Image.Image, form: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, form, **options)
    return buffer.getvalue()
