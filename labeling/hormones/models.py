from datetime import date, datetime

from django.db import models
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import FarmOwned, User
from labeling.herd.models import Pig
from labeling.hormones.units import Analyte, unit_named
from labeling.hormones.values import LONGEST_TEXT, Measurement, as_reported, in_normal_unit, is_a_number


class LabResult(FarmOwned):
    """One well of one hormone in one blood sample, as reported and normalised. It is never edited:
    a wrong one is withdrawn, and a correction is a new row that points at it."""

    class Specimen(models.TextChoices):
        SERUM = "serum", _("Serum")
        PLASMA = "plasma", _("Plasma")

    class Withdrawal(models.TextChoices):
        WRONG = "wrong", _("Withdrawn")
        CORRECTED = "corrected", _("Corrected")
        UNDONE = "undone", _("Import undone")

    pig = models.ForeignKey(Pig, models.RESTRICT, related_name="results")
    analyte = models.CharField(max_length=2, choices=Analyte)
    drawn_at = models.DateTimeField()
    time_known = models.BooleanField()  # if not, `drawn_at` is noon and stands for the whole day
    assay = models.CharField(max_length=100, blank=True)  # baselines and cut-offs go by this name
    well = models.PositiveSmallIntegerField(default=1)
    lab = models.CharField(max_length=100, blank=True, default="")
    method = models.CharField(max_length=60, blank=True, default="")
    specimen = models.CharField(max_length=10, choices=Specimen, blank=True, default="")

    reported_text = models.CharField(max_length=LONGEST_TEXT)
    reported_unit = models.CharField(max_length=LONGEST_TEXT)
    comparator = models.CharField(max_length=1, blank=True)
    value = models.FloatField(null=True)  # null: the lab could not measure it
    unit = models.CharField(max_length=10)
    qualitative = models.BooleanField(default=False)  # a kit's low or high; `value` is its cut

    entered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    table_import = models.ForeignKey(
        "labeling.TableImport", models.RESTRICT, null=True, related_name="results"
    )
    replaces = models.ForeignKey("self", models.RESTRICT, null=True, related_name="replacements")
    reason = models.CharField(max_length=200, blank=True, default="")  # for replacing it
    withdrawn_at = models.DateTimeField(null=True)
    withdrawal = models.CharField(max_length=10, choices=Withdrawal, blank=True, default="")
    withdrawn_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [models.Index(fields=["pig", "drawn_at"], name="result_by_pig")]

    @property
    def measurement(self) -> Measurement:
        return Measurement(self.comparator, self.value, self.unit, self.qualitative)

    @property
    def drawn(self) -> datetime | date:
        return self.drawn_at if self.time_known else self.drawn_at.astimezone(self.farm.zone).date()

    @property
    def normalised(self) -> str:
        """The value in the normal unit, unless that is just what the lab wrote."""
        is_plain = is_a_number(self.reported_text) and unit_named(self.reported_unit) == self.unit
        if is_plain or self.value is None:
            return ""
        return ("" if self.comparator else "= ") + in_normal_unit(self.measurement)

    @property
    def reported(self) -> str:
        return as_reported(self.reported_text, self.reported_unit)


class ResultsSeen(FarmOwned):
    """When someone first entered or was shown a sow's results. From then on they cannot read her blind."""

    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    pig = models.ForeignKey(Pig, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "pig"], name="one_first_sight")]
