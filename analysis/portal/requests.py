"""The pages on which an analysis is asked for."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from accounts.views import signed_in
from analysis import selectors, services
from analysis.kinds import KINDS
from analysis.kinds.shared.parameters import EvaluationParameters, Parameters
from analysis.portal.choices import Choices
from analysis.portal.parameter_form import ParameterForm
from jobs.refusal import Refusal
from studies.models import Phase, Study
from studies.permissions import Permission
from studies.portal.base import refusals_as_messages, study_view

analysing_view = study_view("analyses", Permission.ANALYSE)


def _ask(
    request: HttpRequest,
    study: Study,
    model: type[Parameters],
    submit: Callable[[dict[str, Any]], str],
    *,
    earlier: dict[str, Any] | None = None,
    **wording: Any,
) -> HttpResponse:
    """`submit` requests the work, and returns the address at which to watch it."""
    choices = Choices(study)
    form = ParameterForm(model, choices)
    if request.method == "POST":
        values = form.read(request.POST)
        try:
            return redirect(submit(values))
        except Refusal as refusal:
            form.show(values, refusal)
    else:
        form.show(earlier or choices.first_values())
    context = {"form": form, "has_data": bool(choices.columns.variables), "has_outcome": bool(choices.levels)}
    return TemplateResponse(request, "analyses/request.html", context | wording)


@analysing_view
def evaluate(request: HttpRequest, study: Study) -> HttpResponse:
    def submit(values: dict[str, Any]) -> str:
        runs = services.evaluate_markers(actor=signed_in(request), study=study, parameters=values)
        return f"{runs[0].get_absolute_url()}?set={','.join(str(run.pk) for run in runs)}"

    return _ask(
        request,
        study,
        EvaluationParameters,
        submit,
        title="Evaluate these markers",
        question="One step gives each marker's ROC curve and cut-off, a model of them together, and its validation.",
        button="Evaluate these markers",
    )


@analysing_view
def new_analysis(request: HttpRequest, study: Study, key: str) -> HttpResponse:
    if (kind := KINDS.get(key)) is None:
        raise Http404
    phase = request.POST["phase"] if request.POST.get("phase") in Phase.values else study.phase

    def submit(values: dict[str, Any]) -> str:
        run = services.request_analysis(
            actor=signed_in(request), study=study, kind=kind, parameters=values, phase=phase
        )
        return run.get_absolute_url()

    wording: dict[str, Any] = {"title": kind.title, "question": kind.question, "button": "Run the analysis"}
    return _ask(request, study, kind.parameters, submit, phases=Phase.choices, phase=phase, **wording)


@analysing_view
def revise(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    run = get_object_or_404(selectors.runs_of(study), pk=pk)
    kind = KINDS[run.analysis.kind]

    def submit(values: dict[str, Any]) -> str:
        return services.request_analysis(
            actor=signed_in(request), study=study, kind=kind, parameters=values, revises=run.analysis
        ).get_absolute_url()

    question = f"These are the settings of version {run.version}. It stays as it is; running adds a version."
    return _ask(
        request,
        study,
        kind.parameters,
        submit,
        earlier=run.parameters,
        title=kind.title,
        question=question,
        button="Run a new version",
    )


@require_POST
@analysing_view
def rerun(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    run = get_object_or_404(selectors.runs_of(study), pk=pk)
    with refusals_as_messages(request):
        run = services.rerun(actor=signed_in(request), run=run)
    return redirect(run)


@require_POST
@analysing_view
def rerun_stale(request: HttpRequest, study: Study) -> HttpResponse:
    _, refused = services.rerun_stale(actor=signed_in(request), study=study)
    for reason in refused:
        messages.error(request, reason)
    return redirect("analyses", study.pk)


@require_POST
@analysing_view
def cancel(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    run = get_object_or_404(selectors.runs_of(study), pk=pk)
    with refusals_as_messages(request):
        services.cancel_analysis(actor=signed_in(request), run=run)
    return redirect(run)
