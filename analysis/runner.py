"""The worker's side of a model run: load, compute, present, store. It is the same for every kind."""

import platform
from functools import cache
from importlib.metadata import version

from django.db import transaction
from pydantic_core import to_jsonable_python

from analysis.kinds import KINDS
from analysis.models import ModelRun, Result
from analysis.snapshots import load_snapshot
from analysis.stats.estimate import NotEstimable
from analysis.stats.resampling import Context
from audit import trail
from audit.storage import attest
from jobs.attempt import Attempt
from jobs.lifecycle import Handler
from jobs.refusal import Refusal
from studies.permissions import Permission, require_permission


@cache
def library_versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("phasemark", "numpy", "scipy", "statsmodels")}
    return packages | {"python": platform.python_version()}


def _work(attempt: Attempt) -> None:
    run = (
        ModelRun.objects.select_related("analysis__study", "snapshot")
        .defer("snapshot__sample_ids")
        .get(pk=attempt.job.pk)
    )
    study, kind, actor = run.analysis.study, KINDS[run.analysis.kind], attempt.job.requested_by
    require_permission(actor, Permission.ANALYSE, study)
    parameters = kind.parameters.model_validate(run.parameters)
    data = parameters.select(load_snapshot(study, run.snapshot))
    try:
        computed = kind.compute(data, parameters, Context(parameters.seed, attempt.progress))
    except NotEstimable as reason:
        raise Refusal(str(reason)) from None
    blocks = to_jsonable_python(kind.present(computed, parameters))
    result = Result(
        run=run,
        kind_version=kind.version,
        libraries=library_versions(),
        headline=blocks[0]["text"],
        raw=to_jsonable_python(computed),
        blocks=blocks,
    )
    records = attest(result)
    with transaction.atomic():
        trail.lock(study.chain)
        attempt.succeed()
        result.save(force_insert=True)
        summary = f"Stored the result: {run}"
        trail.record(study.chain, actor=actor, action="analysis.succeeded", summary=summary, records=records)


HANDLER = Handler(work=_work)
