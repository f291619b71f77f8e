"""Choosing a cut-off on a ROC curve. A score at or above the cut-off is positive."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.stats.accuracy import expected_proportion
from analysis.stats.estimate import Estimate, Floats, NotEstimable, group_subjects, percentile_limits
from analysis.stats.resampling import Context, bootstrap_weights
from analysis.stats.roc import RocCurve

FEWEST_TO_RESAMPLE = 5  # subjects in the smaller group; with fewer, many draws leave none of them out of bag


@dataclass(frozen=True)
class Criterion:
    """Both functions take (true positives, false positives, cases, controls)."""

    merit: Callable[[Any, Any, Any, Any], Any]  # larger is better; free of division, so whole numbers tie exactly
    value: Callable[[int, int, int, int], float]  # as it is reported


CRITERIA = {
    "youden": Criterion(
        merit=lambda tp, fp, cases, controls: tp * controls - fp * cases,
        value=lambda tp, fp, cases, controls: tp / cases - fp / controls,
    ),
    "closest_to_corner": Criterion(
        merit=lambda tp, fp, cases, controls: -(((cases - tp) * controls) ** 2) - (fp * cases) ** 2,
        value=lambda tp, fp, cases, controls: float(np.hypot(1 - tp / cases, fp / controls)),
    ),
}


def optima(curve: RocCurve, criterion: Criterion) -> list[int]:
    """Every best position on the curve, the most sensitive first. Position k calls `curve.scores[k]` and above."""
    if len(curve.scores) == 1:
        raise NotEstimable("Every sample has the same value, so there is no usable cut-off.")
    # The two ends call everyone or no one, which is no test.
    tp, fp = curve.true_positives[1:-1], curve.false_positives[1:-1]
    sizes = curve.n_cases, curve.n_controls
    if (CRITERIA["youden"].merit(tp, fp, *sizes) <= 0).all():
        raise NotEstimable("No cut-off does better than chance in the stated direction.")
    # Doubles shortlist the candidates; Python's integers, which neither round nor overflow, decide the ties.
    rough = criterion.merit(tp.astype(float), fp.astype(float), *sizes)
    shortlist = np.flatnonzero(np.isclose(rough, rough.max(), rtol=1e-9, atol=0)).tolist()
    exact = [criterion.merit(int(tp[index]), int(fp[index]), *sizes) for index in shortlist]
    best = max(exact)
    return [index + 1 for index, merit in zip(shortlist, exact, strict=True) if merit == best]


def between(negative: float, positive: float, *, fewest_digits: int) -> float:
    """The midpoint, in as few digits as keep it above `negative` and not above `positive`.

    Between neighbouring doubles there is no such midpoint, and the positive value is the cut-off.
    """
    midpoint = negative / 2 + positive / 2
    candidates = (float(f"{midpoint:.{digits}g}") for digits in range(fewest_digits, 18))
    return next((value for value in candidates if negative < value <= positive), positive)


@dataclass(frozen=True)
class OutOfBag:
    """How a cut-off chosen in a bootstrap draw does on the subjects that the draw missed."""

    resamples: int
    sensitivity: Estimate
    specificity: Estimate
    cutoff_limits: tuple[float, float]


def out_of_bag(
    curve: RocCurve, criterion: Criterion, *, sign: int, resamples: int, confidence: float, context: Context
) -> OutOfBag | None:
    """None where there are too few cases or controls to resample. A score times `sign` is the marker's value.

    Percentiles of the draws would make poor intervals: each draw tests on only a third of the subjects, and all of
    them agree on 100% when no case happens to be missed.
    """
    if min(group_subjects(curve.subjects, curve.is_case)) < FEWEST_TO_RESAMPLE:
        return None
    order = np.argsort(curve.rank, kind="stable")
    rank, is_case, subjects = curve.rank[order], curve.is_case[order], curve.subjects[order]
    starts, scores = np.searchsorted(rank, np.arange(len(curve.scores))), curve.scores[rank]
    blocks = []
    for weights in bootstrap_weights(subjects, is_case, resamples=resamples, stratified=True, context=context):
        cases, controls = weights * is_case, weights * ~is_case
        if len(starts) < len(rank):
            cases, controls = (np.add.reduceat(group, starts, axis=1) for group in (cases, controls))
        cutoffs = _best_cutoffs(curve.scores, cases, controls, criterion)
        missed = weights == 0
        called = missed & (scores >= cutoffs[:, None])
        counts = [(chosen & group).sum(axis=1) for group in (is_case, ~is_case) for chosen in (called, missed)]
        blocks.append(np.column_stack([cutoffs, *counts]))
    draws = np.vstack(blocks)
    cutoffs, tp, n_cases, fp, n_controls = draws[(draws[:, 2] > 0) & (draws[:, 4] > 0)].T
    right = (rank >= optima(curve, criterion)[0]) == is_case
    sensitivity, specificity = (
        expected_proportion(float(shares.mean()), right[group], subjects[group], confidence)
        for shares, group in ((tp / n_cases, is_case), (1 - fp / n_controls, ~is_case))
    )
    return OutOfBag(len(cutoffs), sensitivity, specificity, percentile_limits(sign * cutoffs, confidence))


def _best_cutoffs(scores: Floats, cases: Floats, controls: Floats, criterion: Criterion) -> Floats:
    """Each draw's most sensitive optimum, placed midway between the two drawn scores around it."""
    tp, fp = (counts[:, ::-1].cumsum(axis=1)[:, ::-1] for counts in (cases, controls))
    drawn = cases + controls > 0
    merit = np.where(drawn, criterion.merit(tp, fp, tp[:, :1], fp[:, :1]), -np.inf)
    draws, positions = np.arange(len(merit)), np.arange(len(scores))
    lowest = drawn.argmax(axis=1)
    merit[draws, lowest] = np.finfo(float).min  # calling everyone is the last resort of a draw with one score
    best = merit.argmax(axis=1)
    below = np.maximum(np.where(drawn & (positions < best[:, None]), positions, 0).max(axis=1), lowest)
    midpoints = scores[below] / 2 + scores[best] / 2
    return np.where(midpoints > scores[below], midpoints, scores[best])
