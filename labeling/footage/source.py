"""An upload as the readers of label formats see it."""

from django.utils.translation import gettext as _

from inference.errors import InputError
from inference.formats.labels import Problem
from inference.formats.parsing import printable
from inference.formats.sources import Source, is_picture
from labeling.footage.contents import Entry, Pixels
from labeling.footage.file_kinds import kind_of, why_not_read
from labeling.footage.holdings import Holdings, Place
from labeling.footage.models import Frame, Upload, UploadFile


class UploadSource(Source):
    """Its pictures are the upload's own or, if it has none, the frames that are already on the site."""

    def __init__(self, upload: Upload, holdings: Holdings) -> None:
        self._holdings = holdings
        self.left_out: list[Problem] = []
        files = self._list_files(upload)
        self.paths = [path for path, _place in files]
        self.places = dict(files)
        self.own = [Entry(path, place) for path, place in files if is_picture(path)]
        self.entries = {entry.path: entry for entry in self.own}
        if not self.own:
            frames = Frame.objects.filter(farm=upload.farm, task=upload.task)
            # Frames may share a name, so each stands in a folder of its own.
            self.entries = {
                f"{sha256}/{name}": Entry(name, None, Pixels(sha256, width, height))
                for name, sha256, width, height in frames.values_list("name", "sha256", "width", "height")
            }
            self.by_hash = {path.partition("/")[0]: path for path in self.entries}

    @property
    def pictures(self) -> list[str]:
        return [entry.path for entry in self.own] or list(self.entries)

    def read(self, path: str) -> bytes:
        return self._holdings.read(self.places[path], path)

    def picture_size(self, path: str) -> tuple[int, int]:
        if not (pixels := self.entries[path].pixels):
            raise InputError(self.entries[path].damage)
        return pixels.width, pixels.height

    def _list_files(self, upload: Upload) -> list[tuple[str, Place]]:
        files = []
        waiting = upload.files.filter(outcome=UploadFile.Outcome.PENDING)
        others = upload.files.filter(outcome=UploadFile.Outcome.READ).exclude(kind__in=["zip", "note"])
        for row in waiting | others:
            if row.kind == UploadFile.Kind.ZIP:
                files += self._members(row)
            else:
                files.append((row.path, Place(row.sha256)))
        return sorted(files, key=lambda file: file[0])

    def _members(self, row: UploadFile) -> list[tuple[str, Place]]:
        try:
            entries = self._holdings.archive(row.sha256, row.path).entries
        except InputError as error:
            self.left_out.append(Problem(row.path, str(error)))
            return []
        members = []
        for number, (name, _entry) in enumerate(entries):
            path = printable(f"{row.path}/{name}")
            if kind_of(path) == UploadFile.Kind.ZIP:
                self.left_out.append(
                    Problem(path, _("%s is a zip inside a zip. Upload it by itself.") % path)
                )
            elif kind_of(path) == UploadFile.Kind.OTHER:
                self.left_out.append(Problem(path, why_not_read(path)))
            else:
                members.append((path, Place(row.sha256, number)))
        return members
