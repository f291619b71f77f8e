"""Messages come twice, workers die and the broker goes away. Each job still ends once."""

from datetime import timedelta

import pytest
from celery import current_app
from django.db import OperationalError
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from analysis import runner
from analysis.models import Result
from audit.models import Event
from jobs import sweeper
from jobs.attempt import Attempt, JobLost, run_job
from jobs.models import Job
from tests.support.concurrency import side_by_side
from tests.support.member import CANCER
from tests.support.server import eventually


@pytest.fixture
def job(study):
    return Job.objects.get(pk=study.post("analyses/", kind="roc", parameters=CANCER)["id"])


def claimed_by_a_worker_that_went_silent(job):
    Job.objects.filter(pk=job.pk).update(
        status="running", attempt=job.attempt + 1, lease_until=timezone.now() - timedelta(seconds=1)
    )
    job.refresh_from_db()
    return Attempt(Job.objects.get(pk=job.pk))


def state(job):
    job.refresh_from_db()
    return job.status, Result.objects.count(), Event.objects.filter(action="analysis.succeeded").count()


def test_of_many_messages_for_one_job_one_stores_a_result(job):
    side_by_side([lambda: run_job(job.pk)] * 4)
    run_job(job.pk)
    assert state(job) == ("succeeded", 1, 1)
    assert job.attempt == 1


def test_a_job_whose_lease_ended_runs_again_and_its_first_worker_stores_nothing(job):
    overtaken = claimed_by_a_worker_that_went_silent(job)
    sweeper.sweep()
    second = claimed_by_a_worker_that_went_silent(job)
    overtaken.run()
    assert state(job) == ("running", 0, 0)
    second.run()
    assert state(job) == ("succeeded", 1, 1)


def test_a_job_that_keeps_killing_its_worker_fails_after_three_attempts(job):
    for expected in ("queued", "queued", "failed"):
        claimed_by_a_worker_that_went_silent(job)
        sweeper.sweep()
        assert state(job) == (expected, 0, 0)
    assert "cut short 3 times" in job.error["detail"]


def test_the_sweeper_leaves_a_job_whose_lease_holds(job):
    Job.objects.filter(pk=job.pk).update(status="running", attempt=3, lease_until=timezone.now() + timedelta(minutes=1))
    sweeper.sweep()
    assert state(job) == ("running", 0, 0)


def test_a_request_succeeds_while_the_broker_is_away_and_is_published_later(study, monkeypatch):
    def refuse(*arguments, **options):
        raise BrokerError("Connection refused")

    with monkeypatch.context() as patch:
        patch.setattr(current_app._get_current_object(), "send_task", refuse)
        job = Job.objects.get(pk=study.post("analyses/", kind="roc", parameters=CANCER)["id"])
        sweeper.sweep()
    assert (job.status, job.published_at) == ("queued", None)
    sweeper.sweep()
    job.refresh_from_db()
    assert job.published_at is not None


def test_a_cancelled_job_is_never_started(study, job):
    assert study.post(f"analyses/{job.pk}/cancel/")["status"] == "cancelled"
    run_job(job.pk)
    assert state(job) == ("cancelled", 0, 0)
    assert "already ended" in study.refusal(f"analyses/{job.pk}/cancel/")["detail"]


def test_a_running_job_shows_its_progress_and_notices_a_cancel(study, job, monkeypatch):
    def watch(share):
        return Job.objects.filter(pk=job.pk, progress=share).exists()

    def work(attempt):
        attempt.progress(0.25)
        eventually(lambda: watch(0.25))
        study.post(f"analyses/{job.pk}/cancel/")
        with pytest.raises(JobLost):
            eventually(lambda: attempt.progress(0.5))
        noticed.append(True)

    noticed = []
    monkeypatch.setattr(runner, "HANDLER", type(runner.HANDLER)(work))
    run_job(job.pk)
    assert noticed
    assert state(job) == ("cancelled", 0, 0)


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        (ZeroDivisionError("patient P01"), "failed", "a fault of its own"),
        (MemoryError(), "failed", "out of memory"),
        (OperationalError(), "running", None),  # left to the sweeper, since it may well work next time
    ],
)
def test_a_crash_ends_in_words_and_stores_nothing(job, monkeypatch, fault, status, words):
    def crash(*_):
        raise fault

    monkeypatch.setattr(runner, "load_snapshot", crash)
    run_job(job.pk)
    assert state(job) == (status, 0, 0)
    assert job.error is None if words is None else words in job.error["detail"]
    assert "P01" not in str(job.error)


def test_a_job_that_runs_too_long_says_so(job, settings):
    settings.JOB_TIME_LIMIT = -1
    run_job(job.pk)
    assert state(job) == ("failed", 0, 0)
    assert "passed the limit" in job.error["detail"]
