"""Reading analyses and their versions."""

from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from django.db.models import F, QuerySet

from analysis.models import Analysis, ModelRun, ReportChoice
from analysis.staleness import stale_runs
from studies.models import Study

SEARCH_FIELDS = ("title", "subtitle", "analysis__kind", "job__status")


def model_runs() -> QuerySet[ModelRun]:
    """With all that a list shows, and without the results themselves."""
    runs = ModelRun.objects.select_related("analysis", "job__requested_by")
    return runs.annotate(headline=F("result__headline")).order_by("-pk")


def runs_of(study: Study) -> QuerySet[ModelRun]:
    return model_runs().filter(analysis__study=study)


@dataclass(frozen=True)
class Entry:
    analysis: Analysis
    versions: list[ModelRun]  # oldest first
    reported: ModelRun | None
    pinned: bool  # someone chose what the report shows
    stale_versions: set[int]  # ids; only the current and the reported version are looked at

    @property
    def latest(self) -> ModelRun:
        return self.versions[-1]

    @property
    def current(self) -> ModelRun | None:
        """The latest version that has a result."""
        return next((run for run in reversed(self.versions) if run.job.succeeded), None)

    @property
    def stale(self) -> bool:
        return self.current is not None and self.current.pk in self.stale_versions

    @property
    def needs_rerun(self) -> bool:
        return self.stale and self.latest.job.finished


def overview(study: Study, *, only: Analysis | None = None) -> list[Entry]:
    """Every analysis in the order in which it was first asked for, in three queries."""
    runs = runs_of(study).filter(analysis=only) if only else runs_of(study)
    choices = dict(ReportChoice.objects.filter(analysis__study=study).values_list("analysis", "run"))
    entries, stale = [], set[int]()
    for analysis, group in groupby(runs.defer("parameters").order_by("analysis", "version"), attrgetter("analysis")):
        versions = list(group)
        pinned = analysis.pk in choices
        candidates = [run for run in versions if (run.pk == choices[analysis.pk] if pinned else run.job.succeeded)]
        entries.append(Entry(analysis, versions, candidates[-1] if candidates else None, pinned, stale))
    stale |= stale_runs({run.pk for entry in entries for run in (entry.current, entry.reported) if run})
    return entries
