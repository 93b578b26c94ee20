from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import FarmOwned, User
from labeling.jobs.kinds import HANDLING, Handling, Kind
from labeling.vocabulary import Task


class Job(FarmOwned):
    """Background work. The row is the truth; the broker only wakes a worker."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    ACTIVE = (State.QUEUED, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)

    kind = models.CharField(max_length=20, choices=Kind)
    task = models.CharField(max_length=10, choices=Task, blank=True)
    params = models.JSONField(default=dict)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    announced_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    phase = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    seconds_left = models.FloatField(null=True)
    losses = models.JSONField(default=list)  # [progress, loss] pairs
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "farm"], name="job_by_state")]
        constraints = [
            models.UniqueConstraint(
                fields=["farm", "task"],
                condition=models.Q(kind=Kind.TRAIN, state__in=["queued", "running"]),
                name="one_training_per_task",
            )
        ]

    @property
    def handling(self) -> Handling:
        return HANDLING[self.kind]

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def loss(self) -> float | None:
        return self.losses[-1][1] if self.losses else None


class Worker(models.Model):
    """A sign of life, for each queue that a worker serves."""

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=20)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_per_worker_queue")]


class SchedulerLease(models.Model):
    """One row. The worker that holds it does the housekeeping."""

    holder = models.CharField(max_length=300)
    until = models.DateTimeField()
