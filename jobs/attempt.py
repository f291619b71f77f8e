"""One worker's try at a job. Messages may come twice and workers may die; a result is still stored exactly once."""

import logging
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from jobs import lifecycle
from jobs.models import Job, Status
from jobs.refusal import Refusal

logger = logging.getLogger(__name__)
LEASE = timedelta(seconds=30)
HEARTBEAT = 0.4  # seconds; also how fresh the progress bar is


class JobLost(Exception):
    """The job was cancelled or given to another attempt, so this one must store nothing."""


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._share = 0.0
        self._deadline = time.monotonic() + settings.JOB_TIME_LIMIT
        self._lost, self._over = threading.Event(), threading.Event()

    def progress(self, share: float) -> None:
        """Cheap enough for an inner loop: only the heartbeat touches the database."""
        self._share = share
        if self._lost.is_set():
            raise JobLost
        if time.monotonic() > self._deadline:
            raise Refusal(
                f"The job passed the limit of {settings.JOB_TIME_LIMIT // 60} minutes. Ask for less at a time."
            )

    def confirm(self) -> None:
        if not self._held().exists():
            raise JobLost

    def succeed(self) -> None:
        """Call this in the transaction that stores the result, which then commits only if we still hold the job."""
        if not self._held().update(status=Status.SUCCEEDED, progress=1, finished_at=Now()):
            raise JobLost

    def run(self) -> None:
        heartbeat = threading.Thread(target=self._beat, daemon=True)
        heartbeat.start()
        try:
            lifecycle.handler_of(self.job).work(self)
        except JobLost:
            pass
        except Refusal as refusal:
            lifecycle.fail(self.job, refusal)
        except PermissionDenied as denial:
            lifecycle.fail(self.job, Refusal(str(denial)))
        except (OperationalError, InterfaceError):
            logger.exception("Job %s lost the database, and is run again once its lease ends", self.job.pk)
        except MemoryError:
            lifecycle.fail(self.job, Refusal("The worker ran out of memory. Ask for less at a time."))
        except Exception:
            logger.exception("Job %s crashed", self.job.pk)
            message = f"Phasemark met a fault of its own, and stored nothing. The log has it under job {self.job.pk}."
            lifecycle.fail(self.job, Refusal(message))
        finally:
            self._over.set()
            heartbeat.join()

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, status=Status.RUNNING, attempt=self.job.attempt)

    def _beat(self) -> None:
        """A thread has its own connection, so this goes on while the work holds a transaction open."""
        while not self._over.wait(HEARTBEAT):
            try:
                if not self._held().update(progress=self._share, lease_until=Now() + LEASE):
                    self._lost.set()
                    break
            except (OperationalError, InterfaceError):
                connection.close()
        connection.close()


def run_job(job_id: int) -> None:
    """One conditional UPDATE claims the job, so of two messages only one leads to work."""
    job = Job.objects.select_related("requested_by").filter(pk=job_id, status=Status.QUEUED).first()
    if job is None:
        return
    claimed = Job.objects.filter(pk=job_id, status=Status.QUEUED, attempt=job.attempt).update(
        status=Status.RUNNING, attempt=F("attempt") + 1, progress=0, started_at=Now(), lease_until=Now() + LEASE
    )
    if claimed:
        job.attempt += 1
        Attempt(job).run()
