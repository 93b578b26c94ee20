"""Blind reading. Its answers are kept here alone, and never become a frame's label."""

import uuid

from django.db import models

from labeling.accounts.models import FarmOwned, User
from labeling.footage.models import Frame
from labeling.herd.models import Pig


class BlindBatch(FarmOwned):
    name = models.CharField(max_length=100)
    size = models.PositiveIntegerField()
    choice = models.JSONField()  # how its eyes were chosen; like all else about them, hidden while it is open
    readers = models.ManyToManyField(User, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    closed_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")


class BlindItem(models.Model):
    """One eye. Readers know it only by its key."""

    key = models.UUIDField(unique=True, default=uuid.uuid4)
    batch = models.ForeignKey(BlindBatch, models.CASCADE, related_name="items")
    frame = models.ForeignKey(Frame, models.RESTRICT, related_name="+")
    shape_id = models.UUIDField()
    box = models.JSONField()
    pig = models.ForeignKey(Pig, models.RESTRICT, related_name="+")  # counts if the label loses this eye


class BlindReading(FarmOwned):
    """Rows are only ever added. A reader's last one before the batch closed counts."""

    uuid = models.UUIDField(unique=True)  # made by the sender, so retries add nothing
    item = models.ForeignKey(BlindItem, models.RESTRICT, related_name="readings")
    reader = models.ForeignKey(User, models.PROTECT, related_name="+")
    stage = models.CharField(max_length=20)  # a class of the eyes task
    seconds = models.FloatField(default=0)
    late = models.BooleanField(default=False)  # it came after the batch had closed
