from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from jobs.models import Job


def progress_fragment(request: HttpRequest, job: Job) -> HttpResponse | None:
    """The answer to a job page's own polling, or None when the whole page is asked for."""
    if "HX-Request" not in request.headers:
        return None
    return HttpResponseClientRefresh() if job.finished else render(request, "jobs/progress.html", {"job": job})
