"""How a job begins, and how it ends without a result."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from kombu.exceptions import KombuError
from redis import RedisError

from accounts.models import User
from audit import trail
from jobs.models import UNFINISHED, Job, Status
from jobs.refusal import Refusal

if TYPE_CHECKING:
    from jobs.attempt import Attempt

logger = logging.getLogger(__name__)
TASK_NAME = "jobs.run"


@dataclass(frozen=True)
class Handler:
    work: Callable[["Attempt"], None]  # calls `attempt.succeed()` in the transaction that stores its result
    clean_up: Callable[[Job], None] = lambda job: None  # after a failure or a cancel


def handler_of(job: Job) -> Handler:
    return import_string(settings.JOB_HANDLERS[job.handler])


def enqueue(*, handler: str, chain: str, title: str, actor: User) -> Job:
    job = Job.objects.create(handler=handler, chain=chain, title=title, requested_by=actor)
    # Published any sooner, the worker could look for a row that it cannot see yet.
    transaction.on_commit(lambda: publish(job.pk), robust=True)
    return job


def publish(job_id: int) -> bool:
    """A broker that is away is no error: the job is safe in the database, and the sweeper tries again."""
    try:
        current_app.send_task(TASK_NAME, args=[job_id], ignore_result=True)
    except (KombuError, RedisError, OSError) as error:
        logger.warning("Job %s waits for the broker: %s", job_id, error)
        return False
    Job.objects.filter(pk=job_id, status=Status.QUEUED).update(published_at=Now())
    return True


@transaction.atomic
def cancel(job: Job, *, actor: User) -> None:
    """The caller has checked permission. A running job notices at its next heartbeat, and can store nothing."""
    trail.lock(job.chain)
    if not _end(job, Status.CANCELLED, None, status__in=UNFINISHED):
        raise Refusal("This job has already ended, so it cannot be cancelled.")
    trail.record(job.chain, actor=actor, action=f"{job.handler}.cancelled", summary=f"Cancelled: {job}")


@transaction.atomic
def fail(job: Job, refusal: Refusal, **conditions: Any) -> None:
    """Only if the attempt that `job` was read at still holds it."""
    trail.lock(job.chain)
    if _end(job, Status.FAILED, refusal.document(), status=Status.RUNNING, attempt=job.attempt, **conditions):
        # The error may quote a cell of a refused file, so it stays out of a trail that is kept for good.
        trail.record(job.chain, actor=job.requested_by, action=f"{job.handler}.failed", summary=f"Failed: {job}")


def _end(job: Job, outcome: Status, error: dict[str, Any] | None, **conditions: Any) -> bool:
    ended = Job.objects.filter(pk=job.pk, **conditions).update(status=outcome, error=error, finished_at=Now())
    if ended:
        handler_of(job).clean_up(job)
    job.refresh_from_db()
    return bool(ended)
