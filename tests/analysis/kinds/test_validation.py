import numpy as np
import pytest

from jobs.refusal import Refusal
from tests.analysis.kinds.running import dataset, groups, run

# The first cohort gives a probability of 3/4 with the marker and 1/4 without. The second has 20 cases where those
# probabilities expect 35 * 3/4 + 65 * 1/4 = 42.5.
STATUS = groups(40, 40) + groups(20, 80)
MARKER = np.repeat([1, 0] * 4, [30, 10, 10, 30, 15, 5, 20, 60])
COHORTS = {"cohort": ["first"] * 80 + ["second"] * 100}
DATA = dataset(STATUS, labels=COHORTS, marker=MARKER)


def test_a_cohort_with_fewer_cases_keeps_the_area_and_loses_calibration():
    found = run("validation", DATA, test={"cohort": "second"})
    validated = found.result.validated
    assert (found.result.n_train, found.result.n_test) == (80, 100)
    assert (validated.auc.estimate, validated.calibration_slope.estimate) == pytest.approx((0.75, 1))
    assert validated.observed_over_expected.estimate == pytest.approx(20 / 42.5)
    assert validated.calibration_in_the_large.estimate == pytest.approx(np.log(20 / 80))
    for words in ("overestimates", "50.0% of the training samples and 20.0%", "not from a cohort declared consecutive"):
        assert words in found.said("caution")


def test_a_subject_in_both_cohorts_is_refused():
    data = dataset(STATUS, subjects=[*range(179), 0], labels=COHORTS, marker=MARKER)
    with pytest.raises(Refusal, match="1 subject would be both trained on and tested on"):
        run("validation", data, test={"cohort": "second"})


@pytest.mark.parametrize("parameters", [{"method": "external"}, {"method": "split", "test": {"cohort": "second"}}])
def test_the_method_and_the_test_samples_must_agree(parameters):
    with pytest.raises(Refusal, match="test on"):
        run("validation", DATA, **parameters)


@pytest.mark.parametrize(
    ("method", "opening"),
    [
        ("bootstrap", "Corrected for optimism by the bootstrap in 60 cases and 120 controls"),
        ("cross_validation", "Cross-validated in 60 cases and 120 controls"),
        ("split", "Tested on 54 samples (18 cases) set aside"),
    ],
)
def test_the_headline_names_the_method_and_the_seed_fixes_the_result(method, opening):
    first, again, other = (run("validation", DATA, method=method, resamples=100, seed=seed) for seed in (1, 1, 2))
    assert first.said("headline").startswith(opening)
    assert first.result == again.result != other.result


def test_a_model_of_noise_gets_a_warning_and_no_slope_in_its_headline():
    found = run("validation", dataset(groups(30, 30), marker=np.sin(np.arange(60))), resamples=100)
    assert "no better than chance" in found.said("caution")
    assert "slope" not in found.said("headline")


def test_a_perfect_test_set_is_not_passed_off_as_certain():
    data = dataset(
        STATUS[:80] + groups(3, 3), labels={"cohort": "a" * 80 + "b" * 6}, marker=[*MARKER[:80], 1, 1, 1, 0, 0, 0]
    )
    found = run("validation", data, test={"cohort": "b"})
    assert "no sign of certainty" in found.said("caution")
    assert all(row[2] != "1.000 to 1.000" for row in found.table("Discrimination"))
