from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from analysis.stats.cutoffs import CRITERIA, between, optima, out_of_bag
from analysis.stats.estimate import NotEstimable
from analysis.stats.resampling import bootstrap_weights
from tests.analysis.stats.samples import CONTEXT, curve_of, grades, joined

MERITS = {
    "youden": lambda sensitivity, specificity: sensitivity + specificity - 1,
    "closest_to_corner": lambda sensitivity, specificity: -((1 - sensitivity) ** 2) - (1 - specificity) ** 2,
}
doubles = st.floats(-1e300, 1e300, allow_subnormal=False)


def best_by_trial(cases, controls, name):
    """The best merit, and the observed values that reach it."""
    merits = {
        cutoff: MERITS[name](
            Fraction(sum(value >= cutoff for value in cases), len(cases)),
            Fraction(sum(value < cutoff for value in controls), len(controls)),
        )
        for cutoff in sorted({*cases, *controls})[1:]
    }
    best = max(merits.values(), default=0)
    return best, [cutoff for cutoff, merit in merits.items() if merit == best]


def validated(curve, sign=1):
    return out_of_bag(curve, CRITERIA["youden"], sign=sign, resamples=100, confidence=0.95, context=CONTEXT)


@given(grades, grades, st.sampled_from(list(MERITS)))
def test_every_tied_optimum_is_found(cases, controls, name):
    curve = curve_of(cases, controls)
    if best_by_trial(cases, controls, "youden")[0] <= 0:
        with pytest.raises(NotEstimable):
            optima(curve, CRITERIA[name])
    else:
        assert curve.scores[optima(curve, CRITERIA[name])].tolist() == best_by_trial(cases, controls, name)[1]


@given(doubles, doubles)
def test_a_rounded_cutoff_stays_between_its_neighbours(first, second):
    negative = min(first, second)
    positive = max(first, second, np.nextafter(negative, np.inf))
    assert negative < between(negative, positive, fewest_digits=4) <= positive


def test_a_cutoff_has_no_more_digits_than_it_needs():
    assert between(0.1, 0.2, fewest_digits=4) == 0.15
    assert between(1000.21, 1000.25, fewest_digits=4) == 1000.23


def test_out_of_bag_figures_equal_a_plain_loop_over_the_same_draws():
    cases, controls = [3, 5, 5, 7, 8, 10, 11, 13, 14], [0, 1, 2, 3, 4, 5, 6, 9]
    values, is_case, subjects = joined(cases, controls)
    order = np.argsort(values, kind="stable")
    values, is_case, subjects = values[order], is_case[order], subjects[order]
    [draws] = bootstrap_weights(subjects, is_case, resamples=100, stratified=True, context=CONTEXT)
    rows = []
    for weights in draws.astype(int):
        drawn = [np.repeat(values[group], weights[group]).tolist() for group in (is_case, ~is_case)]
        positive = best_by_trial(*drawn, "youden")[1][0]
        cutoff = (positive + values[(weights > 0) & (values < positive)].max()) / 2
        missed_cases, missed_controls = (values[group & (weights == 0)] for group in (is_case, ~is_case))
        if len(missed_cases) and len(missed_controls):
            rows.append(((missed_cases >= cutoff).mean(), (missed_controls < cutoff).mean(), cutoff))
    found = validated(curve_of(cases, controls), sign=-1)
    assert (found.sensitivity.estimate, found.specificity.estimate) == pytest.approx(np.mean(rows, axis=0)[:2])
    assert found.cutoff_limits == pytest.approx(np.quantile(-np.array(rows)[:, 2], [0.025, 0.975]))


def test_ten_cases_that_are_never_missed_do_not_promise_certainty():
    found = validated(curve_of(range(100, 110), range(10))).sensitivity
    assert (found.estimate, found.lower) == pytest.approx((1, binomtest(10, 10).proportion_ci(method="wilson").low))


def test_four_cases_are_too_few_to_resample():
    assert validated(curve_of(range(20, 24), range(10))) is None
