import math

import numpy as np
import pytest

from tests.analysis.kinds.running import dataset, groups, run

# 30 of 40 cases and 10 of 60 controls are exposed: an odds ratio of (30 / 10) / (10 / 50) = 15.
STATUS, EXPOSED = groups(40, 60), np.repeat([1, 0, 1, 0], [30, 10, 10, 50])


def fitted(data, **parameters):
    return run("logistic", data, resamples=100, **parameters)


@pytest.mark.parametrize(
    ("values", "transforms", "step"),
    [
        (EXPOSED, {}, "per 1 unit"),
        (EXPOSED * 1000, {}, "per 1,000 units"),
        (EXPOSED * 1e-12, {}, "per 1e-12 units"),
        (EXPOSED + 1, {"marker": "log2"}, "per doubling"),
    ],
)
def test_an_odds_ratio_states_its_step(values, transforms, step):
    found = fitted(dataset(STATUS, marker=values), transforms=transforms)
    assert found.table("Odds ratios")[0][:3] == ["marker", step, "15.0"]


def test_the_reference_level_is_the_users():
    data = dataset(STATUS, labels={"smoker": np.where(EXPOSED, "yes", "no").tolist()})
    found = fitted(data, covariates="smoker", reference_levels={"smoker": "yes"})
    assert found.table("Odds ratios")[0][:3] == ["smoker", "no against yes", "0.0667"]
    assert sorted(found.result.s_curve.group_shares) == pytest.approx([10 / 60, 30 / 40])


def test_a_prevalence_shifts_the_probabilities_to_those_of_bayes():
    # At 10%, the odds are 1/9 * (10/40) / (50/60) = 1/30 without exposure, and 1/2 with it.
    data = dataset(STATUS, marker=EXPOSED)
    found = fitted(data, prevalence=0.1, threshold=0.3)
    assert found.result.intercept_at_prevalence == pytest.approx(math.log(1 / 30))
    assert found.result.classification.ppv.estimate == pytest.approx(1 / 3)
    assert fitted(data, prevalence=0.1, threshold=0.34).result.classification.table.tp == 0
    assert "not a patient's risk" not in found.said("caution")
    assert "not a patient's risk" in fitted(data).said("caution")


def test_a_probability_equal_to_the_threshold_is_positive():
    assert fitted(dataset(STATUS, marker=EXPOSED), threshold=0.75).result.classification.table.tp == 30


def test_repeated_samples_change_the_tests_and_few_subjects_are_flagged():
    found = fitted(dataset(STATUS, subjects=np.arange(100) // 4, marker=EXPOSED))
    assert found.result.hosmer_lemeshow is None
    assert found.table("Robust Wald tests")
    assert "only 25 subjects" in found.said("caution")


def test_substitution_is_stated():
    found = fitted(dataset(STATUS, marker=[2 if exposed else "<2" for exposed in EXPOSED]))
    assert found.result.effects[0].odds_ratio.estimate == pytest.approx(15)
    assert "For 60 results beyond a limit of measurement, half the lower limit" in found.said("methods")
