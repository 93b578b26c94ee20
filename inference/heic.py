"""HEIC, decoded in a process of its own, because a damaged file can crash or hang its decoder."""

import io
import subprocess
import sys

import msgspec
from PIL import Image

BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}
PATIENCE_SECONDS = 120


def is_heic(start: bytes) -> bool:
    return start[4:8] == b"ftyp" and start[8:12] in BRANDS


def decode(content: bytes, max_pixels: int) -> Image.Image:
    """Upright, and with its EXIF orientation reset."""
    command = [sys.executable, "-P", __file__, str(max_pixels)]
    try:
        child = subprocess.run(
            command, input=content, capture_output=True, timeout=PATIENCE_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise ValueError("the HEIC decoder failed on it") from None
    mode, size, info, pixels = msgspec.msgpack.decode(child.stdout)
    if pixels is None:
        raise Image.DecompressionBombError
    image = Image.frombytes(mode, size, pixels)
    image.format, image.info = "HEIF", info
    return image


def _decode_standard_input(max_pixels: int) -> None:
    import pi_heif

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    Image.MAX_IMAGE_PIXELS = None
    image = Image.open(io.BytesIO(sys.stdin.buffer.read()), formats=["HEIF"])
    pixels = image.tobytes() if image.width * image.height <= max_pixels else None
    info = {key: image.info[key] for key in ("exif", "icc_profile") if image.info.get(key)}
    sys.stdout.buffer.write(msgspec.msgpack.encode((image.mode, image.size, info, pixels)))


if __name__ == "__main__":
    _decode_standard_input(int(sys.argv[1]))
