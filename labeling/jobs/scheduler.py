"""Workers' signs of life, and the housekeeping that one of them does for all."""

import logging
import threading
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.jobs.models import Job, SchedulerLease, Worker
from labeling.jobs.services import announce, end_job, requeue
from labeling.video.retention import drop_old_files

TICK_SECONDS = 3
MAX_ATTEMPTS = 3
SILENT_AFTER = timedelta(seconds=20)

logger = logging.getLogger(__name__)


def keep_watch(worker_name: str, queues: Sequence[str], until: threading.Event) -> None:
    while not until.is_set():
        try:
            tick(worker_name, queues)
        except DatabaseError:
            logger.warning("The scheduler could not reach the database", exc_info=True)
            connection.close()
        until.wait(TICK_SECONDS)


def sign_off(worker_name: str) -> None:
    Worker.objects.filter(name=worker_name).delete()
    SchedulerLease.objects.filter(holder=worker_name).delete()


def tick(worker_name: str, queues: Sequence[str]) -> None:
    now = timezone.now()
    Worker.objects.bulk_create(
        [Worker(name=worker_name, queue=queue, seen_at=now) for queue in queues],
        update_conflicts=True,
        unique_fields=["name", "queue"],
        update_fields=["seen_at"],
    )
    SchedulerLease.objects.get_or_create(pk=1, defaults={"until": now})
    free_or_ours = SchedulerLease.objects.filter(Q(until__lte=now) | Q(holder=worker_name))
    if free_or_ours.update(holder=worker_name, until=now + timedelta(seconds=3 * TICK_SECONDS)):
        rescue_jobs()
        drop_old_files()
        Worker.objects.filter(seen_at__lt=now - timedelta(days=1)).delete()


def rescue_jobs() -> None:
    """Requeue jobs whose worker died, and announce again those whose message may have been lost."""
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=now):
        if job.attempts < MAX_ATTEMPTS:
            requeue(job, attempts=job.attempts, lease=job.lease, lease_until__lt=now)
        else:
            error = _("The worker died each time it tried this. The server may be short of memory.")
            end_job(job, Job.State.FAILED, error=error, lease_until__lt=now)
    stale = now - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    for job in Job.objects.filter(state=Job.State.QUEUED, announced_at__lt=stale):
        requeue(job, attempts=job.attempts, state=Job.State.QUEUED)


def announce_waiting_jobs() -> None:
    """For a start with an empty broker."""
    for job in Job.objects.filter(state=Job.State.QUEUED).order_by("pk"):
        announce(job)


def served_queues() -> set[str]:
    alive = Worker.objects.filter(seen_at__gt=timezone.now() - SILENT_AFTER)
    return set(alive.values_list("queue", flat=True))


def has_no_worker(job: Job) -> bool:
    return job.state == Job.State.QUEUED and job.handling.queue not in served_queues()
