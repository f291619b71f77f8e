"""An estimate with its interval, and the ways of building one that several statistics share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, ndtri

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

LARGEST_EXPONENT = 700  # exp() of more overflows a double


class NotEstimable(Exception):
    """The data cannot give this quantity. The message says why, and what to do next."""


@dataclass(frozen=True)
class Estimate:
    """The limits are None where the data give no interval; NaN is never used for that."""

    estimate: float
    lower: float | None = None
    upper: float | None = None


def normal_quantile(confidence: float) -> float:
    return float(ndtri(0.5 + confidence / 2))


def wald(estimate: float, se: float, confidence: float) -> Estimate:
    margin = normal_quantile(confidence) * se
    return Estimate(float(estimate), float(estimate - margin), float(estimate + margin))


def ratio_from_log(log_ratio: float, se: float, confidence: float) -> Estimate | None:
    """A Wald interval on the log scale, or None where the ratio is beyond what a number can hold."""
    margin = normal_quantile(confidence) * se
    if abs(log_ratio) + margin > LARGEST_EXPONENT:
        return None
    return Estimate(*np.exp([log_ratio, log_ratio - margin, log_ratio + margin]).tolist())


def logit_interval(share: float, se: float | None, confidence: float) -> Estimate:
    """A Wald interval on the logit scale, which stays within 0 and 1 and leans away from the nearer end."""
    if not se or not 0 < share < 1:
        return Estimate(float(share))
    margin = normal_quantile(confidence) * se / (share * (1 - share))
    return Estimate(float(share), float(expit(logit(share) - margin)), float(expit(logit(share) + margin)))


def percentile_limits(draws: Floats, confidence: float) -> tuple[float, float]:
    lower, upper = np.quantile(draws, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    return lower, upper


def widened(estimate: Estimate, other: Estimate) -> Estimate:
    """The estimate, with an interval that takes in the other's too."""
    limits = [limit for item in (estimate, other) for limit in (item.lower, item.upper) if limit is not None]
    return (
        Estimate(estimate.estimate, min(*limits, estimate.estimate), max(*limits, estimate.estimate))
        if limits
        else estimate
    )


def count_subjects(subjects: Integers) -> int:
    return int(np.count_nonzero(np.bincount(subjects)))


def group_subjects(subjects: Integers, is_case: Flags) -> tuple[int, int]:
    """How many subjects gave a case sample, and how many a control sample. One subject may give both."""
    return count_subjects(subjects[is_case]), count_subjects(subjects[~is_case])


def has_repeats(subjects: Integers) -> bool:
    """Whether some subject gave more than one of the samples."""
    return count_subjects(subjects) < len(subjects)


def se_of_mean(values: Floats, subjects: Integers) -> float:
    """The standard error of a mean over samples, with the subject as the independent unit."""
    n_subjects = count_subjects(subjects)
    if n_subjects < 2:
        return 0.0
    totals = np.bincount(subjects, values - values.mean())
    return float(np.sqrt(totals @ totals * n_subjects / (n_subjects - 1)) / len(values))
