import io
from itertools import count

from PIL import Image

_serial = count()


def jpeg_of(image, **options):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=92, **options)
    return buffer.getvalue()


def new_jpeg(size=(64, 48), **options):
    """No two are the same picture: the bottom row holds a serial number, in black dots."""
    image, serial = Image.new("RGB", size, "pink"), next(_serial)
    for bit in range(serial.bit_length()):
        if serial >> bit & 1:
            image.putpixel((bit % image.width, image.height - 1 - bit // image.width), (0, 0, 0))
    return jpeg_of(image, **options)
