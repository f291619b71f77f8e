"""The hash of every analysis record of a study, computed afresh from the database."""

from collections.abc import Iterator

from analysis.models import ModelRun, ReportChoice, Result, Snapshot
from audit.verification import StoredRecord
from jobs.models import Status
from studies.integrity import attested
from studies.models import Study


def stored_records(study: Study) -> Iterator[StoredRecord]:
    return attested(
        study.analyses.all(),
        Snapshot.objects.filter(run__analysis__study=study),
        ModelRun.objects.filter(analysis__study=study).select_related("job"),
        # A result whose job no longer says so has gone from every page, and counts as removed.
        Result.objects.filter(run__analysis__study=study, run__job__status=Status.SUCCEEDED).select_related("run"),
        ReportChoice.objects.filter(analysis__study=study),
    )
