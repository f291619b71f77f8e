"""The pages that show analyses."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from accounts.views import signed_in
from analysis import selectors, services, staleness
from analysis.api import described
from analysis.kinds import KINDS
from analysis.portal.comparison import changed_settings, paired_blocks, settings_of
from jobs.views import progress_fragment
from studies.models import Study
from studies.portal.base import paged, refusals_as_messages, searched, study_view

MOST_CAUSES_SHOWN = 5


@study_view("analyses")
def analyses(request: HttpRequest, study: Study) -> HttpResponse:
    entries = selectors.overview(study)[::-1]
    found = set(searched(request, selectors.runs_of(study), selectors.SEARCH_FIELDS).values_list("analysis", flat=True))
    context = {
        "page": paged(request, [entry for entry in entries if entry.analysis.pk in found]),
        "kinds": list(KINDS.values()),
        "n_stale": sum(entry.needs_rerun for entry in entries),
        "waiting": any(not entry.latest.job.finished for entry in entries),
    }
    return TemplateResponse(request, "analyses/list.html", context)


@study_view("analyses")
def analysis(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    runs = selectors.runs_of(study)
    run = get_object_or_404(runs, pk=pk)
    if fragment := progress_fragment(request, run.job):
        return fragment
    [entry] = selectors.overview(study, only=run.analysis)
    causes = staleness.causes_of(run.pk) if run.job.succeeded else []
    together = [int(item) for item in request.GET.get("set", "").split(",")[:10] if item.isdecimal() and len(item) < 19]
    context = {
        "run": run,
        "job": run.job,
        "entry": entry,
        "others": [other for other in entry.versions[::-1] if other != run and other.job.succeeded],
        "causes": causes[:MOST_CAUSES_SHOWN],
        "n_more_causes": len(causes[MOST_CAUSES_SHOWN:]),
        "together": runs.filter(pk__in=together).order_by("pk"),
        "settings": settings_of(run),
        "sources": study.runs.filter(pk__in=run.snapshot.manifest["runs"]).order_by("pk"),
    }
    return TemplateResponse(request, "analyses/result.html", context)


@study_view("analyses")
def as_json(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    run = get_object_or_404(selectors.runs_of(study), pk=pk)
    name = f"{run.analysis.kind}-{run.analysis_id}-version-{run.version}.json"
    return JsonResponse(described(run), headers={"Content-Disposition": content_disposition_header(True, name)})


@study_view("analyses")
def compare(request: HttpRequest, study: Study, pk: int, other_pk: int) -> HttpResponse:
    pair = list(selectors.runs_of(study).filter(pk__in=[pk, other_pk], result__isnull=False).order_by("pk"))
    if len(pair) != 2 or pair[0].analysis != pair[1].analysis:
        raise Http404
    old, new = pair
    context = {
        "old": old,
        "new": new,
        "pair": pair,
        "settings": changed_settings(old, new),
        "data_changes": staleness.causes_of(old.pk, up_to=new.snapshot),
        "blocks": paired_blocks(old.result.blocks, new.result.blocks),
    }
    return TemplateResponse(request, "analyses/compare.html", context)


@require_POST
@study_view("analyses")
def choose_for_report(request: HttpRequest, study: Study, pk: int, show: str) -> HttpResponse:
    run = get_object_or_404(selectors.runs_of(study), pk=pk)
    with refusals_as_messages(request):
        services.choose_for_report(actor=signed_in(request), run=run, show=show)
        messages.success(request, "The report follows your choice.")
    return redirect(run)
