import io
import struct
import subprocess
import sys
import zlib
from contextlib import suppress
from datetime import datetime
from functools import cache

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

from inference import heic, images
from inference.errors import InputError
from inference.formats.sources import Folder
from inference.images import PILLOW_FORMATS, plain_image, read_image
from tests.inference.real_data import real_data

FORMATS = (*PILLOW_FORMATS, "HEIF")
TAKEN = datetime.fromisoformat("2026-03-10T08:00")
NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (20, 30, 3), dtype=np.uint8))


def saved(image, kind, **options):
    content = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(content, **options)
    else:
        image.save(content, kind, **options)
    return content.getvalue()


def exif_with(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2026:03:10 08:00:00"
    return exif


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
# The same profile with its red and blue primaries exchanged, so that its effect is known exactly.
RED_IS_BLUE = SRGB.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def png_chunk(kind, data):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(kind, data)
    return saved(NOISE, "PNG", pnginfo=chunks)


def deep(suffix, values, *options):
    return cv2.imencode(suffix, values.astype(np.uint16)[..., ::-1], options)[1].tobytes()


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
@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_deep_grey_is_neither_clipped_nor_black(kind, bits):
    image = read(saved(Image.fromarray(np.array([[0, 2 ** (bits - 1), 2**bits - 1]], np.uint16)), kind))
    assert np.asarray(image)[0, :, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize(
    "how", [(".png",), (".tif", cv2.IMWRITE_TIFF_COMPRESSION, 1), (".tif", cv2.IMWRITE_TIFF_COMPRESSION, 5)]
)
@pytest.mark.parametrize("bits", [12, 16])
def test_deep_colour_keeps_its_best_eight_bits(how, bits):
    values = np.asarray(NOISE, np.uint16) << (bits - 8) | 5
    assert np.array_equal(read(deep(how[0], values, *how[1:])), NOISE)


@pytest.mark.parametrize(
    "values", [np.float32([[np.nan, 0.502, 1]]), np.float32([[-3, 128, 255]]), np.int32([[-3, 2048, 4095]])]
)
def test_a_scientific_tiff_is_scaled(values):
    assert np.asarray(read(saved(Image.fromarray(values), "TIFF")))[0, :, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGBA"), ("PNG", "LA"), ("PNG", "P"), ("TIFF", "RGBA")])
def test_what_transparency_hid_stays_hidden(kind, mode):
    image = Image.fromarray(np.uint8([[[40, 40, 40, 255], [90, 90, 90, 0]]]))
    assert np.asarray(read(saved(image.convert(mode), kind))).tolist() == [[[40] * 3, [255] * 3]]


def test_a_fourth_channel_left_at_zero_hides_nothing():
    assert read(saved(Image.new("RGBA", (2, 2), (9, 8, 7, 0)), "PNG")).getpixel((0, 0)) == (9, 8, 7)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
def test_a_colour_profile_is_applied_once(kind):
    image = read(saved(Image.new("RGB", (30, 20), (200, 90, 30)), kind, icc_profile=RED_IS_BLUE, quality=100))
    assert image.getpixel((9, 9)) == pytest.approx((30, 90, 200), abs=3)
    assert np.array_equal(images.upright_rgb(image), image)


@pytest.mark.parametrize(("mode", "profile"), [("RGB", b"nonsense"), ("L", RED_IS_BLUE), ("CMYK", SRGB)])
def test_an_unusable_profile_is_ignored(mode, profile):
    image = NOISE.convert(mode)
    assert np.array_equal(read(saved(image, "TIFF", icc_profile=profile)), image.convert("RGB"))


@pytest.mark.parametrize("orientation", [1, 3, 6, 8])
def test_a_phones_heic_is_turned_once_and_keeps_its_time(orientation):
    scene = Image.fromarray(np.kron([[0, 80], [160, 240]], np.ones((32, 48))).astype(np.uint8)).convert("RGB")
    plain = plain_image(saved(scene, "HEIF", exif=exif_with(orientation).tobytes(), quality=95), "a.heic")
    upright = scene if orientation == 1 else scene.transpose(images.TURNS[orientation])
    assert plain.extension == "jpg"
    assert np.abs(np.asarray(read(plain.content), int) - upright).mean() < 2
    assert plain.clock_reading == TAKEN


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_the_time_survives_a_conversion(kind):
    assert plain_image(saved(NOISE, kind, exif=exif_with(6).tobytes()), "a").clock_reading == TAKEN


PLAIN = {
    "jpeg": saved(NOISE, "JPEG"),
    "grey": saved(NOISE.convert("L"), "JPEG"),
    "rgb": saved(NOISE, "JPEG", keep_rgb=True),
    "png": saved(NOISE, "PNG"),
}
ODD = {
    "srgb": saved(NOISE, "JPEG", icc_profile=SRGB),
    "turned": saved(NOISE, "JPEG", exif=exif_with(6)),
    "turned png": saved(NOISE, "PNG", exif=exif_with(8)),
    "profile": saved(NOISE, "PNG", icc_profile=RED_IS_BLUE),
    "cmyk": saved(NOISE.convert("CMYK"), "JPEG"),
    "alpha": saved(NOISE, "PNG", transparency=NOISE.getpixel((0, 0))),
    "gamma": png_chunk(b"gAMA", struct.pack(">I", 100_000)),
    "hdr": png_chunk(b"cICP", bytes([9, 16, 0, 1])),
    "animated": saved(NOISE, "PNG", save_all=True, append_images=[NOISE.rotate(180)]),
    "two pictures": saved(NOISE, "MPO", save_all=True, append_images=[NOISE]),
    "twelve bits": deep(".png", np.asarray(NOISE, np.uint16) << 4),
    **{kind: saved(NOISE, kind) for kind in ("BMP", "TIFF", "WEBP", "HEIF")},
}


@pytest.mark.parametrize("name", [*PLAIN, *ODD])
def test_every_decoder_sees_the_same_pixels_in_a_plain_image(name):
    content = (PLAIN | ODD)[name]
    plain = plain_image(content, name)
    assert (plain.content == content) == (name in PLAIN)
    assert plain_image(plain.content, name).content == plain.content
    by_opencv = cv2.imdecode(np.frombuffer(plain.content, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert np.array_equal(by_opencv, read(plain.content))
    assert np.array_equal(by_opencv, Image.open(io.BytesIO(plain.content)).convert("RGB"))


@pytest.mark.parametrize(
    ("kind", "how"),
    [("JPEG", {}), ("JPEG", {"progressive": True}), ("JPEG", {"restart_marker_blocks": 1}), ("PNG", {})],
)
def test_metadata_is_dropped_and_the_pixel_data_is_kept_as_it_is(kind, how):
    exif, text = exif_with(1), PngImagePlugin.PngInfo()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52, 5, 0)
    text.add_text("place", "the farm")
    thumbnail = saved(NOISE.resize((3, 2)), "JPEG")
    notes = {"exif": exif, "xmp": b"<place/>", "comment": thumbnail, "pnginfo": text, "icc_profile": SRGB}
    plain = plain_image(saved(NOISE, kind, **how, **notes) + b"a motion photo's video", "a")
    assert plain.content == saved(NOISE, kind, **how)
    assert plain.clock_reading == TAKEN


def test_damaged_pixel_data_is_not_taken_for_metadata():
    content = PLAIN["jpeg"][:-100] + b"\xff\xe1\x00\x10" + PLAIN["jpeg"][-96:]
    assert plain_image(content, "a").content == content


def test_a_phones_second_picture_is_dropped_without_compressing_the_first_again():
    assert plain_image(ODD["two pictures"], "a").content == PLAIN["jpeg"]


def test_the_same_pixels_in_lossless_formats_become_the_same_file():
    copies = {
        plain_image(saved(NOISE, kind, lossless=True), kind).content for kind in ("BMP", "TIFF", "WEBP")
    }
    assert len(copies) == 1


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(10))
def test_a_turned_picture_is_set_upright_once(kind, orientation):
    content = saved(NOISE, kind, exif=exif_with(orientation), lossless=True)
    image = read(content)
    assert np.array_equal(image, ImageOps.exif_transpose(Image.open(io.BytesIO(content))))
    assert image.size == ((20, 30) if 5 <= orientation <= 8 else (30, 20))
    assert images.upright_size(io.BytesIO(content), "pen.img") == image.size
    assert np.array_equal(images.upright_rgb(image), image)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("kept", [30, -200])
def test_a_cut_off_file_is_refused(kind, kept):
    with pytest.raises(InputError, match=r"pen\.img is damaged or cut off"):
        read(saved(NOISE, kind)[:kept])


@pytest.mark.parametrize("content", [b"", b"<svg/>", saved(NOISE, "GIF")], ids=["empty", "svg", "gif"])
def test_other_files_are_refused(content):
    with pytest.raises(InputError, match=r"pen\.img is not a JPEG"):
        read(content)


@pytest.mark.parametrize("text", [b"Exif", b"application/rdf"])
def test_a_heic_that_crashes_its_decoder_is_refused(text):
    content = saved(NOISE, "HEIF", exif=exif_with(1).tobytes(), xmp=b"<x/>")
    assert read(content).size == NOISE.size
    with pytest.raises(InputError, match=r"pen\.img is damaged"):
        read(content.replace(text, text[:-1] + b"\xb7", 1))


def test_a_heic_that_hangs_its_decoder_is_refused(monkeypatch):
    monkeypatch.setattr(heic, "PATIENCE_SECONDS", 0)
    with pytest.raises(InputError, match="decoder failed"):
        read(ODD["HEIF"])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.jpg does not exist"):
        read_image(tmp_path / "a.jpg", "a.jpg")


def claiming(kind, width, height):
    """A small file whose header claims that size."""
    content = bytearray(saved(NOISE, kind, lossless=True) if kind == "WEBP" else saved(NOISE, kind))
    place, size = {
        "BMP": (18, struct.pack("<II", width, height)),
        "PNG": (16, struct.pack(">II", width, height)),
        "JPEG": (content.find(b"\xff\xc0") + 5, struct.pack(">HH", height, width)),
        "TIFF": (18, struct.pack("<I", width) + content[22:30] + struct.pack("<I", height)),
        "WEBP": (21, struct.pack("<I", (width - 1) & 0x3FFF | ((height - 1) & 0x3FFF) << 14)),
        "HEIF": (content.find(b"ispe") + 8, struct.pack(">II", width, height)),
    }[kind]
    content[place : place + len(size)] = size
    if kind == "PNG":
        content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return content.replace(b"clap", b"free")  # a HEIF's crop would hide the size


READ_UNDER_A_CAP = """
import pathlib, resource, sys, psutil
from inference.images import InputError, read_image
cap = psutil.Process().memory_info().vms + 100 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        read_image(path, path.name)
    except InputError as error:
        print(error)
"""


def test_huge_pictures_are_refused_from_their_headers_under_a_memory_cap(tmp_path):
    sizes = [(kind, side, side) for kind in FORMATS for side in (9_000, 16_000)] + [("PNG", 60_000, 2)]
    for size in sizes:
        (tmp_path / str(size)).write_bytes(claiming(*size))
    said = subprocess.check_output([sys.executable, "-c", READ_UNDER_A_CAP, tmp_path], text=True).splitlines()
    assert len(said) == len(sizes)
    assert [line for line in said if "limit of 64 megapixels" not in line] == []


@cache
def with_metadata(kind):
    exif = exif_with(6)
    exif.update({ExifTags.Base.Make: "camera", ExifTags.Base.XResolution: 72})
    return saved(NOISE, kind, exif=exif.tobytes(), icc_profile=RED_IS_BLUE)


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.sampled_from(PILLOW_FORMATS), st.dictionaries(st.integers(0, 200), st.integers(0, 255), max_size=3))
@example("JPEG", {65: 0})
@example("HEIF", {65: 0})
def test_a_damaged_header_gives_a_picture_or_a_message(kind, damage):
    content = bytearray(with_metadata(kind))
    for place, value in damage.items():
        content[place] = value
    with suppress(InputError):
        assert plain_image(bytes(content), "pen.img").pixels.mode == "RGB"


def test_reads_the_images_of_real_exports():
    folder = real_data("formats")
    modes = [read_image(folder / name, name).mode for name in Folder(folder, folder.rglob("*")).pictures]
    assert set(modes) == {"RGB"}
