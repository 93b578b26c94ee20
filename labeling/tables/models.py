from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import FarmOwned, User
from labeling.jobs.models import Job
from labeling.storage import farm_key
from labeling.tables.kinds import Content, Importer, importer_for


class TableImport(FarmOwned):
    """A lab's or herd program's file, and what was taken from it."""

    class State(models.TextChoices):
        READING = "reading", _("Being read")
        MAPPING = "mapping", _("Waiting for you")
        IMPORTING = "importing", _("Being imported")
        IMPORTED = "imported", _("Imported")
        UNDOING = "undoing", _("Being undone")
        UNDONE = "undone", _("Undone")

    OPEN = (State.READING, State.MAPPING)  # nothing has been written yet
    WRITTEN = (State.IMPORTING, State.IMPORTED)

    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    content = models.CharField(max_length=10, choices=Content, default=Content.RESULTS)
    file_name = models.CharField(max_length=200, default="")
    source = models.CharField(max_length=100, blank=True, default="")  # the lab or program that made it
    sha256 = models.CharField(max_length=64, blank=True, default="")
    state = models.CharField(max_length=10, choices=State, default=State.READING)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="table_import")

    mapping = models.JSONField(default=dict)  # a `Mapping`
    revision = models.PositiveIntegerField(default=0)  # counts the changes to it
    remembered_from = models.CharField(max_length=200, blank=True, default="")  # an earlier file's name
    to_remember = models.JSONField(default=dict)  # the answers that hold for the lab's next file

    # What the last pass over the file found.
    fault = models.TextField(blank=True, default="")
    layout = models.JSONField(default=dict)
    questions = models.JSONField(default=list)
    counts = models.JSONField(default=dict)  # by verdict
    causes = models.JSONField(default=list)  # the commonest reasons for leaving out, with their counts
    lines = models.JSONField(default=dict)  # the first few of each verdict; the report has all
    report = models.CharField(max_length=200, blank=True, default="")  # its key in the storage
    exposes = models.JSONField(default=list)  # the pigs whose hormones those show
    kept = models.JSONField(default=list)  # what an undo had to leave, in sentences

    @property
    def importer(self) -> type[Importer[Any]]:
        return importer_for(self.content)

    @property
    def folder(self) -> str:
        return farm_key(self.farm_id, "tables", self.pk)

    @property
    def key(self) -> str:
        return f"{self.folder}/file"

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def is_working(self) -> bool:
        """Its job may also have failed or been cancelled."""
        return self.state in (self.State.READING, self.State.IMPORTING, self.State.UNDOING)

    @property
    def is_stalled(self) -> bool:
        return self.is_working and not (self.job and self.job.is_active)

    @property
    def can_be_undone(self) -> bool:
        return self.state in self.WRITTEN

    @property
    def has_open_questions(self) -> bool:
        return any(question["answer"] is None for question in self.questions)

    @property
    def writes(self) -> int:
        return self.counts.get("add", 0) + self.counts.get("change", 0)

    @property
    def is_ready(self) -> bool:
        return self.state == self.State.MAPPING and not self.fault and not self.has_open_questions


class ImportedBatch(models.Model):
    """Written together with a batch of an import, which so happens once however often the job starts."""

    table_import = models.ForeignKey(TableImport, models.CASCADE, related_name="batches")
    number = models.PositiveIntegerField()
    lines = models.JSONField(default=list)  # until the report holds them
    receipt = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["table_import", "number"], name="one_batch_per_number")
        ]
