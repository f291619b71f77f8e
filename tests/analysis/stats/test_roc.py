import numpy as np
import pytest
from hypothesis import given
from scipy.stats import mannwhitneyu
from sklearn.metrics import roc_auc_score, roc_curve

from analysis.stats.roc import RocCurve, area_under, weighted_areas
from tests.analysis.stats.samples import IS_CASE, SUBJECTS, VALUES, curve_of, grades, joined, wisconsin


def pairs_won(cases, controls):
    return (np.sign(np.subtract.outer(cases, controls)) + 1) / 2


@given(grades, grades)
def test_area_is_the_share_of_pairs_won(cases, controls):
    assert area_under(curve_of(cases, controls)).auc.estimate == pytest.approx(pairs_won(cases, controls).mean())


@given(grades, grades)
def test_variance_and_p_value_are_delongs_and_mann_whitneys(cases, controls):
    area, won = area_under(curve_of(cases, controls)), pairs_won(cases, controls)
    if min(won.shape) < 2:
        assert (area.variance, area.p_value, area.auc.lower) == (None, None, None)
        return
    expected = won.mean(axis=1).var(ddof=1) / len(cases) + won.mean(axis=0).var(ddof=1) / len(controls)
    assert area.variance == pytest.approx(expected)
    if len({*cases, *controls}) > 1:
        assert area.p_value == pytest.approx(mannwhitneyu(cases, controls, method="asymptotic").pvalue)


def test_area_agrees_with_proc():
    # pROC 1.19.1: auc(), var() and ci.auc(); R: wilcox.test(exact = FALSE).
    area = area_under(RocCurve(VALUES, IS_CASE, np.arange(18)))
    found = area.auc.estimate, area.variance, area.symmetric.lower, area.symmetric.upper, area.p_value
    assert found == pytest.approx((0.90740740741, 0.00531550068587, 0.76451137179, 1, 0.00406869194056))


def test_repeated_samples_get_obuchowskis_variance():
    won = pairs_won(VALUES[IS_CASE], VALUES[~IS_CASE])
    of_cases, of_controls = (
        np.array([(placements - won.mean())[SUBJECTS[group] == subject].sum() for subject in range(9)])
        for placements, group in ((won.mean(axis=1), IS_CASE), (won.mean(axis=0), ~IS_CASE))
    )
    # 9 case samples from 6 subjects, 9 control samples from 6, and 9 subjects in all.
    s10, s01 = (6 / (5 * 9) * (sums**2).sum() for sums in (of_cases, of_controls))
    s11 = 9 / 8 * (of_cases * of_controls).sum()
    variance = area_under(RocCurve(VALUES, IS_CASE, SUBJECTS)).variance
    assert variance == pytest.approx(s10 / 9 + s01 / 9 + 2 * s11 / 81)


def test_copying_every_sample_leaves_the_variance_as_it_was():
    copied = RocCurve(*(np.repeat(array, 3) for array in (VALUES, IS_CASE, np.arange(18))))
    assert area_under(copied).variance == pytest.approx(0.00531550068587)


def test_subjects_with_one_value_as_case_and_as_control_give_no_interval():
    area = area_under(RocCurve(np.repeat(VALUES, 2), np.arange(36) % 2 == 0, np.arange(36) // 2))
    assert (area.auc.estimate, area.auc.lower, area.p_value) == (0.5, None, None)


def test_neighbouring_doubles_and_tiny_values_do_not_tie():
    assert area_under(curve_of([np.nextafter(0.7, 1), 2e-300], [0.7, 1e-300])).auc.estimate == 0.75


def test_curve_agrees_with_scikit_learn_and_keeps_its_ends_when_thinned():
    is_case, columns = wisconsin()
    curve = RocCurve(columns["texture"], is_case, np.arange(len(is_case)))
    false_rate, true_rate, _ = roc_curve(is_case, columns["texture"], drop_intermediate=False)
    assert curve.true_positives[::-1] / curve.n_cases == pytest.approx(true_rate)
    assert curve.false_positives[::-1] / curve.n_controls == pytest.approx(false_rate)
    corners = curve.corners(50)
    assert (len(corners), corners[0], corners[-1]) == (50, 0, len(true_rate) - 1)


@pytest.mark.parametrize("decimals", [0, 12], ids=["ties", "no ties"])
def test_weighted_areas_agree_with_scikit_learn(decimals):
    generator, (_, is_case, _) = np.random.default_rng(1), joined(range(15), range(15))
    scores, weights = generator.normal(size=(6, 30)).round(decimals), generator.poisson(1, (6, 30)).astype(float)
    expected = [roc_auc_score(is_case, row, sample_weight=weight) for row, weight in zip(scores, weights, strict=True)]
    assert weighted_areas(scores, is_case, weights)[0] == pytest.approx(expected)
