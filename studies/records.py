"""The lists of a study's records, and what opening one shows. Portal and API both read through here."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import Count, QuerySet, Sum

from studies.models import Marker, Measurement, Reading, Sample, Study, Variable
from studies.readers.table import Qualifier
from studies.values import StudyValues, merge_spellings, result_text


@dataclass(frozen=True)
class RecordList:
    of: Callable[[Study], QuerySet]
    search_fields: tuple[str, ...]


RECORDS = {
    "cohorts": RecordList(lambda study: study.cohorts.annotate(n_subjects=Count("subjects")).order_by("pk"), ("name",)),
    "subjects": RecordList(
        lambda study: study.subjects.select_related("cohort").order_by("pk"), ("code", "cohort__name")
    ),
    "samples": RecordList(
        lambda study: study.samples.all().real().select_related("subject__cohort").order_by("pk"),
        ("code", "subject__code", "subject__cohort__name", "visit", "type"),
    ),
    "markers": RecordList(
        lambda study: study.markers.annotate(n_values=Sum("measurements__n_values")).order_by("pk"),
        ("name", "analyte", "unit"),
    ),
    "variables": RecordList(lambda study: study.variables.order_by("pk"), ("name", "type", "role")),
    "runs": RecordList(
        lambda study: study.runs.select_related("imported_by").order_by("-pk"),
        ("file_name", "instrument", "lot", "operator"),
    ),
    "measurements": RecordList(
        lambda study: Measurement.objects.filter(run__study=study).select_related("run", "marker").order_by("pk"),
        ("marker__name", "run__file_name"),
    ),
    "amendments": RecordList(
        lambda study: study.amendments.select_related("author").order_by("-pk"), ("summary", "reason", "author__email")
    ),
}
READING_SEARCH_FIELDS = ("sample__code", "plate", "well")


@dataclass(frozen=True)
class Result:
    """One marker in one reading, as it stands after corrections."""

    marker: Marker
    reading: Reading
    value: float | None
    qualifier: str
    text: str
    corrected: bool
    excluded: bool


def results_of(study: Study, readings: Sequence[Reading], markers: Sequence[Marker]) -> list[Result]:
    """By marker, then by reading. The readings come with their sample and run."""
    by_id, marker_of = {reading.pk: reading for reading in readings}, {marker.pk: marker for marker in markers}
    values = StudyValues(study, samples=[reading.sample for reading in readings])
    return [
        Result(
            marker=marker_of[marker_id],
            reading=by_id[results.readings[at]],
            value=None if np.isnan(results.values[at]) else float(results.values[at]),
            qualifier=Qualifier(results.qualifiers[at]).name.lower(),
            text=result_text(results.values[at], results.qualifiers[at]),
            corrected=bool(results.corrected[at]),
            excluded=bool(results.excluded[at]),
        )
        for marker_id, results in values.results(marker_of)
        for at in np.flatnonzero(np.isin(results.readings, list(by_id)))
    ]


def readings_of(owner: Sample | Measurement) -> QuerySet[Reading]:
    readings = owner.readings if isinstance(owner, Sample) else owner.run.readings
    return readings.select_related("sample", "run").order_by("pk")


def markers_of(sample: Sample) -> QuerySet[Marker]:
    measured = Measurement.objects.filter(run__readings__sample=sample).values("marker")
    return sample.study.markers.filter(pk__in=measured).order_by("pk")


@dataclass(frozen=True)
class SampleFacts:
    excluded: bool
    clinical: dict[Variable, str | None]


def facts_of(study: Study, samples: Sequence[Sample], variables: Sequence[Variable]) -> dict[int, SampleFacts]:
    values = StudyValues(study, samples=samples)
    columns = values.clinical(variables)
    return {
        sample.pk: SampleFacts(
            excluded=bool(values.excluded[at := values.position(sample.pk)]),
            clinical={variable: columns[variable.pk][at] for variable in variables},
        )
        for sample in samples
    }


def level_counts(study: Study, variables: Sequence[Variable]) -> dict[Variable, dict[str, int]]:
    """How many specimens have each level, in the order of the alphabet."""
    values = StudyValues(study)
    columns, counts = values.clinical(variables), {}
    for variable in variables:
        levels, _ = merge_spellings(columns[variable.pk][values.specimens], ignore_case=variable.ignore_case)
        tally = Counter(filter(None, levels))
        counts[variable] = {level: tally[level] for level in sorted(tally, key=str.casefold)}
    return counts
