from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import Any
from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import gettext_lazy as _

from inference.video import settings as defaults
from inference.video.clocks import channel_in_path, instant_of
from inference.video.settings import WHOLE, Sampling, overlap, to_pixels
from labeling.accounts.models import FarmOwned, User
from labeling.footage.models import Frame
from labeling.herd.models import Camera, Pig
from labeling.jobs.models import Job
from labeling.storage import farm_key
from labeling.vocabulary import Task

SHAPE_TOLERANCE = 0.02


class CameraSettings(FarmOwned):
    """How a camera's pictures and clock are read. Boxes are shares of its picture, at any resolution."""

    camera = models.OneToOneField(Camera, models.CASCADE, related_name="+")
    region = models.JSONField(null=True, blank=True)
    clock_mask = models.JSONField(null=True, blank=True)
    masked_shape = models.FloatField(null=True)  # width over height of the picture that it was drawn on
    threshold = models.FloatField(_("likeness threshold (SSIM)"), default=defaults.DEFAULT_SSIM)
    step = models.FloatField(_("seconds between frames"), default=defaults.DEFAULT_STEP)
    keep_every = models.PositiveIntegerField(
        _("keep one anyway after (seconds)"), default=defaults.DEFAULT_KEEP_EVERY
    )
    automatic = models.BooleanField(_("take frames from new videos without asking"), default=True)
    channel = models.PositiveSmallIntegerField(_("channel on the recorder"), null=True, blank=True)
    time_zone = models.CharField(_("time zone of its clock"), max_length=64, blank=True)  # blank: the farm's
    clock_ahead = models.IntegerField(_("its clock is ahead by (seconds)"), default=0)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone) if self.time_zone else self.farm.zone

    def instant_of(self, reading: str) -> datetime | None:
        return instant_of(datetime.fromisoformat(reading), self.zone, self.clock_ahead) if reading else None

    def sampling_for(self, clip: "Clip", threshold: float | None = None) -> Sampling:
        return Sampling(
            threshold=self.threshold if threshold is None else threshold,
            step=self.step,
            keep_every=self.keep_every,
            crop=self.region and to_pixels(self.region, clip.width, clip.height),
            clock=self.clock_mask and to_pixels(self.clock_mask, clip.width, clip.height),
        )

    def details_of(self, frame: Frame) -> dict[str, Any]:
        """What a frame takes from this camera: its clock mask and, for a photo, its time."""
        return {"clock_mask": self.mask_in(frame), **self.time_of_photo(frame)}

    def mask_in(self, frame: Frame) -> list[int] | None:
        if not self.clock_mask:
            return None
        # A photo of another shape has been cropped, and the box would cover something else.
        shape = frame.width / frame.height
        if not frame.region and abs(shape / (self.masked_shape or shape) - 1) > SHAPE_TOLERANCE:
            return None
        region = frame.region or WHOLE
        whole = frame.width / region[2], frame.height / region[3]
        box = overlap(to_pixels(self.clock_mask, *whole), to_pixels(region, *whole))
        return list(box) if box else None

    def time_of_photo(self, frame: Frame) -> dict[str, Any]:
        """Nothing where its time came from a person or a table."""
        origins = Frame.TimeOrigin
        if frame.clip_id or frame.time_origin not in {origins.EXIF, origins.FILE_NAME, ""}:
            return {}
        reading = frame.clock_reading
        if not reading and frame.taken_at:
            reading = frame.taken_at.astimezone(self.farm.zone).replace(tzinfo=None).isoformat()
        taken_at = self.instant_of(reading)
        origin = (frame.time_origin or origins.EXIF) if taken_at else ""
        return {"clock_reading": reading, "taken_at": taken_at, "time_origin": origin}


class ClipRetention(FarmOwned):
    """How long a farm keeps a video's file after taking its frames, if not for the usual period."""

    days = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["farm"], name="one_retention_per_farm")]


class Clip(FarmOwned):
    """A recorder's video file."""

    class State(models.TextChoices):
        RECEIVING = "receiving", _("Partly uploaded")
        CHECKING = "checking", _("Checking")
        READY = "ready", _("Waiting for you")
        SAMPLING = "sampling", _("Taking frames")
        DONE = "done", _("Done")
        DUPLICATE = "duplicate", _("Already here")
        UNREADABLE = "unreadable", _("Cannot be read")
        DISCARDED = "discarded", _("Discarded")

    OPENED = (State.READY, State.SAMPLING, State.DONE)

    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    task = models.CharField(max_length=10, choices=Task)
    camera = models.ForeignKey(Camera, models.RESTRICT, null=True, blank=True)
    pig = models.ForeignKey(Pig, models.RESTRICT, null=True, blank=True, related_name="+")
    state = models.CharField(max_length=12, choices=State, default=State.RECEIVING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    problem = models.TextField(blank=True)

    path = models.CharField(max_length=500)  # as the uploader named it, never a place on disk
    size = models.PositiveBigIntegerField()
    received = models.PositiveBigIntegerField(default=0)
    fingerprint = models.CharField(max_length=100, blank=True)  # the sender's, to know the file again
    sha256 = models.CharField(max_length=64, blank=True)
    same_as = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    has_file = models.BooleanField(default=True)
    file_expires_at = models.DateTimeField(null=True, db_index=True)  # null: it is still needed

    format = models.CharField(max_length=60, blank=True)
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(null=True)

    clock_reading = models.CharField(max_length=32, blank=True)  # at its start; blank: unknown, or given true
    time_origin = models.CharField(max_length=10, choices=Frame.TimeOrigin, blank=True)
    started_at = models.DateTimeField(null=True)

    preview = models.JSONField(null=True)
    preview_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    sampling = models.JSONField(null=True)  # as it was when sampling began
    reached = models.FloatField(null=True)  # the seconds of the last frame dealt with
    looked_at = models.PositiveIntegerField(default=0)
    alike = models.PositiveIntegerField(default=0)
    flawed = models.PositiveIntegerField(default=0)
    duplicates = models.PositiveIntegerField(default=0)
    broke_at = models.FloatField(null=True)
    sampled_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["farm", "size"], name="clip_by_size"),
            models.Index(fields=["farm", "state"], name="clip_by_state"),
        ]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def channel(self) -> int | None:
        return channel_in_path(self.path)

    @property
    def is_stalled(self) -> bool:
        return self.job is not None and self.job.state in Job.STOPPED

    @property
    def can_be_read(self) -> bool:
        return self.has_file and self.state in self.OPENED

    @property
    def sampled_with(self) -> Sampling:
        stored = (self.sampling or {}).items()
        values: dict[str, Any] = {name: tuple(it) if isinstance(it, list) else it for name, it in stored}
        return Sampling(**values)

    def time_at(self, seconds: float) -> dict[str, Any]:
        """The time of the frame so far into it."""
        if not self.started_at:
            return {"taken_at": None, "time_origin": ""}
        return {"taken_at": self.started_at + timedelta(seconds=seconds), "time_origin": self.time_origin}

    def key(self, *parts: str | int) -> str:
        return farm_key(self.farm_id, "clips", self.pk, *parts)

    @property
    def file_key(self) -> str:
        return self.key("file", "video")

    def piece_key(self, offset: int | str = "") -> str:
        return self.key("file", "pieces", offset)

    @property
    def poster_key(self) -> str:
        """Its first picture, whole and with the clock."""
        return self.key("poster.jpg")


class SetAsideFrame(FarmOwned):
    """A frame that nobody could label, unless someone says otherwise."""

    class Reason(models.TextChoices):
        DAMAGED = "damaged", _("Damaged")
        BLACK = "black", _("Black")
        BLURRED = "blurred", _("Blurred")

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="set_aside")
    seconds = models.FloatField()
    reason = models.CharField(max_length=10, choices=Reason)
    frame = models.ForeignKey(Frame, models.SET_NULL, null=True, related_name="+")  # once brought back

    @property
    def key(self) -> str:
        return self.clip.key("set-aside", self.clip.job_id or 0, f"{self.seconds:.3f}.jpg")
