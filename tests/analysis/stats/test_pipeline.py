import numpy as np
import pytest

from analysis.stats.estimate import NotEstimable
from analysis.stats.pipeline import Term
from tests.analysis.stats.samples import CONTEXT, IS_CASE, VALUES, pipeline_of

AGE = np.array([50, 61, 47, 70, 58, 52, 66, 49, 71, 55, 63, 45, 59, 68, 51, 74, 60, 48.0])


@pytest.mark.parametrize("unit", [1e-12, 1, 1e15])
def test_the_unit_changes_only_the_coefficient(unit):
    # R: glm(y ~ x, family = binomial).
    pipeline = pipeline_of(IS_CASE, marker=VALUES * unit)
    assert pipeline.to_own_units @ pipeline.fit(CONTEXT) * [1, unit] == pytest.approx([-6.53785282644, 2.83930992627])


def test_a_zero_has_no_logarithm():
    with pytest.raises(NotEstimable, match="crp is zero or negative in 1 of"):
        Term("crp", transform="log2").encode(np.array([0, 1.0, 2]))


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (np.ones(18), "other is the same in every sample"),
        (2 * VALUES - AGE, "other follows exactly"),
        (VALUES + 1e-8 * np.sin(np.arange(18)), "nearly the same"),
        (np.append(AGE[1:], 1e200), "other has values too far"),
        (list("abcdefghi" * 2), "at least 10 cases and 10 controls"),
    ],
)
def test_a_predictor_that_cannot_be_fitted_is_refused_in_words(other, words):
    with pytest.raises(NotEstimable, match=words):
        pipeline_of(IS_CASE, marker=VALUES, age=AGE, other=other).fit(CONTEXT)


def test_one_sample_extreme_in_two_predictors_does_not_make_them_redundant():
    pipeline = pipeline_of([*IS_CASE, True], marker=[*VALUES, 1e11], age=[*AGE, 1e11])
    others = pipeline_of(IS_CASE, marker=VALUES, age=AGE)
    expected = others.to_own_units @ others.fit(CONTEXT)
    assert pipeline.to_own_units @ pipeline.fit(CONTEXT) == pytest.approx(expected)


@pytest.mark.parametrize("unseen", ["a", "z"], ids=["the reference", "another"])
def test_a_level_that_only_test_samples_have_is_named(unseen):
    pipeline = pipeline_of(IS_CASE, site=[*"bc" * 8, unseen, unseen])
    with pytest.raises(NotEstimable, match=f"test samples have the site “{unseen}” and no training sample"):
        pipeline.fit(CONTEXT, np.arange(18) < 16)
