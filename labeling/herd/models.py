from zoneinfo import ZoneInfo

from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import FarmOwned, User
from labeling.herd import vocabulary
from labeling.herd.periods import Boundary, Span, When


class Pen(FarmOwned):
    name = models.CharField(_("name"), max_length=60)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("farm", Lower("name"), name="one_pen_per_name")]

    def __str__(self) -> str:
        return self.name


class Camera(FarmOwned):
    name = models.CharField(_("name"), max_length=60)
    pen = models.ForeignKey(Pen, models.RESTRICT, null=True, blank=True, verbose_name=_("pen"))

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("farm", Lower("name"), name="one_camera_per_name")]

    def __str__(self) -> str:
        return self.name


class UnmergedPigs(models.Manager["Pig"]):
    def get_queryset(self) -> models.QuerySet["Pig"]:
        return super().get_queryset().filter(merged_into=None)


class Pig(FarmOwned):
    """Her primary key is permanent. Tags fall off and numbers get reused, so they are dated histories."""

    class Sex(models.TextChoices):
        FEMALE = "female", _("Female")
        MALE = "male", _("Male")
        CASTRATE = "castrate", _("Castrate")

    # A copy of her current visual tag, to sort and search by.
    name = models.CharField(_("ear tag number"), max_length=40)
    sex = models.CharField(_("sex"), max_length=10, choices=Sex, default=Sex.FEMALE)
    breed = models.CharField(_("breed"), max_length=60, blank=True)
    birth_date = models.DateField(_("birth date"), null=True, blank=True)
    parity = models.PositiveSmallIntegerField(_("parity"), null=True, blank=True)
    provisional = models.BooleanField(_("provisional"), default=False)  # nobody has said who she is
    table_import = models.ForeignKey("labeling.TableImport", models.RESTRICT, null=True, related_name="pigs")
    removed_at = models.DateTimeField(null=True)  # where her removal ended her tags and place
    # Her row outlives a merge, because labels' revisions hold her key and are never rewritten.
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")

    objects = UnmergedPigs()
    with_merged = models.Manager()

    class Meta:
        ordering = ["name"]
        indexes = [models.Index(fields=["farm", "name"], name="pig_by_name")]

    def __str__(self) -> str:
        return self.name

    # These read whole histories, so that one prefetch serves a page of pigs.
    @property
    def rfid(self) -> str:
        worn = (tag for tag in self.identifiers.all() if tag.until is None)
        return next((tag.value for tag in worn if tag.kind == Identifier.Kind.RFID), "")

    @property
    def wears_name(self) -> bool:
        return any(tag.until is None and tag.value == self.name for tag in self.identifiers.all())

    @property
    def placement(self) -> "Placement | None":
        return next((placement for placement in self.placements.all() if placement.until is None), None)

    @property
    def pen(self) -> Pen | None:
        return self.placement.pen if self.placement else None

    @property
    def stall(self) -> str:
        return self.placement.stall if self.placement else ""


class Period(FarmOwned):
    since = models.DateTimeField(null=True)  # null: from before the records begin
    until = models.DateTimeField(null=True)  # null: still so
    since_is_day = models.BooleanField(default=False)
    until_is_day = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def start(self) -> Boundary:
        return Boundary(self.since, self.since_is_day)

    @start.setter
    def start(self, boundary: Boundary) -> None:
        self.since, self.since_is_day = boundary

    @property
    def end(self) -> Boundary:
        return Boundary(self.until, self.until_is_day)

    @end.setter
    def end(self, boundary: Boundary) -> None:
        self.until, self.until_is_day = boundary

    @property
    def span(self) -> Span:
        return Span.between(self.since, self.until)


class Identifier(Period):
    Kind = vocabulary.TagKind

    class Ear(models.TextChoices):
        LEFT = "left", _("Left")
        RIGHT = "right", _("Right")

    class Reason(models.TextChoices):
        REPLACED = "replaced", _("Replaced")
        LOST = "lost", _("Lost")
        UNREADABLE = "unreadable", _("Unreadable")
        REMOVAL = "removal", _("She left the herd")
        REUSED = "reused", _("Given to another pig")

    pig = models.ForeignKey(Pig, models.CASCADE, related_name="identifiers")
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    value = models.CharField(_("number"), max_length=40)
    ear = models.CharField(_("ear"), max_length=10, choices=Ear, blank=True)
    reason = models.CharField(_("why it ended"), max_length=10, choices=Reason, blank=True)

    class Meta:
        constraints = [
            # Litter numbers start again each year, so two living sows can have one notch.
            models.UniqueConstraint(
                "farm",
                "kind",
                Lower("value"),
                condition=models.Q(until=None) & ~models.Q(kind="notch"),
                name="one_wearer_at_a_time",
            )
        ]


class Stay(Period):
    """Part of a history in which one period follows another: a pig's places, or what a camera shows."""

    pen: "models.ForeignKey[Pen, Pen]"
    pen_id: int
    stall = models.CharField(_("stall"), max_length=20, blank=True)

    class Meta:
        abstract = True

    @property
    def place(self) -> tuple[object, ...]:
        return self.pen_id, self.stall.lower()


class Placement(Stay):
    pig = models.ForeignKey(Pig, models.CASCADE, related_name="placements")
    pen = models.ForeignKey(Pen, models.RESTRICT, related_name="placements")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["pig"], condition=models.Q(until=None), name="one_place_at_a_time"
            )
        ]


class CameraView(Stay):
    """What a camera showed: several stalls in `regions`, else one `stall`, else a pen with one pig in it."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="views")
    pen = models.ForeignKey(Pen, models.RESTRICT, related_name="views")
    regions = models.JSONField(default=list)  # each {"stall": text, "box": [x, y, width, height]}, in pixels
    frame = models.ForeignKey("labeling.Frame", models.SET_NULL, null=True, related_name="+")  # drawn on
    framing = models.JSONField(default=list)  # the camera's whole picture, as a box in that frame's pixels

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["camera"], condition=models.Q(until=None), name="one_view_at_a_time"
            )
        ]

    @property
    def place(self) -> tuple[object, ...]:
        return *super().place, self.regions, self.framing

    @property
    def stalls(self) -> list[str]:
        return [region["stall"] for region in self.regions] or [self.stall]


class HerdEvent(FarmOwned):
    """Something that happened to a pig. A wrong one is withdrawn, not edited."""

    Kind = vocabulary.EventKind
    Finding = vocabulary.Finding

    pig = models.ForeignKey(Pig, models.RESTRICT, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    finding = models.CharField(max_length=20, choices=Finding, blank=True)  # or a treatment's drug
    at = models.DateTimeField()
    time_known = models.BooleanField()  # if not, `at` is noon and stands for the whole day
    until = models.DateTimeField(null=True)  # a course's last dose; null: a single dose
    boar_present = models.BooleanField(default=False)
    note = models.CharField(max_length=500, blank=True)
    entered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    table_import = models.ForeignKey(
        "labeling.TableImport", models.RESTRICT, null=True, related_name="events"
    )
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["pig", "at"], name="event_by_pig")]

    def when(self, zone: ZoneInfo) -> When:
        return self.at if self.time_known else self.at.astimezone(zone).date()


class PigMerge(FarmOwned):
    """Two records that turned out to be one pig, and all that it takes to part them again."""

    merged = models.ForeignKey(Pig, models.RESTRICT, related_name="+")
    kept = models.ForeignKey(Pig, models.RESTRICT, related_name="merges")
    merged_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    moved = models.JSONField(default=dict)  # "model.field" -> the keys of the rows that changed pig
    changes = models.JSONField(default=dict)  # her details and both pigs' places, before and after
    undone_at = models.DateTimeField(null=True)
