"""How well given log odds discriminate and are calibrated. Nothing here refits the model that gave them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from analysis.stats.accuracy import proportion
from analysis.stats.estimate import (
    Estimate,
    Flags,
    Floats,
    Integers,
    count_subjects,
    has_repeats,
    logit_interval,
    ratio_from_log,
    se_of_mean,
    wald,
)
from analysis.stats.roc import RocCurve, area_under
from analysis.stats.solver import fit_logistic


@dataclass(frozen=True)
class Performance:
    """A calibration measure is None where the method has none, or where the scores separate the outcomes."""

    auc: Estimate
    brier: Estimate
    calibration_slope: Estimate | None
    calibration_intercept: Estimate | None  # fitted together with the slope, as rms reports it
    calibration_in_the_large: Estimate | None = None  # the intercept with the slope held at 1
    observed_over_expected: Estimate | None = None
    auc_symmetric: Estimate | None = None
    calibration_slope_se: float | None = None
    calibration_in_the_large_se: float | None = None


@dataclass(frozen=True)
class CalibrationGroup:
    n: int
    predicted: float
    observed: Estimate | None


def performance_of(scores: Floats, is_case: Flags, subjects: Integers, confidence: float) -> Performance:
    """With intervals that hold for samples on which the model was not fitted."""
    area = area_under(RocCurve(scores, is_case, subjects), confidence)
    risks = expit(scores)
    errors = (risks - is_case) ** 2
    line = _regress(np.column_stack([np.ones(len(scores)), scores]), is_case, subjects) if np.ptp(scores) else None
    # Centring the offset on the share of cases starts Newton's method near the answer, however far off the model is.
    shift = float(logit(is_case.mean()) - np.median(scores))
    level = _regress(np.ones((len(scores), 1)), is_case, subjects, offset=scores + shift)
    share, expected = float(is_case.mean()), max(float(risks.mean()), 1e-300)
    # Both sums vary from sample to sample, and together; where the design fixes the observed one, the other remains.
    ratio_se = se_of_mean(is_case / share - risks / expected, subjects)
    return Performance(
        auc=area.auc,
        brier=logit_interval(errors.mean(), se_of_mean(errors, subjects), confidence),
        calibration_slope=wald(*line[1], confidence) if line else None,
        calibration_intercept=wald(*line[0], confidence) if line else None,
        calibration_in_the_large=wald(level[0][0] + shift, level[0][1], confidence) if level else None,
        observed_over_expected=ratio_from_log(np.log(share / expected), ratio_se, confidence),
        auc_symmetric=area.symmetric,
        calibration_slope_se=line[1][1] if line else None,
        calibration_in_the_large_se=level[0][1] if level else None,
    )


def _regress(
    matrix: Floats, is_case: Flags, subjects: Integers, offset: Floats | float = 0.0
) -> list[tuple[float, float]] | None:
    """Each coefficient with its standard error, which is cluster-robust where subjects repeat."""
    fits = fit_logistic(matrix, is_case, offset=offset)
    if not fits.converged[0]:
        return None
    log_odds = matrix @ fits.coefficients[0] + offset
    risks = expit(log_odds)
    information = (matrix.T * risks * expit(-log_odds)) @ matrix
    scale = np.outer(*[np.sqrt(np.diag(information))] * 2)
    if not scale.all() or np.linalg.det(information / scale) < 1e-12:
        return None
    covariance = np.linalg.inv(information / scale) / scale
    variances = np.diag(covariance)
    if has_repeats(subjects):
        totals = np.array([np.bincount(subjects, column * (is_case - risks)) for column in matrix.T])
        n_subjects = count_subjects(subjects)
        variances = ((covariance @ totals) ** 2).sum(axis=1) * n_subjects / max(n_subjects - 1, 1)
    return list(zip(fits.coefficients[0].tolist(), np.sqrt(variances).tolist(), strict=True))


def score_groups(scores: Floats, most: int) -> Integers:
    """For plots: each distinct score where they are few, and otherwise groups between quantiles."""
    distinct, group = np.unique(scores, return_inverse=True)
    if len(distinct) <= most:
        return group
    breaks = np.quantile(scores, np.linspace(0, 1, most + 1)[1:-1])
    return np.unique(np.searchsorted(breaks, scores), return_inverse=True)[1]


def calibration_groups(scores: Floats, is_case: Flags, subjects: Integers, confidence: float) -> list[CalibrationGroup]:
    """Up to ten groups of equal size by predicted risk, of about twenty samples or more."""
    risks = expit(scores)
    group = score_groups(scores, int(np.clip(len(risks) // 20, 3, 10)))
    members = (group == index for index in range(group.max() + 1))
    return [
        CalibrationGroup(
            int(rows.sum()), float(risks[rows].mean()), proportion(is_case[rows], subjects[rows], confidence)
        )
        for rows in members
    ]
