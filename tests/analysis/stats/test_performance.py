import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import sem
from sklearn.metrics import brier_score_loss

from analysis.stats.performance import calibration_groups, performance_of
from tests.analysis.stats.samples import IS_CASE, SUBJECTS, VALUES

EACH_ALONE = np.arange(18)


@pytest.mark.parametrize("shift", [-2, 15], ids=["near", "far off"])
def test_calibration_agrees_with_statsmodels(shift):
    scores, outcome = VALUES + shift, IS_CASE.astype(float)
    found = performance_of(scores, IS_CASE, EACH_ALONE, 0.95)
    line = sm.Logit(outcome, sm.add_constant(scores)).fit(disp=False)
    level = sm.Logit(outcome, np.ones(18), offset=scores).fit([-scores.mean()], disp=False)
    assert (found.calibration_intercept.estimate, found.calibration_slope.estimate) == pytest.approx(line.params)
    assert found.calibration_slope_se == pytest.approx(line.bse[1])
    assert found.calibration_in_the_large.estimate == pytest.approx(level.params[0])
    assert found.calibration_in_the_large_se == pytest.approx(level.bse[0])
    assert found.brier.estimate == pytest.approx(brier_score_loss(IS_CASE, expit(scores)))
    assert found.observed_over_expected.estimate == pytest.approx(9 / expit(scores).sum())


def test_the_slopes_error_allows_for_repeated_samples():
    # R, sandwich 3.1.3: vcovCL(glm(y ~ x, family = binomial), cluster = subject, type = "HC0").
    assert performance_of(VALUES, IS_CASE, SUBJECTS, 0.95).calibration_slope_se == pytest.approx(1.06358709162)


def test_observed_over_expected_has_an_interval_where_the_design_fixes_the_observed():
    # Each subject gives one case and one control, so only the expected number varies.
    ratio = performance_of(VALUES - 2, np.arange(18) % 2 == 0, np.arange(18) // 2, 0.95).observed_over_expected
    expected = expit(VALUES - 2).reshape(9, 2).sum(axis=1)
    assert np.log(ratio.upper / ratio.estimate) == pytest.approx(1.959964 * sem(expected) / expected.mean())


@pytest.mark.parametrize("scores", [IS_CASE + VALUES / 10, np.zeros(18)], ids=["separating", "constant"])
def test_some_scores_have_no_slope(scores):
    assert performance_of(scores, IS_CASE, EACH_ALONE, 0.95).calibration_slope is None


def test_each_of_two_scores_is_its_own_calibration_group():
    groups = calibration_groups(np.where(VALUES > 1.3, 1.0, -1.0), IS_CASE, EACH_ALONE, 0.95)
    assert [(group.n, group.observed.estimate) for group in groups] == [(4, 0), (14, 9 / 14)]
