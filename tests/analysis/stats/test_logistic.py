import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import chi2, chi2_contingency

from analysis.stats.estimate import NotEstimable
from analysis.stats.logistic import hosmer_lemeshow, infer
from tests.analysis.stats.samples import CONTEXT, IS_CASE, SUBJECTS, VALUES, pipeline_of, wisconsin


def inferred(*arguments, **columns):
    pipeline = pipeline_of(*arguments, **columns)
    return infer(pipeline, pipeline.fit(CONTEXT), 0.95, CONTEXT)


def test_inference_equals_that_on_the_unscaled_predictors():
    is_case, columns = wisconsin()
    found, matrix = inferred(is_case, **columns), sm.add_constant(np.column_stack(list(columns.values())))
    full, reduced = (sm.Logit(is_case, part).fit(disp=False) for part in (matrix, matrix[:, :3]))
    rows = [(item.estimate, item.se, item.lower, item.upper, item.wald_p) for item in found.coefficients]
    assert np.array(rows) == pytest.approx(np.column_stack([full.params, full.bse, full.conf_int(), full.pvalues]))
    assert found.omnibus_test.statistic == pytest.approx(full.llr)
    assert found.term_tests["smoothness"].statistic == pytest.approx(2 * (full.llf - reduced.llf))


def test_a_categorical_predictor_gives_the_tables_odds_ratios_and_g_test():
    table = np.array([[10, 20, 30], [40, 20, 15]])
    found = inferred(np.repeat([1, 0], table.sum(axis=1)), site=np.repeat(list("abcabc"), table.ravel()).tolist())
    assert [item.odds_ratio.estimate for item in found.coefficients[1:]] == pytest.approx([4, 8])
    assert found.coefficients[1].se == pytest.approx((1 / 10 + 1 / 40 + 1 / 20 + 1 / 20) ** 0.5)
    test, expected = found.term_tests["site"], chi2_contingency(table, lambda_="log-likelihood")
    assert (test.statistic, test.df, test.p_value) == pytest.approx((expected.statistic, 2, expected.pvalue))


def test_repeated_samples_get_robust_errors_and_wald_tests():
    # R, sandwich 3.1.3: vcovCL(glm(y ~ x, family = binomial), cluster = subject, type = "HC1").
    found = inferred(IS_CASE, SUBJECTS, marker=VALUES)
    assert [item.se for item in found.coefficients] == pytest.approx([2.14429769225, 1.09632048019])
    assert found.omnibus_test.statistic == pytest.approx((2.83930992627 / 1.09632048019) ** 2)


def test_robust_errors_of_zero_are_refused():
    with pytest.raises(NotEstimable, match="too few subjects, or they are too alike"):
        inferred(np.arange(36) % 2, np.arange(36) // 2, marker=np.repeat(VALUES, 2))


def test_hosmer_lemeshow_by_arithmetic():
    # Three groups of ten expect 2, 5 and 8 cases, and have 3, 5 and 6.
    risks = np.repeat([0.2, 0.5, 0.8], 10) + np.tile(np.linspace(-0.01, 0.01, 10), 3)
    found = hosmer_lemeshow(risks, np.concatenate([np.arange(10) < cases for cases in (3, 5, 6)]), 3)
    statistic = 1 / 1.6 + 0 + 4 / 1.6
    assert (found.statistic, found.df, found.p_value) == pytest.approx((statistic, 1, chi2.sf(statistic, 1)))


def test_two_fitted_risks_leave_hosmer_lemeshow_nothing_to_test():
    assert hosmer_lemeshow(np.repeat([0.3, 0.6], 9), IS_CASE, 10) is None
