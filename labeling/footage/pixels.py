"""Storing a frame's pixels: once, upright, under their hash."""

import hashlib
import io
from datetime import UTC, datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageEnhance

from inference import masks
from inference.errors import InputError
from inference.images import open_image, read_image, upright_rgb
from inference.masks import Box, Rle
from labeling.accounts.models import Farm
from labeling.footage.models import Frame

THUMBNAIL_SIZE = (360, 360)
CROP_SIZE = 224
CROP_MARGIN, MASK_MARGIN = 0.3, 0.06
DIMMED = 0.55


def store_pixels(farm: Farm, content: bytes, name: str) -> Frame:
    """An unsaved frame for an image file, with its time if the photo has one."""
    original = open_image(io.BytesIO(content), name)
    is_jpeg = original.format in {"JPEG", "MPO"}
    try:
        upright = upright_rgb(original)
        upright.info = {}  # or Pillow would carry its comments into the copies
        if not _shows_as_decoded(original):
            content = _jpeg(upright, quality=95, subsampling=0) if is_jpeg else _png(upright)
    except Exception as error:  # Pillow raises errors of many kinds on odd metadata
        message = _("%(name)s is damaged (%(cause)s).")
        raise InputError(message % {"name": name, "cause": error}) from None
    taken_at = _exif_time(original, farm.zone)
    frame = Frame(
        farm=farm,
        name=name,
        sha256=hashlib.sha256(content).hexdigest(),
        extension="jpg" if is_jpeg else "png",
        width=upright.width,
        height=upright.height,
        taken_at=taken_at,
        time_origin=Frame.TimeOrigin.EXIF if taken_at else "",
    )
    if not default_storage.exists(frame.image_key):
        upright.thumbnail(THUMBNAIL_SIZE)
        default_storage.save(frame.thumbnail_key, ContentFile(_jpeg(upright, quality=80)))
        default_storage.save(frame.image_key, ContentFile(content))
    return frame


def read_pixels(frame: Frame) -> Image.Image:
    return _read(frame.image_key, frame.name)


def crop_jpeg(frame: Frame, box: Box, mask: Rle | None = None) -> bytes:
    """A square picture of an object with a little of its surroundings, which are dimmed if it has a mask."""
    x, y, width, height = box
    half = max(width, height, 8) * (0.5 + (MASK_MARGIN if mask else CROP_MARGIN))
    left, top, side = round(x + width / 2 - half), round(y + height / 2 - half), round(2 * half)

    def cut(image: Image.Image) -> Image.Image:
        return image.crop((left, top, left + side, top + side)).resize((CROP_SIZE, CROP_SIZE), reducing_gap=2)

    square = cut(_recently_read(frame.image_key, frame.name))
    if mask:
        inside = cut(Image.fromarray(masks.decode(mask)).convert("L"))
        square = Image.composite(square, ImageEnhance.Brightness(square).enhance(DIMMED), inside)
    return _jpeg(square, quality=90)


def _read(key: str, name: str) -> Image.Image:
    with default_storage.open(key) as file:
        return read_image(file, name)


# A page asks for a frame's crops one after another. Keys name the content, so none goes stale.
_recently_read = lru_cache(maxsize=4)(_read)


def _shows_as_decoded(image: Image.Image) -> bool:
    """Whether browsers and training see the same pixels in this file, so that it can be kept as it came."""
    return (
        image.format in {"JPEG", "PNG"}
        and image.mode in {"RGB", "L"}
        and image.getexif().get(ExifTags.Base.Orientation, 1) == 1
        and not image.has_transparency_data
        and not getattr(image, "is_animated", False)
    )


def _exif_time(image: Image.Image, zone: ZoneInfo) -> datetime | None:
    try:
        exif = image.getexif().get_ifd(ExifTags.IFD.Exif)
        clock = str(exif.get(ExifTags.Base.DateTimeOriginal, "")).strip("\0 ")
        offset = str(exif.get(ExifTags.Base.OffsetTimeOriginal, "")).strip("\0 :")
        if offset:
            taken_at = datetime.strptime(clock + offset, "%Y:%m:%d %H:%M:%S%z")
        else:
            taken_at = datetime.strptime(clock, "%Y:%m:%d %H:%M:%S").replace(tzinfo=zone)
    except Exception:  # a picture is still good when its metadata is not
        return None
    # An hour that the clocks skip or repeat could be either of two instants.
    is_ambiguous = taken_at.utcoffset() != taken_at.replace(fold=1).utcoffset()
    # Cameras whose clock was never set start in 1970 or 2000.
    is_plausible = 2000 < taken_at.year <= datetime.now(UTC).year + 1
    return taken_at.astimezone(UTC) if is_plausible and not is_ambiguous else None


def _jpeg(image: Image.Image, **options: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", **options)
    return buffer.getvalue()


def _png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()
