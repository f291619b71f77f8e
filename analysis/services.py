"""Requesting, repeating and cancelling analyses, and choosing what a report shows of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from accounts.models import User
from analysis.kinds import KINDS, STANDARD_SET
from analysis.kinds.kind import AnalysisKind
from analysis.kinds.shared.parameters import EvaluationParameters, Parameters
from analysis.models import Analysis, ModelRun, ReportChoice, Snapshot
from analysis.selectors import overview
from analysis.snapshots import take_snapshot
from audit import trail
from audit.hashing import digest
from audit.storage import attest
from jobs import lifecycle
from jobs.refusal import Refusal, validated
from studies.columns import Columns
from studies.models import Study
from studies.permissions import Permission, require_permission
from studies.values import Watermark


@dataclass(frozen=True)
class _Request:
    kind: AnalysisKind
    parameters: Parameters
    snapshot: Snapshot


def request_analysis(
    *,
    actor: User,
    study: Study,
    kind: AnalysisKind,
    parameters: dict[str, Any],
    phase: str | None = None,
    revises: Analysis | None = None,
) -> ModelRun:
    """The next version of `revises`, or of the analysis in this phase that last had these parameters, or a new one."""
    require_permission(actor, Permission.ANALYSE, study)
    if revises and (revises.kind != kind.key or phase not in (None, revises.phase)):
        raise Refusal("A new version keeps the kind and the phase of its analysis.", field="revises")
    [request] = _prepare(study, [(kind, parameters)])
    return _submit(actor, study, request, phase or study.phase, revises)


def evaluate_markers(*, actor: User, study: Study, parameters: dict[str, Any]) -> list[ModelRun]:
    """The standard set, for someone who does not know which kinds to choose. All are requested, or none."""
    require_permission(actor, Permission.ANALYSE, study)
    given = validated(EvaluationParameters, parameters).model_dump(mode="json")
    shares = [
        (kind, {name: value for name, value in given.items() if name in kind.parameters.model_fields})
        for kind in STANDARD_SET
    ]
    requests = _prepare(study, shares)
    with transaction.atomic():
        trail.lock(study.chain)
        return [_submit(actor, study, request, study.phase, _evaluated_before(study, request)) for request in requests]


def rerun(*, actor: User, run: ModelRun) -> ModelRun:
    """The same parameters and seed on today's data, so that any difference comes from the data."""
    analysis = run.analysis
    return request_analysis(
        actor=actor, study=analysis.study, kind=KINDS[analysis.kind], parameters=run.parameters, revises=analysis
    )


def rerun_stale(*, actor: User, study: Study) -> tuple[list[ModelRun], list[str]]:
    """Returns the new runs, and why any could not be requested: one such does not stop the others."""
    require_permission(actor, Permission.ANALYSE, study)
    started, refused = [], []
    for entry in overview(study):
        if entry.needs_rerun and entry.current:
            try:
                [request] = _prepare(study, [(KINDS[entry.analysis.kind], entry.current.parameters)])
                with transaction.atomic():
                    trail.lock(study.chain)
                    if not entry.analysis.runs.filter(version__gt=entry.latest.version).exists():  # a second click
                        started.append(_submit(actor, study, request, entry.analysis.phase, entry.analysis))
            except Refusal as refusal:
                refused.append(f"{entry.current}: {refusal.message}")
    return started, refused


def cancel_analysis(*, actor: User, run: ModelRun) -> None:
    require_permission(actor, Permission.ANALYSE, run.analysis.study)
    lifecycle.cancel(run.job, actor=actor)


@transaction.atomic
def choose_for_report(*, actor: User, run: ModelRun, show: str) -> None:
    """`show` is "this" version, the "latest" whichever that is, or "nothing" of the run's analysis."""
    analysis, study = run.analysis, run.analysis.study
    trail.lock(study.chain)
    require_permission(actor, Permission.ANALYSE, study)
    if show == "this" and not run.job.succeeded:
        raise Refusal("This version has no result to show.", field="show")
    earlier = ReportChoice.objects.filter(analysis=analysis).first()
    records: dict[str, str | None] = {ReportChoice.key_of(analysis.pk): None}
    ReportChoice.objects.filter(analysis=analysis).delete()
    if show != "latest":
        records = attest(ReportChoice.objects.create(analysis=analysis, run=run if show == "this" else None))
    shown = {"this": f"version {run.version}", "latest": "the latest version", "nothing": "no version"}[show]
    was = "the latest version" if not earlier else f"version {earlier.run.version}" if earlier.run else "no version"
    summary = f"Chose that the report shows {shown}: {run.title} of {run.subtitle}"
    trail.record(
        study.chain,
        actor=actor,
        action="report.choice",
        summary=summary,
        before={"shown": was},
        after={"shown": shown},
        records=records,
    )


def _prepare(study: Study, wanted: Sequence[tuple[AnalysisKind, dict[str, Any]]]) -> list[_Request]:
    """Outside the study's lock: what lies behind a watermark cannot change."""
    at, columns, requests = Watermark.now(study), Columns(study), []
    for kind, given in wanted:
        parameters = validated(kind.parameters, given).resolve(
            lambda name, field: columns.find(name, field).name, [marker.name for marker in columns.markers]
        )
        requests.append(_Request(kind, parameters, take_snapshot(study, at, columns, parameters)))
    return requests


def _latest_versions(study: Study, kind: AnalysisKind, phase: str) -> QuerySet[ModelRun]:
    later = ModelRun.objects.filter(analysis=OuterRef("analysis"), version__gt=OuterRef("version"))
    runs = ModelRun.objects.filter(
        ~Exists(later), analysis__study=study, analysis__kind=kind.key, analysis__phase=phase
    )
    return runs.select_related("analysis").order_by("-pk")


def _evaluated_before(study: Study, request: _Request) -> Analysis | None:
    """The same markers and groups again, say with a prevalence, are a new version and not a second analysis."""
    asked = request.parameters
    for run in _latest_versions(study, request.kind, study.phase).filter(subtitle=asked.describe()):
        if all(run.parameters.get(name) == getattr(asked, name) for name in ("outcome", *asked.value_fields)):
            return run.analysis
    return None


@transaction.atomic
def _submit(actor: User, study: Study, request: _Request, phase: str, analysis: Analysis | None) -> ModelRun:
    trail.lock(study.chain)
    require_permission(actor, Permission.ANALYSE, study)
    kind, snapshot, parameters = request.kind, request.snapshot, request.parameters.model_dump(mode="json")
    parameters_hash = digest(parameters)
    if analysis is None:
        alike = _latest_versions(study, kind, phase).filter(parameters_hash=parameters_hash).first()
        analysis = alike.analysis if alike else Analysis.objects.create(study=study, kind=kind.key, phase=phase)
    snapshot.save()
    run = ModelRun(
        analysis=analysis,
        version=(analysis.runs.aggregate(last=Max("version"))["last"] or 0) + 1,
        title=kind.title,
        subtitle=request.parameters.describe(),
        parameters=parameters,
        parameters_hash=parameters_hash,
        snapshot=snapshot,
        snapshot_hash=snapshot.content_hash(),
    )
    run.job = lifecycle.enqueue(handler="analysis", chain=study.chain, title=str(run), actor=actor)
    run.save(force_insert=True)
    records = attest(analysis, snapshot, run)
    trail.record(study.chain, actor=actor, action="analysis.requested", summary=f"Requested: {run}", records=records)
    return run
