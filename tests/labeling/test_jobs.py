from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from labeling.exchange.services import start_export
from labeling.jobs import scheduler
from labeling.jobs.models import Job, SchedulerLease
from labeling.jobs.runner import MAX_LOSS_POINTS, LeaseLostError, claim
from labeling.jobs.services import cancel_job, retry_job
from labeling.storage import local_path
from tests.farm import add_frame, eye, label, work
from tests.racing import race


@pytest.fixture
def job(vet):
    label(vet, add_frame(vet.farm), eye())
    return start_export(vet, task="eyes").job


def let_the_lease_run_out():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    scheduler.rescue_jobs()


def test_a_job_delivered_to_several_workers_is_claimed_by_one(job):
    assert sorted(type(run).__name__ for run in race(*[partial(claim, job.pk)] * 3)) == ["NoneType"] * 2 + [
        "Run"
    ]


def test_a_worker_that_was_given_up_for_dead_can_write_no_more(job):
    stalled = claim(job.pk)
    let_the_lease_run_out()
    successor = claim(job.pk)
    with pytest.raises(LeaseLostError), stalled.finishing():
        pass
    with successor.finishing():
        pass
    assert (Job.objects.get().state, Job.objects.get().attempts) == ("done", 2)


def test_a_job_that_kills_every_worker_is_given_up(job):
    for _ in range(scheduler.MAX_ATTEMPTS):
        assert claim(job.pk)
        let_the_lease_run_out()
    job.refresh_from_db()
    assert job.state == "failed"
    assert "memory" in job.error


def test_a_cancelled_job_stops_and_can_be_tried_again(vet, job):
    run = claim(job.pk)
    cancel_job(vet, job)
    with pytest.raises(LeaseLostError):
        run.report("Writing", 0.5)
    retry_job(vet, job)
    work()
    assert Job.objects.get().export.is_ready


def test_a_failure_is_told_without_the_servers_paths(vet, job):
    local_path(vet.farm.frame_set.get().image_key).unlink()
    work()
    job.refresh_from_db()
    assert job.state == "failed"
    assert "/" not in job.error


def test_one_worker_does_the_housekeeping_and_another_takes_over(job):
    assert scheduler.has_no_worker(job)
    scheduler.tick("first", ["default"])
    scheduler.tick("second", ["train"])
    assert (SchedulerLease.objects.get().holder, scheduler.has_no_worker(job)) == ("first", False)
    scheduler.sign_off("first")
    scheduler.tick("second", ["train"])
    assert (SchedulerLease.objects.get().holder, scheduler.has_no_worker(job)) == ("second", True)


def test_a_long_runs_loss_curve_stays_small_and_spans_the_run(job, monkeypatch):
    monkeypatch.setattr("labeling.jobs.runner.REPORT_SECONDS", 0)
    run = claim(job.pk)
    for step in range(1, 501):
        run.report("Learning", step / 500, loss=1 / step)
    losses = Job.objects.get().losses
    assert len(losses) <= MAX_LOSS_POINTS
    assert (losses[0][0] < 0.01, losses[-1][0]) == (True, 1)
