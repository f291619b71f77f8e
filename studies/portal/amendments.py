"""The forms that correct, exclude or redescribe something. Each asks for a reason."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse

from accounts.views import signed_in
from studies import records
from studies.models import Reading, Sample, Study
from studies.permissions import Permission
from studies.portal.base import edited, refusals_on, remembering, study_view
from studies.services import amendments

amending_view = study_view("data", Permission.AMEND)


def _ask(
    request: HttpRequest,
    *,
    title: str,
    button: str,
    explanation: str,
    back_to: Any,
    amend: Callable[..., object],
    fields: dict[str, Any] | None = None,
    initial: dict[str, Any] | None = None,
) -> HttpResponse:
    form = forms.Form(request.POST or None, initial=initial)
    form.fields |= fields or {}
    form.fields["reason"] = forms.CharField(
        max_length=2000, help_text="It goes into the audit trail.", widget=forms.Textarea(attrs={"rows": 2})
    )
    if form.is_valid():
        with refusals_on(form):
            made = amend(actor=signed_in(request), **edited(form))
            messages.success(request, f"{made or 'Saved'}. Any result that this touches now shows as stale.")
            return redirect(back_to)
    context = {"title": title, "button": button, "explanation": explanation, "back_to": back_to, "form": form}
    return TemplateResponse(request, "records/amend.html", context)


def _ask_for_value(
    request: HttpRequest,
    sample: Sample,
    column: object,
    current: str,
    hint: str,
    amend: Callable[..., object],
    **fields: forms.Field,
) -> HttpResponse:
    return _ask(
        request,
        title=f"Correct {column} of sample {sample}",
        button="Save the correction",
        explanation=f"It is now {f'“{current}”' if current else 'empty'}. The old value stays on record.",
        back_to=sample,
        amend=amend,
        fields={
            "value": forms.CharField(label="Correct value", required=False, help_text=f"{hint}Leave empty for a gap."),
            **fields,
        },
        initial={"value": current},
    )


def _ask_to_exclude(request: HttpRequest, what: str, excluded: bool, **target: Any) -> HttpResponse:
    verb = "Exclude" if excluded else "Reinstate"
    return _ask(
        request,
        title=f"{verb} {what}",
        button=verb,
        explanation="It stays on record. New analyses leave it out and count it as excluded."
        if excluded
        else "New analyses will use it again.",
        back_to=target["target"],
        amend=partial(amendments.set_excluded, excluded=excluded, **target),
    )


def _result(study: Study, reading_id: int, marker_id: int) -> records.Result:
    reading = get_object_or_404(Reading.objects.filter(run__study=study), pk=reading_id)
    found = records.results_of(study, [reading], [get_object_or_404(study.markers, pk=marker_id)])
    if not found:
        raise Http404
    return found[0]


@amending_view
def correct_result(request: HttpRequest, study: Study, reading_id: int, marker_id: int) -> HttpResponse:
    result = _result(study, reading_id, marker_id)
    sample = result.reading.sample
    amend = partial(amendments.correct_result, sample=sample, marker=result.marker, reading_id=reading_id)
    return _ask_for_value(request, sample, result.marker, result.text, "A number, or a result such as <0.5. ", amend)


@amending_view
def correct_clinical_value(request: HttpRequest, study: Study, sample_id: int, variable_id: int) -> HttpResponse:
    sample, variable = (
        get_object_or_404(study.samples, pk=sample_id),
        get_object_or_404(study.variables, pk=variable_id),
    )
    current = records.facts_of(study, [sample], [variable])[sample.pk].clinical[variable] or ""
    levels = [] if variable.holds_amounts else list(records.level_counts(study, [variable])[variable])
    hint = f"Its levels so far: {', '.join(levels)}. " if 0 < len(levels) <= 12 else ""
    amend = partial(amendments.correct_clinical_value, sample=sample, variable=variable)
    more = {"new_level": forms.BooleanField(label="This is a new level", required=False)}
    return _ask_for_value(
        request, sample, variable, current, hint, amend, **more if amendments.has_fixed_levels(variable) else {}
    )


@amending_view
def exclude_result(request: HttpRequest, study: Study, reading_id: int, marker_id: int, excluded: bool) -> HttpResponse:
    result = _result(study, reading_id, marker_id)
    sample = result.reading.sample
    what = f"{result.marker} of sample {sample}"
    return _ask_to_exclude(request, what, excluded, target=sample, marker=result.marker, reading_id=reading_id)


@amending_view
def exclude(request: HttpRequest, study: Study, key: str, pk: int, excluded: bool) -> HttpResponse:
    target = get_object_or_404(records.RECORDS[key].of(study), pk=pk)
    return _ask_to_exclude(request, f"{target._meta.model_name} {target}", excluded, target=target)


@amending_view
def redefine(request: HttpRequest, study: Study, key: str, pk: int) -> HttpResponse:
    record = get_object_or_404(records.RECORDS[key].of(study), pk=pk)
    return _ask(
        request,
        title=f"Describe {record._meta.model_name} {record}",
        button="Save",
        explanation="No stored value changes. Results that relied on the old description go stale.",
        back_to=record,
        amend=partial(amendments.redefine, record=record),
        fields=remembering(forms.fields_for_model(type(record), fields=record.editable_fields)),
        initial=forms.model_to_dict(record, fields=record.editable_fields),
    )
