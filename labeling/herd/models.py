from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import FarmOwned, User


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
    removed_at = models.DateTimeField(null=True)  # a copy of her removal's time, to filter by
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")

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

    class Meta:
        abstract = True


class Identifier(Period):
    class Kind(models.TextChoices):
        VISUAL = "visual", _("Ear tag")
        RFID = "rfid", _("Electronic tag")
        NOTCH = "notch", _("Ear notch")

    pig = models.ForeignKey(Pig, models.CASCADE, related_name="identifiers")
    kind = models.CharField(max_length=10, choices=Kind)
    value = models.CharField(max_length=40)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "farm", "kind", Lower("value"), condition=models.Q(until=None), name="one_wearer_at_a_time"
            )
        ]


class Placement(Period):
    pig = models.ForeignKey(Pig, models.CASCADE, related_name="placements")
    pen = models.ForeignKey(Pen, models.RESTRICT, related_name="placements")
    stall = models.CharField(max_length=20, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["pig"], condition=models.Q(until=None), name="one_place_at_a_time"
            )
        ]


class HerdEvent(FarmOwned):
    """Something that happened to a pig. A wrong one is withdrawn, not edited."""

    class Kind(models.TextChoices):
        WEANING = "weaning", _("Weaning")
        BOAR_CONTACT = "boar-contact", _("Boar contact")
        BACK_PRESSURE = "back-pressure", _("Back-pressure test")
        INSEMINATION = "insemination", _("Insemination")
        PREGNANCY_CHECK = "pregnancy-check", _("Pregnancy check")
        FARROWING = "farrowing", _("Farrowing")
        TREATMENT = "treatment", _("Treatment")
        REMOVAL = "removal", _("Removal")

    class Finding(models.TextChoices):
        STANDING = "standing", _("Stood")
        NOT_STANDING = "not-standing", _("Did not stand")
        PREGNANT = "pregnant", _("Pregnant")
        NOT_PREGNANT = "not-pregnant", _("Not pregnant")
        CYSTS = "cysts", _("Cysts suspected")
        ALTRENOGEST = "altrenogest", _("Altrenogest")
        INDUCTION = "induction", _("eCG, hCG or GnRH")
        OTHER = "other", _("Other")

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
