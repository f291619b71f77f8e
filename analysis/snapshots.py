"""Fixing what an analysis will use, and reading exactly that back."""

from typing import Any

import numpy as np
from django.db.models import Q

from analysis.kinds.shared.dataset import Dataset
from analysis.kinds.shared.parameters import Parameters
from analysis.loader import load_dataset
from analysis.models import Snapshot
from audit.storage import attest
from studies.columns import Columns
from studies.integrity import measurement_key
from studies.models import Cohort, Marker, Measurement, Observation, Run, Study, Variable
from studies.values import StudyValues, Watermark


def take_snapshot(study: Study, at: Watermark, columns: Columns, parameters: Parameters) -> Snapshot:
    """Unsaved. It reads only the columns that say who takes part, and refuses levels that they lack.

    `columns` must have been read after `at`. A description changed in between then shows as stale.
    """
    selecting = [columns.find(name, "parameters") for name in parameters.columns(parameters.selecting_fields)]
    analysed = [columns.find(name, "parameters") for name in parameters.columns(parameters.value_fields)]
    used = list(dict.fromkeys([*selecting, *analysed]))
    markers, variables = _ids(used, Marker), _ids(used, Variable)
    consecutive = list(study.cohorts.filter(design=Cohort.Design.CONSECUTIVE).values_list("pk", flat=True))

    values = StudyValues(study, at=at)
    dataset = load_dataset(values, selecting, consecutive)
    specimens = values.specimens
    in_scope = parameters.select(dataset).in_scope
    by_cohort = {item.name for item in selecting if isinstance(item, Variable) and item.role == Variable.Role.COHORT}
    admitted = parameters.admitted(dataset, by_cohort)
    cohort_ids = values.cohort_ids[specimens]

    measurements = Measurement.objects.filter(marker__in=markers, run__lte=at.run).values_list("pk", "run", "hash")
    observations = list(Observation.objects.filter(variable__in=variables, run__lte=at.run))
    runs = {run_id for _, run_id, _ in measurements} | {item.run_id for item in observations}
    amendments = values.amendments().filter(
        Q(marker__in=markers) | Q(variable__in=variables) | Q(marker=None, variable=None)
    )
    manifest = {
        "markers": [_description(item) for item in used if isinstance(item, Marker)],
        "variables": [_description(item) for item in used if isinstance(item, Variable)],
        "consecutive_cohorts": consecutive,
        "runs": sorted(runs),
        "records": attest(*Run.objects.filter(pk__in=runs), *observations, *amendments)
        | {measurement_key(pk): content_hash for pk, _, content_hash in measurements},
    }
    return Snapshot(
        last_run=at.run,
        last_amendment=at.amendment,
        manifest=manifest,
        marker_ids=markers,
        variable_ids=variables,
        selecting_marker_ids=_ids(selecting, Marker),
        selecting_variable_ids=_ids(selecting, Variable),
        cohort_ids=np.unique(cohort_ids if admitted is None else cohort_ids[admitted]).tolist(),
        closed_to_other_cohorts=admitted is not None,
        sample_ids=values.sample_ids[specimens][in_scope].tolist(),
    )


def load_snapshot(study: Study, snapshot: Snapshot) -> Dataset:
    manifest = snapshot.manifest
    columns: list[Marker | Variable] = [Marker(**description) for description in manifest["markers"]]
    columns += [Variable(**description) for description in manifest["variables"]]
    values = StudyValues(study, at=Watermark(snapshot.last_run, snapshot.last_amendment))
    return load_dataset(values, columns, manifest["consecutive_cohorts"])


def _ids(columns: list[Marker | Variable], kind: type) -> list[int]:
    return [column.pk for column in columns if isinstance(column, kind)]


def _description(column: Marker | Variable) -> dict[str, Any]:
    return {name: getattr(column, name) for name in ("id", *column.analysed_fields)}
