"""A result is stale when, and only when, a later record touches what it used. One query answers for many runs."""

from collections.abc import Iterable

from django.db import connection

from studies.models import Amendment, Run

# A sample matters if it is in scope. For the columns that decide who is in scope, so does any sample of a cohort
# that the analysis admits, since a corrected diagnosis can bring one in.
_LATER_RECORDS = """
WITH used AS (
    SELECT r.job_id, a.study_id, s.id, s.last_run, s.last_amendment, s.marker_ids, s.variable_ids, s.sample_ids,
           s.selecting_marker_ids, s.selecting_variable_ids, s.cohort_ids, s.closed_to_other_cohorts
    FROM analysis_modelrun r
    JOIN analysis_analysis a ON a.id = r.analysis_id
    JOIN analysis_snapshot s ON s.id = r.snapshot_id
    WHERE r.job_id = ANY(%s)
)
SELECT used.job_id, later.id, NULL
FROM used JOIN studies_amendment later ON later.study_id = used.study_id AND later.id > used.last_amendment
WHERE CASE
    WHEN later.cohort_id IS NOT NULL THEN later.cohort_id = ANY(used.cohort_ids)
    WHEN later.marker_id <> ALL(used.marker_ids) AND later.marker_id IS NOT NULL THEN false
    WHEN later.variable_id <> ALL(used.variable_ids) AND later.variable_id IS NOT NULL THEN false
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
UNION ALL
SELECT used.job_id, NULL, later.id
FROM used JOIN studies_run later ON later.study_id = used.study_id AND later.id > used.last_run
CROSS JOIN LATERAL (
    SELECT coalesce(bool_or(selecting), false) AS selecting, count(*) > 0 AS anything FROM (
        SELECT marker_id = ANY(used.selecting_marker_ids) AS selecting FROM studies_measurement
        WHERE run_id = later.id AND marker_id = ANY(used.marker_ids) AND n_values > 0
        UNION ALL
        SELECT variable_id = ANY(used.selecting_variable_ids) FROM studies_observation
        WHERE run_id = later.id AND variable_id = ANY(used.variable_ids)
    ) AS columns
) AS brings
WHERE EXISTS (
    SELECT FROM studies_reading reading
    JOIN studies_sample sample ON sample.id = reading.sample_id
    JOIN studies_subject subject ON subject.id = sample.subject_id
    WHERE reading.run_id = later.id
    AND (subject.cohort_id = ANY(used.cohort_ids) OR NOT used.closed_to_other_cohorts)
    AND CASE
        WHEN brings.selecting THEN true
        WHEN NOT brings.anything THEN false
        ELSE sample.first_run_id > used.last_run OR sample.id IN (SELECT unnest(used.sample_ids))
    END
)
"""


def stale_runs(run_ids: Iterable[int]) -> set[int]:
    return {run_id for run_id, _, _ in _later_records(list(run_ids))}


def causes_of(run_id: int) -> list[str]:
    """What has happened since, as sentences. Empty while the result is current."""
    rows = _later_records([run_id])
    if not rows:
        return []
    runs = Run.objects.filter(pk__in=[run for _, _, run in rows]).order_by("pk")
    amendments = Amendment.objects.filter(pk__in=[amendment for _, amendment, _ in rows]).order_by("pk")
    return [*(f"Imported {run}" for run in runs), *map(str, amendments)]


def _later_records(run_ids: list[int]) -> list[tuple[int, int | None, int | None]]:
    with connection.cursor() as cursor:
        cursor.execute(_LATER_RECORDS, [run_ids])
        return cursor.fetchall()
