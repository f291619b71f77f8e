"""The one selector of a study's values: stored data with its corrections and exclusions resolved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np
from django.db.models import OuterRef, Q, QuerySet, Subquery

from studies.arrays import read_integers, read_measurements
from studies.models import Amendment, Measurement, Observation, Reading, Run, Sample, Study, Variable
from studies.readers.cells import level_key
from studies.readers.table import BelongsTo, Qualifier

NO_SUBJECT = 0


@dataclass(frozen=True)
class Watermark:
    """A study's data at one moment. Runs and amendments only ever commit in the order of their ids."""

    run: int
    amendment: int

    @classmethod
    def now(cls, study: Study) -> "Watermark":
        """One statement, so both ids are of the same moment."""
        newest = [
            Subquery(records.filter(study=OuterRef("pk")).order_by("-pk").values("pk")[:1])
            for records in (Run.objects.all(), Amendment.objects.all())
        ]
        run, amendment = Study.objects.filter(pk=study.pk).values_list(*newest).get()
        return cls(run or 0, amendment or 0)


@dataclass(frozen=True)
class Results:
    """One marker's results, an entry for each reading."""

    readings: np.ndarray  # ids
    samples: np.ndarray  # positions in StudyValues.sample_ids
    values: np.ndarray
    qualifiers: np.ndarray
    corrected: np.ndarray
    excluded: np.ndarray


class StudyValues:
    """For all of a study's samples, or for some and the other samples of their subjects."""

    def __init__(self, study: Study, *, at: Watermark | None = None, samples: Iterable[Sample] | None = None) -> None:
        self.study, self.at = study, at or Watermark.now(study)
        wanted = study.samples.filter(first_run__lte=self.at.run)
        if samples is not None:
            chosen = list(samples)
            subjects = [sample.subject_id for sample in chosen if sample.subject_id]
            wanted = wanted.filter(Q(pk__in=[sample.pk for sample in chosen]) | Q(subject__in=subjects))
        self._everyone = samples is None
        self.sample_ids, self.subject_ids, self.cohort_ids = read_integers(wanted, "pk", "subject", "subject__cohort").T

    def position(self, sample_id: int) -> int:
        return int(np.searchsorted(self.sample_ids, sample_id))

    @cached_property
    def specimens(self) -> np.ndarray:
        """Whether each sample is one that an analysis of subjects counts."""
        superseded = read_integers(self.study.samples.all().superseded(self.at.run), "pk")
        return (self.subject_ids != NO_SUBJECT) & ~np.isin(self.sample_ids, superseded)

    @cached_property
    def excluded(self) -> np.ndarray:
        """Whether each sample is excluded, by itself or with its subject."""
        last = {
            (item.subject_id, item.sample_id): item.kind
            for item in self._amendments
            if item.kind in (Amendment.Kind.EXCLUSION, Amendment.Kind.REINSTATEMENT) and not item.marker_id
        }
        out = [target for target, kind in last.items() if kind == Amendment.Kind.EXCLUSION]
        subjects, samples = ([pk for target in out if (pk := target[side])] for side in (0, 1))
        return np.isin(self.subject_ids, subjects) | np.isin(self.sample_ids, samples)

    def results(self, marker_ids: Iterable[int]) -> Iterator[tuple[int, Results]]:
        """One marker at a time, so that memory holds only what the caller keeps. Reads no other marker."""
        measurements = Measurement.objects.filter(marker__in=list(marker_ids), run__in=list(self._readings))
        amended = defaultdict(list)
        for item in self._amendments:
            if item.reading_id:
                amended[item.marker_id].append(item)
        for marker_id, runs in groupby(read_measurements(measurements), key=itemgetter(0)):
            parts = []
            for _, run_id, values, qualifiers in runs:
                positions, readings, samples = self._readings[run_id]
                parts.append((readings, samples, values[positions], qualifiers[positions]))
            readings, samples, values, qualifiers = map(np.concatenate, zip(*parts, strict=True))
            corrected, excluded = np.zeros((2, len(values)), dtype=bool)
            for item in amended[marker_id]:
                here = readings == item.reading_id
                if item.kind == Amendment.Kind.CORRECTION:
                    values[here] = np.nan if item.value is None else item.value
                    qualifiers[here], corrected[here] = item.qualifier, True
                else:
                    excluded[here] = item.kind == Amendment.Kind.EXCLUSION
            yield marker_id, Results(readings, samples, values, qualifiers, corrected, excluded)

    def clinical(self, variables: Iterable[Variable], *, emptied: str | None = None) -> dict[int, np.ndarray]:
        """By variable id, each sample's value as it was written, or None. Every route to an outcome leads here.

        `emptied` stands for a value that was corrected to a gap.
        """
        by_id = {variable.pk: variable for variable in variables}
        columns = {pk: np.full(len(self.sample_ids), None, dtype=object) for pk in by_id}
        observations = Observation.objects.filter(variable__in=list(by_id), run__in=list(self._readings))
        for pk, run_id, stored in observations.order_by("run").values_list("variable", "run", "values"):
            positions, _, samples = self._readings[run_id]
            values = np.array(stored, dtype=object)[positions]
            given = np.not_equal(values, np.array(None))
            columns[pk][samples[given]] = values[given]
        for pk, variable in by_id.items():
            if variable.role == Variable.Role.COHORT:
                names = dict(self.study.cohorts.values_list("pk", "name"))
                columns[pk][:] = [names.get(cohort_id) for cohort_id in self.cohort_ids.tolist()]
            elif variable.belongs_to == BelongsTo.SUBJECT:
                pairs = list(zip(self.subject_ids.tolist(), columns[pk], strict=True))
                known = {subject: value for subject, value in pairs if subject != NO_SUBJECT and value is not None}
                columns[pk][:] = [known.get(subject, value) for subject, value in pairs]
        for item in self._amendments:
            if item.kind == Amendment.Kind.CORRECTION and item.variable_id in columns:
                here = self.sample_ids == item.sample_id if item.sample_id else self.subject_ids == item.subject_id
                if by_id[item.variable_id].belongs_to == BelongsTo.SUBJECT and self.subject_ids[here].all():
                    here = np.isin(self.subject_ids, self.subject_ids[here])
                columns[item.variable_id][here] = item.text or emptied
        return columns

    def amendments(self) -> QuerySet[Amendment]:
        amendments = self.study.amendments.filter(pk__lte=self.at.amendment).order_by("pk")
        if self._everyone:
            return amendments
        return amendments.filter(Q(sample__in=self.sample_ids.tolist()) | Q(subject__in=self.subject_ids.tolist()))

    @cached_property
    def _amendments(self) -> list[Amendment]:
        return list(self.amendments())

    @cached_property
    def _readings(self) -> dict[int, tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """By run: the positions in its arrays, the readings' ids, and their samples' positions here."""
        readings = Reading.objects.filter(run__study=self.study, run__lte=self.at.run)
        if not self._everyone:
            readings = readings.filter(sample__in=self.sample_ids.tolist())
        table = read_integers(readings, "run", "position", "pk", "sample")
        table[:, 3] = np.searchsorted(self.sample_ids, table[:, 3])
        runs = np.split(table, np.flatnonzero(np.diff(table[:, 0])) + 1)
        return {int(run[0, 0]): (run[:, 1], run[:, 2], run[:, 3]) for run in runs if len(run)}


def merge_spellings(values: np.ndarray, *, ignore_case: bool) -> tuple[np.ndarray, dict[str, list[str]]]:
    """Each value under its level's commonest spelling, and the other spellings of each level that has any."""
    spellings = defaultdict(list)
    for value, _ in Counter(filter(None, values)).most_common():
        spellings[level_key(value, ignore_case)].append(value)
    usual = {value: " ".join(group[0].split()) for group in spellings.values() for value in group}
    merged = {usual[group[0]]: group[1:] for group in spellings.values() if len(group) > 1}
    return np.array([usual.get(value) for value in values], dtype=object), merged


def result_text(value: float, qualifier: int) -> str:
    """A result as it would be typed, with every digit."""
    number = "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
    return {
        Qualifier.MEASURED: number,
        Qualifier.BELOW_LIMIT: f"<{number or 'LOD'}",
        Qualifier.ABOVE_LIMIT: f">{number or 'ULOQ'}",
        Qualifier.NOT_DETECTED: "Not detected",
        Qualifier.FAILED: "Failed",
        Qualifier.MISSING: "",
    }[Qualifier(qualifier)]
