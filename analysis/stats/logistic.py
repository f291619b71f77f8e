"""Inference for one logistic model, by statsmodels."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr
from statsmodels.discrete.discrete_model import Logit

from analysis.stats.estimate import Estimate, Flags, Floats, Integers, NotEstimable, has_repeats, ratio_from_log, wald
from analysis.stats.pipeline import Pipeline
from analysis.stats.resampling import Context
from analysis.stats.solver import fit_logistic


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


def infer(pipeline: Pipeline, start: Floats, confidence: float, context: Context) -> Inference:
    """`start` is the pipeline's own fit: statsmodels never shortens a step, and from zero it can diverge."""
    matrix, is_case, clustered = pipeline.matrix, pipeline.is_case, has_repeats(pipeline.subjects)
    fitted, full, covariance = _fit(matrix, is_case, start, pipeline.subjects if clustered else None)
    scaled_errors = np.sqrt(np.diag(covariance))
    correlation = covariance / scaled_errors / scaled_errors[:, None]

    def test_without(positions: Integers) -> ChiSquare:
        context.progress(0)
        if clustered:
            z = (fitted / scaled_errors)[positions]
            statistic = float(z @ np.linalg.solve(correlation[np.ix_(positions, positions)], z))
        else:
            statistic = 2 * (full - fit_logistic(np.delete(matrix, positions, axis=1), is_case).log_likelihoods[0])
        return ChiSquare.of(statistic, len(positions))

    mapping = pipeline.to_own_units
    estimates = mapping @ fitted
    errors = np.append(np.sqrt(mapping[0] @ covariance @ mapping[0]), (scaled_errors / pipeline.spread)[1:])
    return Inference(
        coefficients=[
            _coefficient(name, estimate, se, confidence)
            for name, estimate, se in zip(pipeline.names, estimates.tolist(), errors.tolist(), strict=True)
        ],
        log_likelihood=full,
        omnibus_test=test_without(np.arange(1, len(start))),
        term_tests={term.name: test_without(pipeline.positions[term.column]) for term in pipeline.terms},
        cluster_robust=clustered,
    )


def _fit(matrix: Floats, is_case: Flags, start: Floats, clusters: Integers | None) -> tuple[Floats, float, Floats]:
    """The coefficients, the log-likelihood and the coefficients' covariance."""
    options = {} if clusters is None else {"cov_type": "cluster", "cov_kwds": {"groups": clusters}}
    with warnings.catch_warnings():
        # An extreme concentration overflows exp() on the way to a probability of exactly 0 or 1, which is right.
        warnings.filterwarnings("ignore", "overflow encountered", RuntimeWarning)
        model = Logit(is_case.astype(float), matrix, check_rank=False)
        # Its tolerance is absolute, and rounding error alone would exceed it where coefficients are large.
        fitted = model.fit(start_params=start, disp=False, tol=1e-6 * (1 + np.abs(start).max()), **options)
        covariance, information = fitted.cov_params(), -model.hessian(fitted.params)
        log_likelihood = float(fitted.llf)
    # Robust over model-based variance, in the direction where it is least.
    if clusters is not None and np.linalg.eigvals(covariance @ information).real.min() < 1e-8:
        raise NotEstimable(
            "There are too few subjects, or they are too alike, for standard errors that allow for several samples "
            "from one subject. Choose fewer predictors, merge a level that only one subject has, or keep one sample "
            "of each subject."
        )
    return fitted.params, log_likelihood, covariance


def _coefficient(name: str, estimate: float, se: float, confidence: float) -> Coefficient:
    interval, z = wald(estimate, se, confidence), estimate / se
    odds_ratio = ratio_from_log(estimate, se, confidence)
    return Coefficient(name, estimate, se, interval.lower, interval.upper, z, float(2 * ndtr(-abs(z))), odds_ratio)


def _quantile_groups(risks: Floats, groups: int) -> Integers:
    """Groups between quantiles of risk, closed on the right, as in R's hoslem.test. Ties can make them fewer."""
    breaks = np.unique(np.quantile(risks, np.linspace(0, 1, groups + 1)))
    return np.unique(np.searchsorted(breaks[1:-1], risks, side="left"), return_inverse=True)[1]


@dataclass(frozen=True)
class HosmerLemeshow(ChiSquare):
    group_sizes: list[int]


def hosmer_lemeshow(risks: Floats, is_case: Flags, groups: int) -> HosmerLemeshow | None:
    """None where the fitted risks form fewer than three groups, which leaves no degree of freedom."""
    group = _quantile_groups(risks, groups)
    sizes, observed = np.bincount(group), np.bincount(group, is_case)
    if len(sizes) < 3:
        return None
    expected = np.bincount(group, risks)
    variance = np.maximum(expected * (1 - expected / sizes), 1e-300)
    test = ChiSquare.of(((observed - expected) ** 2 / variance).sum(), len(sizes) - 2)
    return HosmerLemeshow(test.statistic, test.df, test.p_value, sizes.tolist())
