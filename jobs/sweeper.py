"""Picks up what a dead worker or an emptied broker left. It runs in the supervisor, so it does not need Redis."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from jobs import lifecycle
from jobs.models import UNFINISHED, Job, Status
from jobs.refusal import Refusal

MOST_ATTEMPTS = 3
# Nobody can tell a lost message from one that waits in a long queue. A second message does no harm.
PUBLISH_AGAIN_AFTER = timedelta(seconds=20)


def sweep() -> None:
    expired = Job.objects.filter(status=Status.RUNNING, lease_until__lt=Now())
    for job in expired.filter(attempt__gte=MOST_ATTEMPTS):
        message = (
            f"The job was cut short {MOST_ATTEMPTS} times, most likely for lack of memory. Ask for less at a time."
        )
        lifecycle.fail(job, Refusal(message), lease_until__lt=Now())
    _requeue(expired.filter(attempt__lt=MOST_ATTEMPTS))

    unheard = Q(published_at=None) | Q(published_at__lt=Now() - PUBLISH_AGAIN_AFTER)
    for job_id in Job.objects.filter(unheard, status=Status.QUEUED).order_by("pk").values_list("pk", flat=True)[:100]:
        if not lifecycle.publish(job_id):
            break


def requeue_unfinished() -> None:
    """For when every worker has been stopped."""
    _requeue(Job.objects.filter(status__in=UNFINISHED))


def _requeue(jobs: QuerySet[Job]) -> None:
    jobs.update(status=Status.QUEUED, progress=0, published_at=None)
