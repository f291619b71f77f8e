import numpy as np
import pytest
from scipy.stats import sem

from analysis.stats.estimate import Estimate, logit_interval, ratio_from_log, se_of_mean, widened
from tests.analysis.stats.samples import VALUES


def test_a_logit_interval_leans_away_from_the_nearer_end():
    # log(9) ± 1.96 * 0.045 / 0.09 is odds of 3.378 to 23.98.
    interval = logit_interval(0.9, 0.045, 0.95)
    assert (interval.lower, interval.upper) == pytest.approx((3.378 / 4.378, 23.98 / 24.98), abs=5e-5)


@pytest.mark.parametrize(("share", "se"), [(1.0, 0.1), (0.0, 0.1), (0.7, 0.0)])
def test_there_is_no_interval_rather_than_one_of_zero_width(share, se):
    assert logit_interval(share, se, 0.95) == Estimate(share)


def test_a_ratio_too_large_for_a_double_is_none():
    assert ratio_from_log(600, 100, 0.95) is None


def test_copies_of_a_subjects_sample_add_no_precision():
    assert se_of_mean(np.repeat(VALUES, 3), np.repeat(np.arange(18), 3)) == pytest.approx(sem(VALUES))


def test_widening_keeps_the_estimate_and_takes_the_outer_limits():
    assert widened(Estimate(5, 4, 7), Estimate(3, 2, 4)) == Estimate(5, 2, 7)
    assert widened(Estimate(5), Estimate(3, 2, 4)) == Estimate(5, 2, 5)
    assert widened(Estimate(5), Estimate(3)) == Estimate(5)
