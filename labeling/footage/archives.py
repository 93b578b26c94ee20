"""Unpacking an uploaded zip into the upload's own files, within limits."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from inference.coco import MAX_FILE_BYTES
from inference.errors import InputError
from labeling.footage.models import UploadFile
from labeling.footage.uploads import describe_file, is_system_file, left_out, store_file

MAX_FILES = 200_000
MAX_UNPACKED_BYTES = 50 * 2**30
# Photographs hardly shrink, and even plain JSON rarely shrinks twentyfold.
MAX_GROWTH = 200
ALWAYS_UNPACKED_BYTES = 256 * 2**20

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError)


def unpack(archive: UploadFile) -> Iterator[tuple[UploadFile, float]]:
    """An unsaved row for each file in the zip, with the share unpacked so far."""
    with default_storage.open(archive.key) as file:
        try:
            contents = _open_zip(file)
        except (*_DAMAGE, OSError):
            raise InputError(_("%s is not a zip file, or it is cut off.") % archive.path) from None
        entries = [e for e in contents.infolist() if not e.is_dir() and not is_system_file(e.filename)]
        _check_limits(archive.path, entries, file.size)
        for done, entry in enumerate(entries, start=1):
            yield _unpack_entry(archive, contents, entry), done / len(entries)


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        # macOS writes names in UTF-8 without saying so; Windows writes them in an older code page.
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def _check_limits(name: str, entries: list[zipfile.ZipInfo], packed_size: int) -> None:
    unpacked = sum(entry.file_size for entry in entries)
    if not entries:
        raise InputError(_("%s is empty.") % name)
    if len(entries) > MAX_FILES:
        raise InputError(_("%(name)s holds more than %(limit)d files.") % {"name": name, "limit": MAX_FILES})
    if unpacked > min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, packed_size * MAX_GROWTH)):
        message = _("%(name)s would unpack to %(size)d MB: over 50 GB, or over 200 times its own size.")
        raise InputError(message % {"name": name, "size": unpacked // 2**20})


def _unpack_entry(archive: UploadFile, contents: zipfile.ZipFile, entry: zipfile.ZipInfo) -> UploadFile:
    row = describe_file(archive.upload, f"{archive.path}/{entry.filename}")
    if row.kind == UploadFile.Kind.ZIP:
        return left_out(row, _("%s is a zip inside a zip. Upload it by itself.") % row.path)
    if entry.flag_bits & 1:
        return left_out(row, _("%s is protected by a password.") % row.path)
    if entry.file_size > MAX_FILE_BYTES:
        return left_out(row, too_large(row.path))
    try:
        with contents.open(entry) as packed:
            # No more than it declares, so that a false size cannot fill the memory.
            content = packed.read(entry.file_size + 1)
    except (*_DAMAGE, OSError) as error:
        message = _("%(name)s could not be unpacked (%(cause)s).")
        return left_out(row, message % {"name": row.path, "cause": error})
    return store_file(archive.upload, row.path, ContentFile(content))


def too_large(name: str) -> str:
    return _("%(name)s is larger than the limit of %(limit)d MB.") % {
        "name": name,
        "limit": MAX_FILE_BYTES // 2**20,
    }


def read_file(row: UploadFile) -> bytes:
    if default_storage.size(row.key) > MAX_FILE_BYTES:
        raise InputError(too_large(row.path))
    with default_storage.open(row.key) as file:
        return file.read()
