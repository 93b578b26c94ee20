"""What a file of an upload is taken to be, by its ending. What it really holds is read later."""

from django.utils.translation import gettext as _

from inference import images, video
from inference.formats import recognition
from inference.formats.sources import suffix_of
from labeling.footage.models import Upload, UploadFile

MAX_PATH_LENGTH = 500
_KINDS = {
    ".zip": UploadFile.Kind.ZIP,
    **dict.fromkeys(images.SUFFIXES, UploadFile.Kind.IMAGE),
    **dict.fromkeys(recognition.SUFFIXES, UploadFile.Kind.LABELS),
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xls"], UploadFile.Kind.TABLE),
}


def kind_of(path: str) -> UploadFile.Kind:
    return _KINDS.get(suffix_of(path), UploadFile.Kind.OTHER)


def why_not_read(path: str) -> str:
    if suffix_of(path) in video.SUFFIXES:
        return _("%s is a video. Upload it by itself, not in a zip.") % path
    return _("%s is not an image, a label file, a table or a zip.") % path


def describe_file(upload: Upload, path: str, **fields: object) -> UploadFile:
    path = path.replace("\\", "/").replace("\0", "")[-MAX_PATH_LENGTH:]
    return UploadFile(**{"upload": upload, "path": path, "kind": kind_of(path), **fields})
