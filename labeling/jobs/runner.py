"""Running a job so that, delivered twice or killed half-way, it still happens once."""

import errno
import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from inference.child import TrainingError
from inference.errors import InputError
from labeling.jobs.models import Job
from labeling.jobs.services import end_job, publish_state, requeue

HEARTBEAT_SECONDS = 2
REPORT_SECONDS = 0.5
MAX_LOSS_POINTS = 400

logger = logging.getLogger(__name__)
_runs_in_progress: set["Run"] = set()
_claiming = threading.Lock()


class LeaseLostError(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Run:
    """One attempt at a job. Its handler writes inside `writing()` and ends with `finishing()`."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.lease = job.lease
        self.lost = threading.Event()
        self.started = time.monotonic()
        self._reported = 0.0

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that goes ahead only while this run holds the lease."""
        with transaction.atomic():
            self._renew()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The last writes, committed together with the job's end."""
        with self.writing():
            yield
            end_job(self.job, Job.State.DONE)

    def report(
        self, phase: str, progress: float, *, seconds_left: float | None = None, loss: float | None = None
    ) -> None:
        job = self.job
        if phase == job.phase and time.monotonic() - self._reported < REPORT_SECONDS:
            return
        self._reported = time.monotonic()
        job.phase, job.progress, job.seconds_left = phase, progress, seconds_left
        if loss is not None:
            earlier = job.losses if len(job.losses) < MAX_LOSS_POINTS else _thinned(job.losses)
            job.losses = [*earlier, [round(progress, 5), round(loss, 4)]]
        self._renew(phase=phase, progress=progress, seconds_left=seconds_left, losses=job.losses)
        publish_state(job)

    def count(self, phase: str, done: int, total: int) -> None:
        """Report on work made of like items, with the time left at the pace so far."""
        total = max(total, done, 1)
        pace = (time.monotonic() - self.started) / done if done else None
        self.report(phase, done / total, seconds_left=pace and pace * (total - done))

    def keep_alive(self, until: threading.Event) -> None:
        while not until.wait(HEARTBEAT_SECONDS) and not self.lost.is_set():
            try:
                self._renew()
            except LeaseLostError:
                self.lost.set()
            except DatabaseError:
                logger.warning("Could not renew the lease of job %s", self.job.pk, exc_info=True)
                connection.close()
        connection.close()

    def _renew(self, **changes: object) -> None:
        until = timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
        if not Job.objects.filter(pk=self.job.pk, lease=self.lease).update(lease_until=until, **changes):
            raise LeaseLostError


def claim(job_id: int) -> Run | None:
    lease = uuid.uuid4()
    Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING,
        attempts=F("attempts") + 1,
        lease=lease,
        lease_until=timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS),
    )
    job = Job.objects.select_related("farm").filter(pk=job_id, lease=lease).first()
    return Run(job) if job else None


def run_job(job_id: int) -> None:
    with _claiming:
        if not (run := claim(job_id)):
            return
        _runs_in_progress.add(run)
    publish_state(run.job)
    over = threading.Event()
    heartbeat = threading.Thread(target=run.keep_alive, args=[over], daemon=True)
    heartbeat.start()
    try:
        import_string(run.job.handling.handler)(run)
    except LeaseLostError:
        logger.info("Job %s was cancelled or taken over", job_id)
    except Exception as error:
        if not isinstance(error, InputError):
            logger.exception("Job %s failed", job_id)
        end_job(run.job, Job.State.FAILED, error=_explain(error), lease=run.lease)
    finally:
        _runs_in_progress.discard(run)
        over.set()
        heartbeat.join()


def hand_back_jobs() -> None:
    """For a worker that is told to stop: its jobs start again with the next one, at no cost in attempts."""
    _claiming.acquire()  # for good, so that this worker does not take them up again
    for run in list(_runs_in_progress):
        requeue(run.job, attempts=run.job.attempts - 1, lease=run.lease)


def _explain(error: Exception) -> str:
    if isinstance(error, InputError | TrainingError):
        return str(error)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return _("The server's disk is full. Free some space, then try again.")
    return _("Something unexpected went wrong (%s). The server's log has the details.") % type(error).__name__


def _thinned(losses: list[list[float]]) -> list[list[float]]:
    """Keep points evenly spread along the run, however long it is."""
    step = losses[-1][0] / (MAX_LOSS_POINTS / 2) or 1
    return list({round(progress / step): [progress, loss] for progress, loss in losses}.values())
