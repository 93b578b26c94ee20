"""How far each task has come."""

from dataclasses import dataclass

from django.db.models import Count, Q

from labeling.accounts.models import Farm
from labeling.footage.models import Frame
from labeling.vocabulary import Task


@dataclass
class FrameCounts:
    waiting: int = 0
    started: int = 0
    returned: int = 0
    labelled: int = 0
    accepted: int = 0
    prelabelled: int = 0  # of those that wait
    queued: int = 0  # waiting or started, and not flagged
    flagged: int = 0  # whatever their state

    @property
    def to_label(self) -> int:
        return self.waiting + self.started + self.returned

    @property
    def finished(self) -> int:
        return self.labelled + self.accepted

    @property
    def total(self) -> int:
        return self.to_label + self.finished


def count_frames(farm: Farm) -> dict[Task, FrameCounts]:
    counts = {task: FrameCounts() for task in Task}
    rows = Frame.objects.filter(farm=farm).values_list("task", "state")
    prelabels = Count("prelabels", filter=Q(flagged_by=None))
    for task, state, frames, flagged, prelabelled in rows.annotate(
        Count("pk"), Count("flagged_by"), n=prelabels
    ):
        of_task = counts[Task(task)]
        setattr(of_task, state, frames)
        of_task.flagged += flagged
        if state in {Frame.State.WAITING, Frame.State.STARTED}:
            of_task.queued += frames - flagged
        if state == Frame.State.WAITING:
            of_task.prelabelled = prelabelled
    return counts
