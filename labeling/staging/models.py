from django.db import models

from labeling.accounts.models import FarmOwned, User
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.staging.evidence import CutOffs
from labeling.staging.verdicts import Certainty


class CutOffVersion(FarmOwned):
    """An assay's cut-offs as a vet confirmed them. Rows are only ever added, and the latest holds."""

    assay = models.CharField(max_length=300, blank=True)  # its `assay_key`
    number = models.PositiveIntegerField()
    values = models.JSONField()
    note = models.CharField(max_length=500, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["farm", "assay", "number"], name="one_cut_off_version")
        ]

    @property
    def cut_offs(self) -> CutOffs:
        return CutOffs(**self.values)


class FrameStage(models.Model):
    """The hormones' opinion on a sow that a dated frame of eyes shows. It is derived, and kept up to date."""

    frame = models.ForeignKey(Frame, models.CASCADE, related_name="stages", db_index=False)
    pig = models.ForeignKey(Pig, models.CASCADE, related_name="+")
    at = models.DateTimeField()  # the frame's time when this was worked out
    stage = models.CharField(max_length=20)  # one of the four, "unknown" or "conflict"
    certainty = models.CharField(max_length=10, choices=Certainty)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["frame", "pig"], name="one_stage_per_frame_and_pig")]
