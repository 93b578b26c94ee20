from django.db import models

from labeling.accounts.models import FarmOwned, User
from labeling.herd.models import Pig
from labeling.hormones.units import Analyte


class LabResult(FarmOwned):
    """One hormone in one blood sample, as reported and normalised. A wrong one is withdrawn, not edited."""

    pig = models.ForeignKey(Pig, models.RESTRICT, related_name="results")
    analyte = models.CharField(max_length=2, choices=Analyte)
    drawn_at = models.DateTimeField()
    time_known = models.BooleanField()  # if not, `drawn_at` is noon and stands for the whole day
    assay = models.CharField(max_length=100, blank=True)

    reported_text = models.CharField(max_length=20)
    reported_unit = models.CharField(max_length=20)
    comparator = models.CharField(max_length=1, blank=True)
    value = models.FloatField(null=True)  # null: the lab could not measure it
    unit = models.CharField(max_length=10)

    entered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    table_import = models.ForeignKey(
        "labeling.TableImport", models.RESTRICT, null=True, related_name="results"
    )
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["pig", "drawn_at"], name="result_by_pig")]

    @property
    def reported(self) -> str:
        return f"{self.reported_text} {self.reported_unit}"
