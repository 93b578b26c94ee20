from django.db import models
from django.utils.translation import gettext as _

from labeling.accounts.models import FarmOwned
from labeling.annotations.models import Revision
from labeling.footage.models import Frame
from labeling.jobs.models import Job
from labeling.vocabulary import Task


class Side(models.TextChoices):
    TRAIN = "train"
    TEST = "test"


class GroupSide(FarmOwned):
    """Which side of the split a sow, a pen-day or another group is on. It never moves."""

    task = models.CharField(max_length=10, choices=Task)
    key = models.CharField(max_length=220)
    side = models.CharField(max_length=10, choices=Side)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["farm", "task", "key"], name="one_side_per_group")]


class DatasetVersion(FarmOwned):
    """The labels as they stood when a run began. It is complete once `frozen_at` is set."""

    class Split(models.TextChoices):
        BY_GROUP = "by-group"
        TOO_FEW_GROUPS = "too-few-groups"
        NOT_WANTED = "not-wanted"

    task = models.CharField(max_length=10, choices=Task)
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    split = models.CharField(max_length=20, choices=Split)
    train_frames = models.PositiveIntegerField()
    test_frames = models.PositiveIntegerField()
    left_out_frames = models.PositiveIntegerField()  # they would have joined the two sides
    train_groups = models.JSONField()
    test_groups = models.JSONField()
    frozen_at = models.DateTimeField(null=True)

    @property
    def labelled_frames(self) -> int:
        return self.train_frames + self.test_frames + self.left_out_frames

    @property
    def animals_unseen(self) -> bool:
        """Whether the test animals are known not to be the training ones. Pen-days may share pigs."""
        groups = self.train_groups + self.test_groups
        return bool(self.test_groups) and all(key.startswith("pig:") for key in groups)


class DatasetItem(models.Model):
    dataset = models.ForeignKey(DatasetVersion, models.CASCADE, related_name="items")
    frame = models.ForeignKey(Frame, models.RESTRICT, related_name="dataset_items")
    revision = models.ForeignKey(Revision, models.RESTRICT, related_name="+")
    side = models.CharField(max_length=10, choices=Side)
    group = models.CharField(max_length=220)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "frame"], name="one_item_per_frame")]


class ModelVersion(FarmOwned):
    task = models.CharField(max_length=10, choices=Task)
    number = models.PositiveIntegerField()
    family = models.CharField(max_length=40)
    job = models.OneToOneField(Job, models.RESTRICT, related_name="model")
    dataset = models.ForeignKey(DatasetVersion, models.RESTRICT, related_name="+")
    settings = models.JSONField()
    seed = models.PositiveIntegerField()
    device = models.CharField(max_length=100)
    seen_groups = models.JSONField()  # it is never scored on these
    scores = models.JSONField(null=True)  # null: not yet evaluated
    folder = models.CharField(max_length=200)
    in_service = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["farm", "task", "number"], name="one_model_per_number"),
            models.UniqueConstraint(
                fields=["farm", "task"], condition=models.Q(in_service=True), name="one_model_in_service"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def right_class_share(self) -> float | None:
        """Of the test objects that it found, the share that it gave the label's class."""
        confusion = self.scores["confusion"] if self.scores else {}
        found = sum(sum(called.values()) for called in confusion.values())
        return sum(called[name] for name, called in confusion.items()) / found if found else None

    @property
    def name(self) -> str:
        return _("%(task)s model %(number)d") % {"task": self.get_task_display(), "number": self.number}
