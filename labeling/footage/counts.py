"""How far each task has come."""

from dataclasses import dataclass

from django.db.models import Count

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
    rows = (
        Frame.objects.filter(farm=farm).values_list("task", "state").annotate(Count("pk"), Count("prelabels"))
    )
    for task, state, frames, prelabelled in rows:
        setattr(counts[Task(task)], state, frames)
        if state == Frame.State.WAITING:
            counts[Task(task)].prelabelled = prelabelled
    return counts
