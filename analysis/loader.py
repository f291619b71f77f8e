"""The one loader: from a study's records at one moment to the arrays that a kind works on."""

import math
from collections.abc import Sequence

import numpy as np

from analysis.kinds.shared.dataset import Column, Dataset
from analysis.kinds.shared.replicates import combine_readings
from analysis.kinds.shared.wording import listing
from studies.models import Marker, Variable
from studies.readers.table import Scale, VariableType
from studies.values import Results, StudyValues, merge_spellings


def load_dataset(values: StudyValues, columns: Sequence[Marker | Variable], consecutive_cohorts: list[int]) -> Dataset:
    """Blanks, calibrators and quality controls are no part of it."""
    specimens = values.specimens
    markers = {column.pk: column for column in columns if isinstance(column, Marker)}
    variables = [column for column in columns if isinstance(column, Variable)]
    clinical = values.clinical(variables)
    loaded = [_variable_column(variable, clinical[variable.pk][specimens]) for variable in variables]
    loaded += [_marker_column(markers[pk], results, specimens) for pk, results in values.results(markers)]
    return Dataset(
        subjects=np.unique(values.subject_ids[specimens], return_inverse=True)[1],
        excluded=values.excluded[specimens],
        consecutive=np.isin(values.cohort_ids[specimens], consecutive_cohorts),
        columns={column.name: column for column in loaded},
    )


def _marker_column(marker: Marker, results: Results, specimens: np.ndarray) -> Column:
    kept = specimens[results.samples]
    return combine_readings(
        name=marker.name,
        unit=marker.unit,
        scale=Scale(marker.scale),
        limits=(marker.lower_limit, marker.upper_limit),
        n_samples=int(specimens.sum()),
        samples=(specimens.cumsum() - 1)[results.samples[kept]],
        values=results.values[kept],
        qualifiers=results.qualifiers[kept],
        excluded=results.excluded[kept],
    )


def _variable_column(variable: Variable, texts: np.ndarray) -> Column:
    nobody = np.zeros(len(texts), dtype=bool)
    if variable.holds_amounts:
        return Column(variable.name, nobody, numbers=_numbers(texts))
    labels, merged = merge_spellings(texts, ignore_case=variable.ignore_case)
    spellings = [f"{listing([f'“{other}”' for other in others])} as “{level}”" for level, others in merged.items()]
    return Column(
        variable.name,
        nobody,
        numbers=_numbers(labels),
        labels=labels,
        nominal=variable.type == VariableType.NOMINAL,
        notes=(f"Spellings of {variable.name} were merged: {'; '.join(spellings[:5])}.",) if spellings else (),
    )


def _numbers(texts: np.ndarray) -> np.ndarray | None:
    """None unless every value is a number: any numeric column can be a predictor."""
    try:
        numbers = {text: float(text) for text in set(texts) - {None}}
    except ValueError:
        return None
    if not all(map(math.isfinite, numbers.values())):
        return None
    return np.array([numbers.get(text, np.nan) for text in texts], dtype=float)
