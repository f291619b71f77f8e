"""A result is stale when, and only when, a later record touches what it used. One query answers for many runs."""

from collections.abc import Iterable

from django.db import connection

from analysis.models import Snapshot
from studies.models import Amendment, Run

# A sample matters if it is in scope. For the columns that decide who is in scope, so does any sample of a cohort
# that the analysis admits, since a corrected diagnosis can bring one in.
_LATER_AMENDMENTS = """
SELECT later.id AS amendment_id, NULL::bigint AS run_id
FROM studies_amendment later
WHERE later.study_id = analysis.study_id AND later.id > used.last_amendment AND CASE
    WHEN later.cohort_id IS NOT NULL THEN later.cohort_id = ANY(used.cohort_ids)
    WHEN later.marker_id IS NOT NULL AND later.marker_id <> ALL(used.marker_ids) THEN false
    WHEN later.variable_id IS NOT NULL AND later.variable_id <> ALL(used.variable_ids) THEN false
    WHEN later.kind = 'redefinition' THEN true
    ELSE EXISTS (
        SELECT FROM studies_sample sample JOIN studies_subject subject ON subject.id = sample.subject_id
        WHERE (sample.id = later.sample_id OR sample.subject_id = later.subject_id)
        AND (
            sample.id = ANY(used.sample_ids)
            OR subject.cohort_id = ANY(used.cohort_ids) AND (
                later.marker_id = ANY(used.selecting_marker_ids) OR later.variable_id = ANY(used.selecting_variable_ids)
            )
        )
    )
END
"""
# A subject's value reaches all of their samples, and so does a new sample of theirs change what was counted.
_LATER_RUNS = """
SELECT NULL, later.id
FROM studies_run later, LATERAL (
    SELECT bool_or(selecting) AS selecting, bool_or(of_subject) AS of_subject, count(*) > 0 AS anything FROM (
        SELECT marker_id = ANY(used.selecting_marker_ids) AS selecting, false AS of_subject FROM studies_measurement
        WHERE run_id = later.id AND marker_id IN (SELECT unnest(used.marker_ids)) AND n_values > 0
        UNION ALL
        SELECT variable_id = ANY(used.selecting_variable_ids), variable.belongs_to = 'subject'
        FROM studies_observation JOIN studies_variable variable ON variable.id = variable_id
        WHERE run_id = later.id AND variable_id = ANY(used.variable_ids)
    ) AS columns
) AS brings
WHERE later.study_id = analysis.study_id AND later.id > used.last_run AND EXISTS (
    SELECT FROM studies_reading reading
    JOIN studies_sample sample ON sample.id = reading.sample_id
    JOIN studies_subject subject ON subject.id = sample.subject_id
    WHERE reading.run_id = later.id
    AND (subject.cohort_id = ANY(used.cohort_ids) OR NOT used.closed_to_other_cohorts)
    AND CASE
        WHEN brings.selecting THEN true
        WHEN brings.anything AND (sample.first_run_id = later.id OR sample.id IN (SELECT unnest(used.sample_ids)))
            THEN true
        WHEN brings.of_subject OR sample.first_run_id = later.id THEN subject.id IN (
            SELECT subject_id FROM studies_sample WHERE id IN (SELECT unnest(used.sample_ids))
        )
    END
)
"""
_LATER_RECORDS = f"""
SELECT model_run.job_id, touching.amendment_id, touching.run_id
FROM analysis_modelrun model_run
JOIN analysis_analysis analysis ON analysis.id = model_run.analysis_id
JOIN analysis_snapshot used ON used.id = model_run.snapshot_id,
LATERAL ({_LATER_AMENDMENTS} UNION ALL {_LATER_RUNS} LIMIT %(most)s) AS touching
WHERE model_run.job_id = ANY(%(ids)s)
"""


def stale_runs(run_ids: Iterable[int]) -> set[int]:
    return {run_id for run_id, _, _ in _later_records(list(run_ids), most=1)}


def causes_of(run_id: int, *, up_to: Snapshot | None = None) -> list[str]:
    """What has touched the result since, or between it and a later snapshot, as sentences."""
    rows = _later_records([run_id], most=None)
    runs = Run.objects.filter(pk__in=[run for _, _, run in rows]).order_by("pk")
    amendments = Amendment.objects.filter(pk__in=[amendment for _, amendment, _ in rows]).order_by("pk")
    if up_to:
        runs, amendments = runs.filter(pk__lte=up_to.last_run), amendments.filter(pk__lte=up_to.last_amendment)
    return [*(f"Imported {run}" for run in runs), *map(str, amendments)]


def _later_records(run_ids: list[int], *, most: int | None) -> list[tuple[int, int | None, int | None]]:
    with connection.cursor() as cursor:
        cursor.execute(_LATER_RECORDS, {"ids": run_ids, "most": most})
        return cursor.fetchall()
