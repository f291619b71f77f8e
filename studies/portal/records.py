"""Listing, searching and opening a study's records."""

from typing import Any

from django.core.paginator import Page
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from studies import records
from studies.downloads import download_original
from studies.models import Study, Variable
from studies.portal.base import paged, searched, study_view
from studies.records import RECORDS
from studies.services.amendments import is_excluded

MOST_VARIABLES_LISTED = 4
MEANINGS = {
    "cohorts": "Groups of subjects who were enrolled together.",
    "subjects": "People, known only by a code.",
    "samples": "Specimens from subjects, and the laboratory's blanks, calibrators and controls.",
    "markers": "What was measured: one for each assay.",
    "variables": "Outcomes and other clinical facts.",
    "runs": "Each imported file, kept as it was uploaded.",
    "measurements": "One marker's results in one run.",
    "amendments": "Corrections and exclusions. Stored values never change; these are laid over them.",
}


def _open(study: Study, key: str, pk: int) -> Any:
    return get_object_or_404(RECORDS[key].of(study), pk=pk)


def _page(request: HttpRequest, study: Study, key: str, **conditions: Any) -> Page:
    return paged(request, searched(request, RECORDS[key].of(study).filter(**conditions), RECORDS[key].search_fields))


def _samples(request: HttpRequest, study: Study, **conditions: Any) -> dict[str, Any]:
    """A page of samples, with their outcome and the first few clinical variables."""
    page = _page(request, study, "samples", **conditions)
    variables = list(study.variables.exclude(role=Variable.Role.COHORT).order_by("-role", "pk")[:MOST_VARIABLES_LISTED])
    facts = records.facts_of(study, list(page), variables)
    return {"page": page, "variables": variables, "samples": [(sample, facts[sample.pk]) for sample in page]}


def _render(request: HttpRequest, template: str, key: str, **context: Any) -> HttpResponse:
    return TemplateResponse(request, f"records/{template}.html", {"keys": list(RECORDS), "key": key, **context})


@study_view("data")
def record_list(request: HttpRequest, study: Study, key: str) -> HttpResponse:
    context = _samples(request, study) if key == "samples" else {"page": _page(request, study, key)}
    return _render(request, "list", key, table=f"records/tables/{key}.html", meaning=MEANINGS[key], **context)


@study_view("data")
def cohort(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    opened = _open(study, "cohorts", pk)
    return _render(request, "cohort", "cohorts", cohort=opened, page=_page(request, study, "subjects", cohort=opened))


@study_view("data")
def subject(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    opened = _open(study, "subjects", pk)
    history = RECORDS["amendments"].of(study).filter(Q(subject=opened) | Q(sample__subject=opened))
    context = {"subject": opened, "excluded": is_excluded(opened), "history": history}
    return _render(request, "subject", "subjects", **context, **_samples(request, study, subject=opened))


@study_view("data")
def sample(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    opened = get_object_or_404(study.samples, pk=pk)
    page = paged(request, searched(request, records.markers_of(opened), ("name",)))
    own = Q(sample=opened) | Q(subject=opened.subject) if opened.subject else Q(sample=opened)
    variables = list(study.variables.exclude(role=Variable.Role.COHORT).order_by("-role", "pk"))
    return _render(
        request,
        "sample",
        "samples",
        sample=opened,
        facts=records.facts_of(study, [opened], variables)[opened.pk],
        excluded=is_excluded(opened),
        page=page,
        results=records.results_of(study, list(records.readings_of(opened)), list(page)),
        history=RECORDS["amendments"].of(study).filter(own),
    )


@study_view("data")
def marker(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    opened = _open(study, "markers", pk)
    return _render(
        request, "marker", "markers", marker=opened, page=_page(request, study, "measurements", marker=opened)
    )


@study_view("data")
def variable(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    opened = _open(study, "variables", pk)
    levels = list(records.level_counts(study, [opened])[opened].items())
    if opened.holds_amounts:
        levels.sort(key=lambda level: float(level[0]))
    return _render(request, "variable", "variables", variable=opened, page=paged(request, levels))


@study_view("data")
def run(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    opened = _open(study, "runs", pk)
    return _render(request, "run", "runs", run=opened, page=_page(request, study, "measurements", run=opened))


@study_view("data")
def original(request: HttpRequest, study: Study, pk: int) -> HttpResponseBase:
    return download_original(_open(study, "runs", pk))


@study_view("data")
def measurement(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    opened = _open(study, "measurements", pk)
    page = paged(request, searched(request, records.readings_of(opened), records.READING_SEARCH_FIELDS))
    results = records.results_of(study, list(page), [opened.marker])
    return _render(request, "measurement", "measurements", measurement=opened, page=page, results=results)
