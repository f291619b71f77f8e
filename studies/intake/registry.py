"""The cohorts, subjects and samples that a table speaks of: those that exist, and registering the rest."""

from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Model

from jobs.refusal import Problem, Refusal
from studies.models import Cohort, Reading, Run, Sample, Study, Subject
from studies.readers.cells import level_key
from studies.readers.table import Row, Table
from studies.values import Watermark

DEFAULT_COHORT = "Main cohort"
MOST_COHORTS = 200
MANY_ROWS = 2000


class KnownSubject(NamedTuple):
    pk: int
    cohort: str


class KnownSample(NamedTuple):
    pk: int
    subject: str | None
    type: str
    visit: str
    collected_at: datetime | None


class Registry:
    def __init__(self, study: Study, at: Watermark) -> None:
        self.study = study
        subjects = study.subjects.filter(first_run__lte=at.run).values_list("code", "pk", "cohort__name")
        samples = study.samples.filter(first_run__lte=at.run).values_list(
            "code", "pk", "subject__code", "type", "visit", "collected_at"
        )
        self.subjects = {row[0]: KnownSubject(*row[1:]) for row in subjects}
        self.samples = {row[0]: KnownSample(*row[1:]) for row in samples}

    def register(self, table: Table, run: Run, *, cohort: str) -> list[Cohort]:
        """Store the run's readings, with whatever they need that is new. Returns the new cohorts."""
        rows = table.rows
        new_samples: dict[str, Row] = {}
        new_subjects: dict[str, str] = {}  # code -> cohort
        for row in rows:
            if row.sample not in self.samples:
                new_samples.setdefault(row.sample, row)
                if row.subject is not None and row.subject not in self.subjects:
                    new_subjects[row.subject] = new_subjects.get(row.subject) or row.cohort
        cohort_ids, new_cohorts = self._cohorts(
            {name: name or cohort or DEFAULT_COHORT for name in new_subjects.values()}
        )

        origin = {"study_id": self.study.pk, "first_run_id": run.pk}
        _copy(Subject, origin, ("code", "cohort_id"), ((code, cohort_ids[name]) for code, name in new_subjects.items()))
        subject_ids: dict[str | None, int] = {code: known.pk for code, known in self.subjects.items()}
        subject_ids.update(run.new_subjects.values_list("code", "pk"))
        _copy(
            Sample,
            origin | {"stands_in": table.rows_are_subjects},
            ("code", "subject_id", "type", "visit", "collected_at"),
            (
                (code, subject_ids.get(row.subject), row.sample_type.value, row.visit, row.collected_at)
                for code, row in new_samples.items()
            ),
        )
        sample_ids = {code: known.pk for code, known in self.samples.items()}
        sample_ids.update(run.new_samples.values_list("code", "pk"))
        described = ("line", "replicate", "plate", "well", "dilution", "nominal")
        describe = attrgetter(*described)
        _copy(
            Reading,
            {"run_id": run.pk},
            ("position", "sample_id", *described),
            ((position, sample_ids[row.sample], *describe(row)) for position, row in enumerate(rows)),
        )
        if len(rows) > MANY_ROWS:
            # Plans made for the tables as they were would check each new row's keys by reading all the others.
            with connection.cursor() as cursor:
                cursor.execute("ANALYZE (SKIP_LOCKED) studies_subject, studies_sample, studies_reading")
        return new_cohorts

    def _cohorts(self, names: dict[str, str]) -> tuple[dict[str, int], list[Cohort]]:
        """From what a row says to its cohort's name. Returns each one's id, and the cohorts that had to be made."""
        by_key = {level_key(cohort.name, True): cohort for cohort in self.study.cohorts.all()}
        new: dict[str, Cohort] = {}
        for name in names.values():
            if (key := level_key(name, True)) not in by_key:
                new.setdefault(key, Cohort(study=self.study, name=name))
        if len(by_key) + len(new) > MOST_COHORTS:
            message = f"A study may have {MOST_COHORTS} cohorts, and this file names {len(new):,} new ones."
            raise Refusal.of([Problem(f"{message} Read that column as a clinical variable.", field="cohort_column")])
        Cohort.objects.bulk_create(new.values())
        by_key |= new
        return {said: by_key[level_key(name, True)].pk for said, name in names.items()}, list(new.values())


def _copy(model: type[Model], alike: dict[str, Any], fields: tuple[str, ...], rows: Iterable[tuple[Any, ...]]) -> None:
    """`alike` holds the fields whose value is the same in every row."""
    statement = f"COPY {model._meta.db_table} ({', '.join([*alike, *fields])}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row((*alike.values(), *row))
