"""People's labels and models' predictions. They are kept apart, and neither overwrites the other."""

import uuid

from django.db import models

from inference.masks import Box
from labeling.accounts.models import FarmOwned, Member, User
from labeling.footage.models import Frame
from labeling.herd.models import Pig


class Revision(FarmOwned):
    """One reader's shapes for one frame at one moment. Rows are only ever added."""

    class Source(models.TextChoices):
        EDITOR = "editor"
        IMPORT = "import"
        SIMULATED = "simulated"

    uuid = models.UUIDField(unique=True, default=uuid.uuid4)  # made by the sender, so retries add nothing
    frame = models.ForeignKey(Frame, models.CASCADE, related_name="revisions")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    source = models.CharField(max_length=10, choices=Source, default=Source.EDITOR)
    based_on = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    conflicted = models.BooleanField(default=False)  # another revision on the same base came first
    second_reading = models.BooleanField(default=False)  # on that reading's own chain of revisions
    finished = models.BooleanField()
    shapes = models.JSONField()  # a list of `shapes.Shape`
    # The pre-labels that the reader had before them, even if all were rejected or there were none.
    prediction = models.ForeignKey("Prediction", models.RESTRICT, null=True, related_name="+")
    hormones_visible = models.BooleanField(default=False)
    prelabels_visible = models.BooleanField(default=False)
    seconds = models.FloatField(default=0)


class Prediction(FarmOwned):
    """A model's reading of a frame, which may have found nothing."""

    frame = models.ForeignKey(Frame, models.CASCADE, related_name="predictions")
    # Null: imported from a file.
    model = models.ForeignKey("labeling.ModelVersion", models.RESTRICT, null=True, related_name="predictions")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["frame", "model"], name="one_prediction_per_model")]

    @property
    def shown(self) -> list["PredictedObject"]:
        return [found for found in self.found.all() if found.shown_label]


class FoundObject(models.Model):
    frame = models.ForeignKey(Frame, models.CASCADE, related_name="+")
    pig = models.ForeignKey(Pig, models.RESTRICT, null=True, related_name="+")
    label = models.CharField(max_length=20)
    x = models.FloatField()
    y = models.FloatField()
    width = models.FloatField()
    height = models.FloatField()

    class Meta:
        abstract = True

    @property
    def box(self) -> Box:
        return self.x, self.y, self.width, self.height

    @box.setter
    def box(self, box: Box) -> None:
        self.x, self.y, self.width, self.height = box


class PredictedObject(FoundObject):
    prediction = models.ForeignKey(Prediction, models.CASCADE, related_name="found")
    score = models.FloatField(null=True)  # an imported one may have none
    origin = models.CharField(max_length=10, blank=True)  # of its class, if an imported file gave that
    probabilities = models.JSONField()
    mask = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]  # as the model gave them, the most confident first

    @property
    def is_checked(self) -> bool:
        return hasattr(self, "verdict")

    @property
    def shown_label(self) -> str:
        """Blank if a person has rejected it."""
        return self.verdict.label if self.is_checked else self.label


class LabelledObject(FoundObject):
    """A shape of a frame's current label, copied out so that it can be found by pig and class."""

    shape_id = models.UUIDField()
    side = models.CharField(max_length=10)
    origin = models.CharField(max_length=10, blank=True)  # of its class
    disputed = models.BooleanField(default=False)  # by the hormones

    class Meta:
        indexes = [models.Index(fields=["frame"], condition=models.Q(disputed=True), name="disputed_eyes")]


class CropVerdict(FarmOwned):
    """What a person said of one pre-label on the contact sheet. It is no label until they see the frame."""

    predicted = models.OneToOneField(PredictedObject, models.CASCADE, related_name="verdict")
    label = models.CharField(max_length=20, blank=True)  # blank: there is no such object
    origin = models.CharField(max_length=10, blank=True)  # of its class, if it was set for a span of time
    author = models.ForeignKey(User, models.PROTECT, related_name="+")


class SecondReading(FarmOwned):
    """A second opinion on a labelled frame, given without seeing the first. It never replaces the label."""

    frame = models.ForeignKey(Frame, models.CASCADE, related_name="second_readings")
    reader = models.ForeignKey(User, models.PROTECT, related_name="+")
    held_until = models.DateTimeField()
    head = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")
    finished = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["frame", "reader"], name="one_reading_per_reader")]


class Presence(models.Model):
    """The frame that a member last had open."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+")
    frame = models.ForeignKey(Frame, models.CASCADE, related_name="+")
    seen_at = models.DateTimeField()
