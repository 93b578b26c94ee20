import io
from itertools import count

from PIL import Image

_serial = count()


def jpeg_of(image, **options):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=92, **options)
    return buffer.getvalue()


def new_jpeg(size=(64, 48), **options):
    """No two are the same file."""
    return jpeg_of(Image.new("RGB", size, "pink"), comment=str(next(_serial)), **options)
