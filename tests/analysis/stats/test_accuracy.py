import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from analysis.stats.accuracy import accuracy_of, proportion
from analysis.stats.estimate import Estimate


def accuracy(tp, fp, fn, tn, copies=1, **options):
    called, is_case = (np.repeat(flags, [tp, fp, fn, tn]).astype(bool) for flags in ([1, 1, 0, 0], [1, 0, 1, 0]))
    return accuracy_of(*(np.repeat(array, copies) for array in (called, is_case, np.arange(len(called)))), **options)


def numbers(estimate):
    return estimate.estimate, estimate.lower, estimate.upper


def test_proportions_have_wilsons_interval():
    found = accuracy(45, 12, 5, 68, confidence=0.9)
    counts = {"sensitivity": (45, 50), "specificity": (68, 80), "ppv": (45, 57), "npv": (68, 73)}
    counts |= {"accuracy": (113, 130), "false_positive_rate": (12, 80), "false_negative_rate": (5, 50)}
    for name, (hits, n) in counts.items():
        assert numbers(getattr(found, name)) == pytest.approx(
            (hits / n, *binomtest(hits, n).proportion_ci(0.9, "wilson"))
        )


def test_ratios_agree_with_statsmodels():
    found, positive, negative = accuracy(45, 12, 5, 68), Table2x2([[45, 5], [12, 68]]), Table2x2([[5, 45], [68, 12]])
    assert numbers(found.lr_positive) == pytest.approx((positive.riskratio, *positive.riskratio_confint()))
    assert numbers(found.lr_negative) == pytest.approx((negative.riskratio, *negative.riskratio_confint()))
    assert numbers(found.diagnostic_odds_ratio) == pytest.approx((positive.oddsratio, *positive.oddsratio_confint()))


def test_predictive_values_follow_the_stated_prevalence():
    # Of 1,000 people, 20 are cases: 18 are found and 2 missed. Of the 980 others, 147 are false alarms.
    found = accuracy(45, 12, 5, 68, prevalence=0.02)
    assert (found.ppv.estimate, found.npv.estimate) == pytest.approx((18 / 165, 833 / 835))
    odds = np.array(Table2x2([[45, 5], [12, 68]]).riskratio_confint()) * 20 / 980
    assert (found.ppv.lower, found.ppv.upper) == pytest.approx(odds / (1 + odds))


def test_an_infinite_ratio_is_not_shown_as_a_number():
    found = accuracy(12, 0, 8, 30, prevalence=0.1)
    assert (found.lr_positive, found.diagnostic_odds_ratio) == (None, None)
    assert found.ppv.lower < found.ppv.estimate == found.ppv.upper == 1


def test_copies_of_a_sample_count_as_one_subject():
    # The variance between 50 subjects has 49 degrees of freedom; where all agree, the size is their number.
    found = accuracy(45, 0, 5, 30, copies=4)
    assert numbers(found.sensitivity)[1:] == pytest.approx(proportion_confint(0.9 * 49, 49, method="wilson"))
    assert numbers(found.specificity)[1:] == pytest.approx(proportion_confint(30, 30, method="wilson"))


def test_repeated_samples_are_never_worth_more_than_independent_ones():
    hits = np.array([1, 0] * 9 + [1, 1], dtype=bool)
    assert proportion(hits, np.arange(20) // 2, 0.95) == proportion(hits, np.arange(20), 0.95)


@given(st.tuples(*[st.integers(0, 4)] * 4), st.sampled_from([None, 1e-6, 0.5]))
def test_every_estimate_lies_within_finite_limits(cells, prevalence):
    tp, fp, fn, tn = cells
    if tp + fn and fp + tn:
        for item in vars(accuracy(*cells, prevalence=prevalence)).values():
            if isinstance(item, Estimate) and item.lower is not None:
                assert 0 <= item.lower <= item.estimate <= item.upper < np.inf
