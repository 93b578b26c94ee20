from django.db import models
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import FarmOwned
from labeling.jobs.models import Job
from labeling.storage import farm_key
from labeling.training.models import DatasetVersion
from labeling.vocabulary import Task


class Export(FarmOwned):
    class Format(models.TextChoices):
        COCO = "coco", _("COCO")
        YOLO = "yolo", _("YOLO boxes")
        YOLO_SEGMENTS = "yolo-seg", _("YOLO segments")
        VOC = "voc", _("Pascal VOC")
        CSV = "csv", _("CSV")

    task = models.CharField(max_length=10, choices=Task)
    format = models.CharField(max_length=10, choices=Format, default=Format.COCO)
    dataset = models.ForeignKey(DatasetVersion, models.RESTRICT, null=True, related_name="+")
    frame_ids = models.JSONField(null=True)  # that a filter matched when it was asked for; null: all
    selection = models.TextField(blank=True, default="")  # that filter or dataset version, in words
    accepted_only = models.BooleanField(default=False)
    with_images = models.BooleanField(default=True)
    with_hormones = models.BooleanField(default=True)
    job = models.OneToOneField(Job, models.CASCADE, related_name="export")

    frames = models.PositiveIntegerField(null=True)
    shapes = models.PositiveIntegerField(null=True)
    size = models.PositiveBigIntegerField(null=True)
    notices = models.JSONField(default=list)
    staged_pig_ids = models.JSONField(default=list)  # whose hormone stages it holds

    LONG_FIELDS = ("frame_ids", "staged_pig_ids")

    @property
    def is_ready(self) -> bool:
        return self.size is not None

    @property
    def key(self) -> str:
        return farm_key(self.farm_id, "exports", f"{self.pk}.zip")

    @property
    def file_name(self) -> str:
        farm = "simulated" if self.farm.simulated else slugify(self.farm.name, allow_unicode=True) or "farm"
        return f"{farm}-{self.task}-{self.created_at.astimezone(self.farm.zone):%Y-%m-%d}-{self.format}.zip"
