"""Label files and pictures, made in memory."""

import io
import json
import zipfile

from inference.formats.reading import read_labels
from inference.formats.sources import Source
from tests.pictures import new_jpeg

SIZE = (40, 30)


class Memory(Source):
    def __init__(self, files):
        self.files, self.paths = files, list(files)

    def read(self, path):
        return as_bytes(self.files[path])


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def read(files, *pictures):
    return read_labels(Memory(files | {path: new_jpeg(SIZE) for path in pictures}))


def objects_of(labelled):
    return [found for image in labelled.images for found in image.objects]


def told(labelled):
    return " ".join(problem.message for problem in labelled.problems)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()
