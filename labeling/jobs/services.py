from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Member, User
from labeling.errors import RefusedError, refusing_duplicates
from labeling.history.services import record
from labeling.jobs.celery import run_job
from labeling.jobs.models import Job


def enqueue(farm: Farm, kind: str, *, by: User | None, task: str = "", **params: Any) -> Job:
    job = Job.objects.create(farm=farm, kind=kind, task=task, params=params, created_by=by)
    announce(job)
    return job


def announce(job: Job) -> None:
    def wake_a_worker() -> None:
        run_job.apply_async([job.pk], queue=job.handling.queue, retry=False)

    # Robust: with the broker down the job is still on record, and the scheduler announces it again.
    transaction.on_commit(wake_a_worker, robust=True)
    publish_state(job)


def publish_state(job: Job) -> None:
    events.publish(
        job.farm_id,
        "job",
        id=job.pk,
        kind=job.kind,
        state=job.state,
        progress=job.progress,
        loss=job.loss,
        seconds_left=job.seconds_left,
    )


def end_job(job: Job, state: str, *, error: str = "", **only_if: Any) -> bool:
    """End an active job. Taking its lease away stops its worker from writing any more."""
    progress = {"progress": 1} if state == Job.State.DONE else {}
    ended = Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE, **only_if).update(
        state=state, error=error, lease=None, seconds_left=None, finished_at=timezone.now(), **progress
    )
    if ended:
        job.refresh_from_db()
        publish_state(job)
    return bool(ended)


def requeue(job: Job, *, attempts: int, **only_if: Any) -> bool:
    requeued = Job.objects.filter(pk=job.pk, **only_if).update(
        state=Job.State.QUEUED,
        attempts=attempts,
        announced_at=timezone.now(),
        lease=None,
        finished_at=None,
        phase="",
        progress=0,
        seconds_left=None,
        losses=[],
        error="",
    )
    if requeued:
        job.refresh_from_db()
        announce(job)
    return bool(requeued)


@transaction.atomic
def cancel_job(member: Member, job: Job) -> None:
    member.require(job.handling.needs, job)
    if not end_job(job, Job.State.CANCELLED):
        raise RefusedError(_("This has already ended."))
    record(member, "job.cancelled", job)


@transaction.atomic
def retry_job(member: Member, job: Job) -> None:
    member.require(job.handling.needs, job)
    with refusing_duplicates(_("This task is already being retrained.")):
        if not requeue(job, attempts=0, state__in=Job.STOPPED):
            raise RefusedError(_("Only work that failed or was cancelled can be tried again."))
    record(member, "job.retried", job)
