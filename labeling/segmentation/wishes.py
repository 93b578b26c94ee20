"""Which frames a farm wants embedded. The lists live in its one job of that kind, which is reused."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from django.db import transaction

from labeling.accounts.models import Farm
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.vocabulary import Task

MAX_FRAMES = 32  # in each list; the oldest wishes are dropped


@dataclass
class Wishes:
    awaited: list[int] = field(default_factory=list)  # someone has these open
    ahead: list[int] = field(default_factory=list)
    unreadable: list[int] = field(default_factory=list)  # until whoever awaits them has been told

    def drop(self, frame_id: int) -> None:
        for frames in (self.awaited, self.ahead, self.unreadable):
            if frame_id in frames:
                frames.remove(frame_id)


def job_of(farm: Farm) -> Job | None:
    """None until someone on the farm has used click-to-mask."""
    return Job.objects.filter(farm=farm, kind=Kind.EMBED).first()


@transaction.atomic
def add_job(farm: Farm) -> Job:
    farm.lock()
    return job_of(farm) or Job.objects.create(
        farm=farm, kind=Kind.EMBED, task=Task.TAGS, state=Job.State.DONE
    )


@contextmanager
def changing_wishes(job: Job) -> Iterator[Wishes]:
    """Locks and refreshes the job, so that it cannot end without seeing a new wish."""
    with transaction.atomic():
        job.refresh_from_db(from_queryset=Job.objects.select_for_update())
        wishes = Wishes(**{name: list(frames) for name, frames in job.params.items()})
        yield wishes
        params = {name: list(dict.fromkeys(frames))[:MAX_FRAMES] for name, frames in asdict(wishes).items()}
        if params != job.params:
            job.params = params
            job.save(update_fields=["params"])
