"""The list of studies, a study's settings, and its trail."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from accounts.views import signed_in
from audit import trail
from studies.models import Study
from studies.permissions import Permission
from studies.portal.base import edited, paged, refusals_on, remembering, searched, study_view
from studies.services import studies


class StudyForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = Study.editable_fields
        widgets = {name: forms.Textarea(attrs={"rows": 3}) for name in ("intended_use", "description")}
        help_texts = {"phase": "New analyses are filed under this phase."}


def study_list(request: HttpRequest) -> HttpResponse:
    mine = Study.objects.visible_to(signed_in(request)).order_by("-pk")
    page = paged(request, searched(request, mine, ("name", "condition")))
    return TemplateResponse(request, "studies/list.html", {"page": page})


def new_study(request: HttpRequest) -> HttpResponse:
    form = StudyForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect(studies.create_study(actor=signed_in(request), **form.cleaned_data))
    return TemplateResponse(request, "studies/new.html", {"form": form})


@study_view("settings", Permission.MANAGE)
def settings(request: HttpRequest, study: Study) -> HttpResponse:
    form = StudyForm(request.POST or None, initial={name: getattr(study, name) for name in Study.editable_fields})
    remembering(form.fields)
    if form.is_valid():
        with refusals_on(form):
            studies.update_study(actor=signed_in(request), study=study, **edited(form))
            messages.success(request, "The study was saved.")
            return redirect(study)
    return TemplateResponse(request, "studies/settings.html", {"form": form})


@study_view("audit")
def audit(request: HttpRequest, study: Study) -> HttpResponse:
    page = paged(request, searched(request, trail.events(study.chain), trail.SEARCH_FIELDS))
    return TemplateResponse(request, "studies/audit.html", {"page": page, "head": trail.head(study.chain)})
