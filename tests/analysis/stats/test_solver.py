import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.stats.solver import fit_lines, fit_logistic
from tests.analysis.stats.samples import IS_CASE, VALUES


def by_statsmodels(matrix, is_case, **options):
    return sm.GLM(is_case.astype(float), matrix, sm.families.Binomial(), **options).fit(tol=1e-12)


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([1, 2, 6]))
def test_each_weighted_fit_equals_that_of_statsmodels(seed, n_fits):
    generator = np.random.default_rng(seed)
    matrix = sm.add_constant(generator.normal(size=(120, 3)))
    is_case, offset = matrix[:, 1] + generator.logistic(size=120) > 0, generator.normal(size=120)
    weights = generator.poisson(1, (n_fits, 120)).astype(float)
    fits = fit_logistic(matrix, is_case, weights, offset=offset)
    assert fits.converged.all()
    for coefficients, log_likelihood, row in zip(fits.coefficients, fits.log_likelihoods, weights, strict=True):
        expected = by_statsmodels(matrix, is_case, freq_weights=row, offset=offset)
        assert coefficients == pytest.approx(expected.params, abs=1e-8)
        assert log_likelihood == pytest.approx(expected.llf)


def test_lines_agree_with_r_and_a_separated_one_stops_no_other():
    # R: glm(y ~ x, family = binomial).
    fits = fit_lines(np.array([VALUES, IS_CASE + VALUES / 10, -2 * VALUES]), IS_CASE, np.ones((3, 18)))
    assert fits.converged.tolist() == [True, False, True]
    assert fits.coefficients[0] == pytest.approx([-6.53785282644, 2.83930992627])
    assert fits.coefficients[2] == pytest.approx([-6.53785282644, -2.83930992627 / 2])


@pytest.mark.parametrize("extreme", [1e3, 1e8, 1e15, 1e25])
def test_a_case_with_a_huge_value_changes_nothing(extreme):
    # Its fitted probability is 1, so it adds nothing to the likelihood and the fit is R's on the others.
    fits = fit_logistic(sm.add_constant(np.append(VALUES, extreme)), np.append(IS_CASE, True))
    assert fits.converged[0]
    assert fits.coefficients[0] == pytest.approx([-6.53785282644, 2.83930992627])


def test_a_level_that_a_resample_lacks_gets_no_effect():
    matrix = np.column_stack([np.ones(19), np.append(VALUES, 1), np.arange(19) == 18])
    fits = fit_logistic(matrix, np.append(IS_CASE, True), np.array([[1.0] * 18 + [0]]))
    assert fits.coefficients[0] == pytest.approx([-6.53785282644, 2.83930992627, 0])
