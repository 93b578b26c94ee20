from django.db import models
from django.utils.text import slugify

from labeling.accounts.models import FarmOwned
from labeling.jobs.models import Job
from labeling.storage import farm_key
from labeling.vocabulary import Task


class Export(FarmOwned):
    task = models.CharField(max_length=10, choices=Task)
    accepted_only = models.BooleanField(default=False)
    with_images = models.BooleanField(default=True)
    job = models.OneToOneField(Job, models.CASCADE, related_name="export")
    frames = models.PositiveIntegerField(null=True)
    size = models.PositiveBigIntegerField(null=True)

    @property
    def is_ready(self) -> bool:
        return self.size is not None

    @property
    def key(self) -> str:
        return farm_key(self.farm_id, "exports", f"{self.pk}.zip")

    @property
    def file_name(self) -> str:
        farm = "simulated" if self.farm.simulated else slugify(self.farm.name, allow_unicode=True) or "farm"
        return f"{farm}-{self.task}-{self.created_at.astimezone(self.farm.zone):%Y-%m-%d}-coco.zip"
