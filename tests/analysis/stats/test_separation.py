import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.stats.estimate import NotEstimable
from tests.analysis.stats.samples import CONTEXT, joined, pipeline_of

IS_CASE = [1, 1, 1, 1, 1, 0, 0, 0, 0, 0]
AGE = [50, 61, 47, 70, 58, 52, 66, 49, 71, 55]
decades = st.lists(st.integers(-6, 6).map(lambda power: 10.0**power), min_size=2, max_size=8)


@pytest.mark.parametrize(
    "marker",
    [[6, 7, 8, 9, 10, 1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 5, 6, 7, 8, 9], "aabbbbbbbb", "abbccbbccc", "aabbcaabbb"],
    ids=["complete", "quasi-complete", "two levels", "reference level", "last level"],
)
def test_the_predictor_that_separates_is_named(marker):
    with pytest.raises(NotEstimable, match="Separation: marker separates"):
        pipeline_of(IS_CASE, age=AGE, marker=list(marker)).fit(CONTEXT)


def test_predictors_that_separate_only_together_are_named_without_the_bystander():
    # The second exceeds the first in every case and in no control.
    first = np.array([1, 3, 5, 7, 9, 2, 4, 6, 8, 10])
    with pytest.raises(NotEstimable, match="together, first, second separate"):
        pipeline_of(IS_CASE, age=AGE, first=first, second=first + np.where(IS_CASE, 0.5, -0.5)).fit(CONTEXT)


@given(decades, decades)
def test_values_over_twelve_decades_are_fitted_if_and_only_if_they_overlap(cases, controls):
    values, is_case, _ = joined(cases, controls)
    pipeline = pipeline_of(is_case, marker=values)
    if min(cases) < max(controls) and min(controls) < max(cases):
        assert np.isfinite(pipeline.fit(CONTEXT)).all()
    else:
        with pytest.raises(NotEstimable, match=r"Separation|is the same in every sample"):
            pipeline.fit(CONTEXT)
