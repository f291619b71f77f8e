import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.kinds.shared import wording
from analysis.stats.estimate import Estimate


def test_only_all_or_none_reads_as_such():
    assert [wording.percent(share) for share in (0, 1e-5, 0.99999, 1)] == ["0.0%", "<0.1%", ">99.9%", "100.0%"]


def test_signs_and_digits():
    assert [wording.decimals(2)(value) for value in (-0.001, -1.5)] == ["0.00", "−1.50"]
    assert [wording.significant(value) for value in (1.5, 99.96, 1234.5678, 2e-9)] == [
        "1.50",
        "100",
        "1,235",
        "2.00e-09",
    ]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_an_exact_number_reads_back(value):
    assert float(wording.exact(value).replace("−", "-")) == value


@pytest.mark.parametrize(
    ("auc", "verdict"),
    [
        (Estimate(0.7996, 0.7, 0.9), "good"),
        (Estimate(0.85, 0.45, 0.97), "good but could be chance"),
        (Estimate(0.55, 0.4, 0.7), "of no diagnostic value"),
        (Estimate(0.35, 0.2, 0.6), "below chance"),
    ],
)
def test_a_verdict_goes_by_the_printed_area_and_its_interval(auc, verdict):
    assert wording.auc_verdict(auc) == verdict
