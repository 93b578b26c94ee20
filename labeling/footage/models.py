from django.db import models
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import FarmOwned, User
from labeling.herd.models import Camera, Pen, Pig
from labeling.jobs.models import Job
from labeling.storage import farm_key
from labeling.vocabulary import Task

# A frame's keys that are indexed only where set, since PostgreSQL adds to every index as it updates a row.
_OFTEN_EMPTY = ("clip", "camera", "pen", "head", "label", "review", "held_by", "flagged_by")


class Upload(FarmOwned):
    """Files dropped in together, and what the uploader said about them."""

    class State(models.TextChoices):
        RECEIVING = "receiving", _("Receiving files")
        INSPECTING = "inspecting", _("Checking")
        MAPPING = "mapping", _("Waiting for your go-ahead")
        INGESTING = "ingesting", _("Adding frames")
        DONE = "done", _("Done")
        DISCARDED = "discarded", _("Discarded")

    task = models.CharField(max_length=10, choices=Task)
    camera = models.ForeignKey(Camera, models.RESTRICT, null=True, blank=True)
    pig = models.ForeignKey(Pig, models.RESTRICT, null=True, blank=True)
    taken_at = models.DateTimeField(null=True, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    dry_run = models.BooleanField(default=False)  # wait for a go-ahead even without labels or a table

    state = models.CharField(max_length=12, choices=State, default=State.RECEIVING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    classes = models.JSONField(default=list)  # [name, number of objects] pairs from its label files
    empty_images = models.PositiveIntegerField(default=0)  # listed there without objects

    # The fields of `Choices`, and who chose.
    class_map = models.JSONField(default=dict)
    empty_is_labelled = models.BooleanField(default=False)
    as_prelabels = models.BooleanField(default=False)
    pig_from = models.CharField(max_length=10, blank=True)
    time_from_names = models.BooleanField(default=False)
    add_pigs = models.BooleanField(default=False)
    mapped_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    entries_done = models.PositiveIntegerField(default=0)
    labels_alone = models.PositiveIntegerField(default=0)  # labels that came without their pictures
    prelabelled = models.PositiveIntegerField(default=0)
    filled = models.PositiveIntegerField(default=0)  # frames that were here already and gained a detail
    added_pigs = models.JSONField(default=list)
    taken_back = models.BooleanField(default=False)

    @property
    def is_open(self) -> bool:
        return self.state not in {self.State.DONE, self.State.DISCARDED}

    @property
    def is_stalled(self) -> bool:
        """Its job failed or was cancelled, and waits to be tried again."""
        return self.job is not None and self.job.state in Job.STOPPED

    @property
    def folder(self) -> str:
        return farm_key(self.farm_id, "uploads", self.pk)


class UploadFile(models.Model):
    """A file of an upload, or of a zip in it, and what became of it."""

    class Kind(models.TextChoices):
        IMAGE = "image"
        LABELS = "labels"
        TABLE = "table"
        ZIP = "zip"
        OTHER = "other"
        NOTE = "note"  # no file, but something to say of one

    class Outcome(models.TextChoices):
        PENDING = "pending", _("Waiting")
        ADDED = "added", _("Added")
        DUPLICATE = "duplicate", _("Already here")
        READ = "read", _("Read")
        FAILED = "failed", _("Left out")
        SKIPPED = "skipped", _("Skipped")

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    path = models.CharField(max_length=500)  # as the uploader named it: a look-up key, never a place on disk
    sha256 = models.CharField(max_length=64)
    kind = models.CharField(max_length=10, choices=Kind)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.PENDING)
    labelled = models.BooleanField(default=False)
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "path", "sha256"], name="one_row_per_file")]

    @property
    def key(self) -> str:
        return f"{self.upload.folder}/{self.sha256}"


class Frame(FarmOwned):
    """A picture to label for one task. Its pixels never change; its pig and time can be corrected."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        STARTED = "started", _("Started")
        LABELLED = "labelled", _("Labelled")
        ACCEPTED = "accepted", _("Accepted")
        RETURNED = "returned", _("Sent back")

    class TimeOrigin(models.TextChoices):
        EXIF = "exif", _("From the photo")
        FILE_NAME = "file-name", _("From the file's name")
        CONTAINER = "container", _("From the video file")
        CLIP = "clip", _("Entered for its video")
        TABLE = "table", _("From an imported table")
        USER = "user", _("Entered by a person")
        SIMULATED = "simulated", _("Simulated")

    TO_LABEL = (State.WAITING, State.STARTED, State.RETURNED)
    FINISHED = (State.LABELLED, State.ACCEPTED)

    task = models.CharField(max_length=10, choices=Task)
    name = models.CharField(max_length=500)
    sha256 = models.CharField(max_length=64)
    extension = models.CharField(max_length=4)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="frames")
    clip = models.ForeignKey(
        "labeling.Clip", models.RESTRICT, null=True, db_index=False, related_name="frames"
    )
    clip_seconds = models.FloatField(null=True)  # from the clip's start
    group = models.CharField(max_length=200, blank=True)  # as an imported file gave it
    camera = models.ForeignKey(Camera, models.RESTRICT, null=True, db_index=False)
    pen = models.ForeignKey(
        Pen, models.RESTRICT, null=True, db_index=False
    )  # where the camera was at the time
    pig = models.ForeignKey(Pig, models.RESTRICT, null=True, related_name="frames")  # whose eyes it shows
    pig_from_stall = models.BooleanField(default=False)  # by the herd's records, where nobody named her
    pig_ruled_out = models.BooleanField(default=False)  # a person said that it is not the stall's sow
    taken_at = models.DateTimeField(null=True)
    time_origin = models.CharField(max_length=10, choices=TimeOrigin, blank=True)
    clock_reading = models.CharField(max_length=32, blank=True)  # what the camera's clock said, in ISO form
    region = models.JSONField(null=True)  # a video's frame: the part of the camera's picture, as shares of it
    clock_mask = models.JSONField(null=True)  # the box that is blacked out on reading, in pixels

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # The latest revision, and the finished one that training and exports use.
    head = models.ForeignKey(
        "labeling.Revision", models.SET_NULL, null=True, db_index=False, related_name="+"
    )
    label = models.ForeignKey(
        "labeling.Revision", models.SET_NULL, null=True, db_index=False, related_name="+"
    )
    prelabels = models.ForeignKey("labeling.Prediction", models.SET_NULL, null=True, related_name="+")
    review = models.ForeignKey(
        "labeling.Review", models.SET_NULL, null=True, db_index=False, related_name="+"
    )
    held_by = models.ForeignKey(User, models.SET_NULL, null=True, db_index=False, related_name="+")
    held_until = models.DateTimeField(null=True)
    wants_second_reading = models.BooleanField(default=False)
    flagged_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    flag = models.CharField(max_length=2000, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["farm", "task", "sha256"], name="one_frame_per_picture"),
            models.CheckConstraint(
                condition=models.Q(taken_at=None, time_origin="")
                | (models.Q(taken_at__isnull=False) & ~models.Q(time_origin="")),
                name="a_time_has_an_origin",
            ),
        ]
        indexes = [
            models.Index(
                fields=["farm", "task", "state", "id"],
                condition=models.Q(flagged_by=None),
                name="frame_queue",
            ),
            models.Index(
                fields=["farm", "task"], condition=models.Q(wants_second_reading=True), name="frame_reread"
            ),
            *(
                models.Index(
                    fields=[key], condition=models.Q((f"{key}__isnull", False)), name=f"frame_with_{key}"
                )
                for key in _OFTEN_EMPTY
            ),
        ]

    @property
    def image_key(self) -> str:
        return farm_key(self.farm_id, "frames", self.sha256[:2], f"{self.sha256}.{self.extension}")

    @property
    def thumbnail_key(self) -> str:
        return farm_key(self.farm_id, "thumbnails", self.sha256[:2], f"{self.sha256}.jpg")


class Addition(models.Model):
    """What an upload gave a frame that was here before it, so that it can be taken back."""

    # Unchecked keys and plain ids, since the checks would slow every import. The farm's lock guards them.
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="additions", db_constraint=False)
    frame = models.ForeignKey(Frame, models.CASCADE, related_name="+", db_constraint=False)
    revision_id = models.BigIntegerField(null=True)
    prediction_id = models.BigIntegerField(null=True)
    details = models.JSONField(null=True)  # old and new values, by field
