"""The pages that span a whole study: its overview, its report, and checking it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from accounts.views import signed_in
from reports.content import SCOPES, WHOLE_STUDY, build_report
from reports.downloads import download_report
from reports.formats import FORMATS
from reports.phases import phases_of
from reports.verification import verify_study
from studies.models import Phase, Study
from studies.portal.base import study_view
from studies.records import RECORDS


@study_view("overview")
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    phases = phases_of(study)
    entries = [entry for phase in phases for entry in phase.entries]
    context = {
        "phases": phases,
        "has_analyses": bool(entries),
        "n_stale": sum(entry.needs_rerun for entry in entries),
        "waiting": any(not entry.latest.job.finished for entry in entries),
        "counts": {
            key: RECORDS[key].of(study).count() for key in ("cohorts", "subjects", "samples", "markers", "runs")
        },
        "last_import": study.imports.select_related("job").order_by("pk").last(),
    }
    return TemplateResponse(request, "studies/overview.html", context)


@study_view("report")
def report(request: HttpRequest, study: Study) -> HttpResponse:
    scope, extension = request.GET.get("phase", WHOLE_STUDY), request.GET.get("format")
    if scope not in SCOPES or extension not in (None, *FORMATS):
        raise Http404
    if extension:
        return download_report(study, reader=signed_in(request), scope=scope, extension=extension)
    context = {
        "report": build_report(study, reader=signed_in(request), scope=scope),
        "scope": scope,
        "scopes": [(WHOLE_STUDY, "All phases"), *Phase.choices],
    }
    return TemplateResponse(request, "reports/page.html", context)


@require_POST
@study_view("audit")
def verify(request: HttpRequest, study: Study) -> HttpResponse:
    return TemplateResponse(request, "studies/verification.html", {"verification": verify_study(study)})
