"""The kinds of table that can be imported. Upload, mapping, preview and undo are the same for all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from django.db import models
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.tables.fields import Field
from labeling.tables.reader import Reader
from labeling.tables.report import Line

if TYPE_CHECKING:
    from labeling.tables.models import TableImport

Entry = TypeVar("Entry")
Writing = Callable[[], AbstractContextManager[None]]


class Content(models.TextChoices):
    RESULTS = "results", _("Lab results")
    PIGS = "pigs", _("Pigs")
    EVENTS = "events", _("Herd events")


IMPORTERS = {
    Content.RESULTS: "labeling.tables.lab.importer.ResultImporter",
    Content.PIGS: "labeling.herd.importers.PigImporter",
    Content.EVENTS: "labeling.herd.importers.EventImporter",
}


class Importer(ABC, Generic[Entry]):
    """One is made for each pass over a file: a preview, an import or an undo."""

    needs: ClassVar[Action]
    fields: ClassVar[Sequence[Field]]
    hint: ClassVar[Any]  # a sentence on what the file should hold
    example: ClassVar[str]  # a few rows of CSV, offered as a template
    batch_size: ClassVar[int] = 200

    def __init__(self, member: Member, table_import: "TableImport") -> None:
        self.member, self.table_import = member, table_import
        self.exposes: set[int] = set()  # the pigs whose hormones the preview shows

    @abstractmethod
    def read(self, reader: Reader) -> list[Entry]:
        """What the rows say. The same file and answers must give the same list, whatever is on record."""

    @abstractmethod
    def preview(self, reader: Reader, entries: list[Entry]) -> Iterable[Line]:
        """What importing would do with each entry. It may ask questions, and imports nothing."""

    @abstractmethod
    def apply(self, reader: Reader, batch: list[Entry]) -> tuple[list[Line], Any]:
        """Import a batch, in a transaction with the farm locked. Returns what it did, and JSON for `undo`."""

    def begin(self, reader: Reader, entries: list[Entry], writing: Writing) -> None:
        """Write what must be there before the first batch. It may be called again."""

    def undo(self, receipt: Any) -> list[str]:
        """Take a batch back, the last one first. Returns a sentence for each thing that had to stay."""
        return []

    def undo_rest(self, writing: Writing) -> list[str]:
        """The same for what has no receipt, in transactions of its own. It may be called again."""
        return []

    def batches(self, entries: list[Entry]) -> Iterator[list[Entry]]:
        for start in range(0, len(entries), self.batch_size):
            yield entries[start : start + self.batch_size]

    def batches_by(self, entries: list[Entry], key: Callable[[Entry], Any]) -> Iterator[list[Entry]]:
        """Entries with one key are never parted."""
        batch: list[Entry] = []
        for _key, alike in groupby(sorted(entries, key=key), key):
            batch += alike
            if len(batch) >= self.batch_size:
                yield batch
                batch = []
        if batch:
            yield batch


def importer_for(content: str) -> type[Importer[Any]]:
    return import_string(IMPORTERS[Content(content)])
