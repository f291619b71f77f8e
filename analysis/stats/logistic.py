"""Inference for one logistic model, by statsmodels."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtr
from statsmodels.discrete.discrete_model import Logit

from analysis.stats.estimate import Estimate, Flags, Floats, Integers, has_repeats, ratio_from_log, wald
from analysis.stats.pipeline import Pipeline


@dataclass(frozen=True)
class Coefficient:
    term: str
    estimate: float
    se: float
    lower: float | None
    upper: float | None
    wald_z: float
    wald_p: float
    odds_ratio: Estimate | None  # per unit of the term


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    df: int
    p_value: float

    @classmethod
    def of(cls, statistic: float, df: int) -> "ChiSquare":
        statistic = max(float(statistic), 0.0)
        return cls(statistic, df, float(chdtrc(df, statistic)))


@dataclass(frozen=True)
class Inference:
    coefficients: list[Coefficient]
    log_likelihood: float
    omnibus_test: ChiSquare
    term_tests: dict[str, ChiSquare]
    # Several samples from one subject void the likelihood ratio: errors are then robust, and tests are Wald's.
    cluster_robust: bool


def infer(pipeline: Pipeline, start: Floats, confidence: float) -> Inference:
    clustered = has_repeats(pipeline.subjects)
    options = {"cov_type": "cluster", "cov_kwds": {"groups": pipeline.subjects}} if clustered else {}
    full = _fit(pipeline.matrix, pipeline.is_case, start_params=start, **options)
    covariance = full.cov_params()

    def test_without(positions: Integers) -> ChiSquare:
        if clustered:
            tested = full.params[positions]
            statistic = tested @ np.linalg.pinv(covariance[np.ix_(positions, positions)]) @ tested
        else:
            statistic = 2 * (full.llf - _fit(np.delete(pipeline.matrix, positions, axis=1), pipeline.is_case).llf)
        return ChiSquare.of(statistic, len(positions))

    mapping = pipeline.to_own_units
    estimates, errors = mapping @ full.params, np.sqrt(np.diag(mapping @ covariance @ mapping.T))
    return Inference(
        coefficients=[
            _coefficient(name, estimate, se, confidence)
            for name, estimate, se in zip(pipeline.names, estimates.tolist(), errors.tolist(), strict=True)
        ],
        log_likelihood=float(full.llf),
        omnibus_test=test_without(np.arange(1, len(start))),
        term_tests={term.name: test_without(pipeline.positions[term.column]) for term in pipeline.terms},
        cluster_robust=clustered,
    )


def _fit(matrix: Floats, is_case: Flags, **options: Any) -> Any:
    with warnings.catch_warnings():
        # An extreme concentration overflows exp() on the way to a probability of exactly 0 or 1, which is right.
        warnings.filterwarnings("ignore", "overflow encountered", RuntimeWarning)
        fitted = Logit(is_case.astype(float), matrix, check_rank=False).fit(disp=False, maxiter=100, **options)
        fitted.llf  # noqa: B018 - computed lazily, so read while the filter holds
    return fitted


def _coefficient(name: str, estimate: float, se: float, confidence: float) -> Coefficient:
    interval, z = wald(estimate, se, confidence), estimate / se
    odds_ratio = ratio_from_log(estimate, se, confidence)
    return Coefficient(name, estimate, se, interval.lower, interval.upper, z, float(2 * ndtr(-abs(z))), odds_ratio)


def risk_groups(risks: Floats, groups: int) -> Integers:
    """Groups between quantiles of risk, closed on the right, as in R's hoslem.test. Ties can make them fewer."""
    breaks = np.unique(np.quantile(risks, np.linspace(0, 1, groups + 1)))
    return np.unique(np.searchsorted(breaks[1:-1], risks, side="left"), return_inverse=True)[1]


@dataclass(frozen=True)
class HosmerLemeshow(ChiSquare):
    group_sizes: list[int]


def hosmer_lemeshow(risks: Floats, is_case: Flags, groups: int) -> HosmerLemeshow | None:
    """None where the fitted risks form fewer than three groups, which leaves no degree of freedom."""
    group = risk_groups(risks, groups)
    sizes, observed = np.bincount(group), np.bincount(group, is_case)
    if len(sizes) < 3:
        return None
    expected = np.bincount(group, risks)
    variance = np.maximum(expected * (1 - expected / sizes), 1e-300)
    test = ChiSquare.of(((observed - expected) ** 2 / variance).sum(), len(sizes) - 2)
    return HosmerLemeshow(test.statistic, test.df, test.p_value, sizes.tolist())
