import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from inference import images
from inference.dataset import list_images
from inference.errors import InputError
from inference.images import FORMATS, read_image
from tests.inference.real_data import real_data

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (20, 30, 3), dtype=np.uint8))


def saved(image, kind, **options):
    content = io.BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


def read(content):
    return read_image(io.BytesIO(content), "pen.img")


@pytest.mark.parametrize(
    ("kind", "mode"),
    [*((kind, "RGB") for kind in FORMATS), ("JPEG", "CMYK"), ("JPEG", "L"), ("PNG", "P"), ("PNG", "RGBA")],
)
def test_every_format_and_mode_gives_rgb(kind, mode):
    image = read(saved(Image.new("RGB", (30, 20), (102, 102, 102)).convert(mode), kind))
    assert (image.mode, image.size) == ("RGB", (30, 20))
    assert image.getpixel((9, 9)) == pytest.approx((102, 102, 102), abs=2)


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_and_not_clipped(kind):
    image = read(saved(Image.fromarray(np.array([[0, 0x8000, 0xFFFF]], dtype=np.uint16)), kind))
    assert np.asarray(image)[0, :, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(10))
def test_a_turned_picture_is_set_upright_once(kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    content = saved(NOISE, kind, exif=exif, lossless=True)
    image = read(content)
    assert np.array_equal(image, ImageOps.exif_transpose(Image.open(io.BytesIO(content))))
    assert image.size == ((20, 30) if 5 <= orientation <= 8 else (30, 20))
    assert np.array_equal(images.upright_rgb(image), image)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_cut_off_file_is_refused(kind):
    with pytest.raises(InputError, match=r"pen\.img is damaged or cut off"):
        read(saved(NOISE, kind)[:-200])


@pytest.mark.parametrize("content", [b"", b"<svg/>", saved(NOISE, "GIF")], ids=["empty", "svg", "gif"])
def test_other_files_are_refused(content):
    with pytest.raises(InputError, match=r"pen\.img is not a JPEG"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.jpg does not exist"):
        read_image(tmp_path / "a.jpg", "a.jpg")


@pytest.mark.parametrize("side", [9_000, 20_000])
def test_a_huge_picture_is_refused_from_its_header(side):
    content = bytearray(saved(NOISE, "BMP"))
    content[18:26] = side.to_bytes(4, "little") * 2
    with pytest.raises(InputError, match="limit of 64 megapixels"):
        read(content)


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.sampled_from(FORMATS), st.dictionaries(st.integers(0, 200), st.integers(0, 255), max_size=3))
@example("JPEG", {65: 0})
def test_a_damaged_header_gives_a_picture_or_a_message(kind, damage):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Make: "camera", ExifTags.Base.XResolution: 72})
    content = bytearray(saved(NOISE, kind, exif=exif))
    for place, value in damage.items():
        content[place] = value
    with suppress(InputError):
        assert read(content).mode == "RGB"


def test_reads_the_images_of_real_exports():
    folder = real_data("formats")
    modes = [read_image(folder / name, name).mode for name in list_images(folder)]
    assert set(modes) == {"RGB"}
