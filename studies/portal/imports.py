"""Upload, preview and import."""

import json
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from accounts.views import signed_in
from jobs.refusal import Problem, Refusal
from jobs.views import progress_fragment
from studies.models import Study, Upload
from studies.models.choices import choices_of
from studies.permissions import GRANTED, Permission
from studies.portal.base import refusals_as_messages, study_view
from studies.portal.mapping_form import ROLES, mapping_from
from studies.readers.spreadsheet import Preview
from studies.readers.table import BelongsTo, Scale, VariableType
from studies.services import imports, uploads

MOST_MARKERS_SHOWN = 60
MOST_COLUMNS_SHOWN = 400
MOST_PROBLEMS_OF_A_COLUMN = 3
FILE_CHOICES = {
    "decimals": [("", "As detected"), (".", "Point: 1,234.5"), (",", "Comma: 1.234,5")],
    "date_orders": [("", "As detected"), ("dmy", "Day first"), ("mdy", "Month first")],
}
importing_view = study_view("data", Permission.IMPORT)


@importing_view
def upload(request: HttpRequest, study: Study) -> HttpResponse:
    if file := request.FILES.get("file"):
        with refusals_as_messages(request):
            return redirect(
                "preview", study.pk, uploads.stage_upload(actor=signed_in(request), study=study, file=file).pk
            )
    return TemplateResponse(request, "imports/upload.html")


@importing_view
def preview(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    actor = signed_in(request)
    staged = study.uploads.filter(pk=pk, uploaded_by=actor, started_import=None).first()
    if staged is None:
        messages.info(request, "That file has been imported or discarded.")
        return redirect("runs", study.pk)
    if "discard" in request.POST:
        uploads.discard_upload(actor=actor, upload=staged)
        return redirect("upload", study.pk)
    mapping = mapping_from(request.POST)
    context: dict[str, Any] = {
        "upload": staged,
        "mapping": mapping,
        "mapping_json": json.dumps(mapping),
        **FILE_CHOICES,
    }
    try:
        content = b"".join(uploads.pieces_of(staged.chunks))
        understood = imports.preview_file(actor=actor, study=study, content=content, mapping=mapping)
        if "import" in request.POST and not understood.problems:
            return redirect("import", study.pk, imports.start_import(actor=actor, upload=staged, mapping=mapping).pk)
        context |= _shown(understood, staged)
    except Refusal as refusal:
        context["problems"] = refusal.problems
    return TemplateResponse(request, "imports/preview.html", context)


def _shown(understood: Preview, staged: Upload) -> dict[str, Any]:
    """Of thousands of markers, the first few and any that have a problem."""
    markers = [column.name for column in understood.columns if column.role == "marker"]
    hidden = set(markers[MOST_MARKERS_SHOWN:]) - {problem.column for problem in understood.problems}
    columns = [column for column in understood.columns if column.name not in hidden][:MOST_COLUMNS_SHOWN]
    roles = {column.role: column.name for column in understood.columns}
    return {
        "preview": understood,
        "problems": _first_of_each_column(understood.problems),
        "columns": columns,
        "n_hidden": len(understood.columns) - len(columns),
        "n_markers": len(markers),
        "n_clinical": sum(column.role == "clinical" for column in understood.columns),
        "named": roles,
        "has_runs": staged.study.runs.exists(),
        "roles": list(ROLES.items()),
        "types": choices_of(VariableType),
        "scales": choices_of(Scale),
        "owners": [(owner.value, f"Of the {owner.value}") for owner in BelongsTo],
        "cases": [("True", "Merge spellings"), ("False", "Keep them apart")],
        "sheets": [(name, name) for name in understood.sheets],
    }


def _first_of_each_column(problems: list[Problem]) -> list[Problem]:
    """A column read in the wrong role has a problem on every line, which would bury the control that mends it."""
    by_column: dict[str | None, list[Problem]] = {}
    for problem in problems:
        by_column.setdefault(problem.column, []).append(problem)
    shown = []
    for column, found in by_column.items():
        shown += found[:MOST_PROBLEMS_OF_A_COLUMN]
        if rest := found[MOST_PROBLEMS_OF_A_COLUMN:]:
            places = ", ".join(problem.cell or f"line {problem.line}" for problem in rest if problem.line)
            shown.append(Problem(f"{len(rest)} more{f' in {column}' if column else ''}: {places or 'not listed'}."))
    return shown


@study_view("data")
def import_status(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    started = get_object_or_404(study.imports.select_related("job", "run"), pk=pk)
    if fragment := progress_fragment(request, started.job):
        return fragment
    if run := started.run:
        messages.success(request, f"Imported {run}: {run.n_readings:,} rows and {run.n_values:,} marker values.")
        may_analyse = Permission.ANALYSE in GRANTED[study.role]
        return redirect("evaluate", study.pk) if may_analyse and study.runs.count() == 1 else redirect(run)
    return TemplateResponse(request, "imports/status.html", {"started": started, "job": started.job})


@require_POST
@importing_view
def cancel_import(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        imports.cancel_import(actor=signed_in(request), started=get_object_or_404(study.imports, pk=pk))
    return redirect("import", study.pk, pk)
