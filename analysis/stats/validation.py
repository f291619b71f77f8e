"""Estimating how a pipeline will do on new subjects."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from analysis.stats.estimate import (
    Estimate,
    Flags,
    Floats,
    NotEstimable,
    group_subjects,
    logit_interval,
    normal_quantile,
    percentile_limits,
    widened,
)
from analysis.stats.performance import Performance, performance_of
from analysis.stats.pipeline import Pipeline
from analysis.stats.resampling import Context, assign_folds, bootstrap_weights, rows_per_block
from analysis.stats.roc import RocCurve, area_under, weighted_areas
from analysis.stats.solver import fit_lines


@dataclass(frozen=True)
class Validated:
    performance: Performance
    scores: Floats  # for the calibration plot: one for each sample that was tested
    refits: int = 0
    separated_refits: int = 0  # kept, since leaving them out would hide the worst overfitting


class _Draws(NamedTuple):
    """What bootstrap refits showed. A draw that cannot give a measure is absent from it."""

    converged: Flags
    auc_optimism: Floats
    brier_optimism: Floats
    aucs_when_missed: Floats
    intercepts: Floats = np.empty(0)
    slopes: Floats = np.empty(0)
    slopes_when_missed: Floats = np.empty(0)


def by_bootstrap(
    pipeline: Pipeline, fitted: Floats, *, resamples: int, confidence: float, context: Context, calibrate: bool = True
) -> Validated:
    """Harrell's optimism bootstrap, as rms::validate: draws are not stratified.

    Optimism is a refit's performance on its own draw less that on the original samples. Its spread over the draws
    mimics that of apparent less true performance, and so gives the intervals. The correction falls short for a weak
    or crowded model, since the original samples include the draw. So the intervals of AUC and slope also take in
    the same interval around the performance on the samples that each draw missed, which errs the other way.
    """
    is_case, subjects = pipeline.is_case, pipeline.subjects
    blocks = [
        _refit_block(pipeline, weights, calibrate)
        for weights in bootstrap_weights(subjects, is_case, resamples=resamples, stratified=False, context=context)
    ]
    draws = _Draws(*map(np.concatenate, zip(*blocks, strict=True)))
    scores = pipeline.scores(fitted)

    def corrected(apparent: float, optimism: Floats, se: float) -> Estimate:
        return logit_interval(float(np.clip(apparent - optimism.mean(), 0, 1)), se, confidence)

    area = area_under(RocCurve(scores, is_case, subjects))
    auc_se = max(float(draws.auc_optimism.std(ddof=1)), (area.variance or 0.0) ** 0.5)
    auc = corrected(area.auc.estimate, draws.auc_optimism, auc_se)
    if len(draws.aucs_when_missed):
        auc = widened(auc, logit_interval(draws.aucs_when_missed.mean(), auc_se, confidence))
    brier = ((expit(scores) - is_case) ** 2).mean()
    performance = Performance(
        auc=auc,
        brier=corrected(brier, draws.brier_optimism, float(draws.brier_optimism.std(ddof=1))),
        calibration_slope=_averaged(draws.slopes, confidence, when_missed=draws.slopes_when_missed),
        calibration_intercept=_averaged(draws.intercepts, confidence),
    )
    return Validated(performance, scores, len(draws.converged), int((~draws.converged).sum()))


def _refit_block(pipeline: Pipeline, weights: Floats, calibrate: bool) -> _Draws:
    is_case, refits = pipeline.is_case, pipeline.refit(weights)
    scores, everyone, missed = pipeline.scores(refits.coefficients), np.ones_like(weights), (weights == 0) * 1.0
    testable = (missed @ is_case > 0) & (missed @ ~is_case > 0)
    missed[~testable] = 1  # computed with the rest, then dropped
    on_draw, on_original, on_missed = weighted_areas(scores, is_case, weights, everyone, missed)
    errors = (expit(scores) - is_case) ** 2
    brier_optimism = np.vecdot(errors, weights) / weights.sum(axis=1) - errors.mean(axis=1)
    draws = _Draws(refits.converged, on_draw - on_original, brier_optimism, on_missed[testable])
    if not calibrate:
        return draws
    # On its own draw a maximum-likelihood fit has intercept 0 and slope 1, so that needs no regression.
    lines, missed_lines = fit_lines(scores, is_case, everyone), fit_lines(scores, is_case, missed)
    sloped = np.ptp(scores, axis=1) > 1e-6
    intercepts, slopes = lines.coefficients[lines.converged & sloped].T
    when_missed = missed_lines.coefficients[missed_lines.converged & sloped & testable, 1]
    return draws._replace(intercepts=intercepts, slopes=slopes, slopes_when_missed=when_missed)


def _averaged(draws: Floats, confidence: float, when_missed: Floats | None = None) -> Estimate | None:
    """None also where a few draws carry the mean outside the percentiles, as refits with a slope near zero do."""
    if len(draws) < 2:
        return None
    mean, (lower, upper) = float(draws.mean()), percentile_limits(draws, confidence)
    if when_missed is not None and len(when_missed):
        lower -= max(float(np.median(draws) - np.median(when_missed)), 0)
    return Estimate(mean, lower, upper) if lower <= mean <= upper else None


def by_cross_validation(
    pipeline: Pipeline, *, folds: int, repeats: int, confidence: float, context: Context
) -> Validated:
    """Stratified folds of whole subjects. Each measure, and each of its limits, is averaged over the repeats.

    The AUC compares a case only with controls of its own fold. Pooling folds would compare scores from different
    fits, which pulls the AUC of a weak model below one half.

    Folds share their training samples, so variances that take the predictions as fixed are too small, for a weak
    model by half. They are multiplied by 1 + folds / (folds - 1), the correction of Nadeau and Bengio (2003).
    """
    # Every interval below is Wald's on some scale, so a higher nominal level widens each by the same factor.
    confidence = float(2 * ndtr(normal_quantile(confidence) * (1 + folds / (folds - 1)) ** 0.5) - 1)
    is_case, subjects = pipeline.is_case, pipeline.subjects
    fewest = min(group_subjects(subjects, is_case))
    if fewest < folds:
        raise NotEstimable(
            f"{folds} folds need at least {folds} case subjects and {folds} control subjects, and the smaller group "
            f"has {fewest}. Use fewer folds, or the bootstrap."
        )
    areas: list[float] = []
    repeated, variances, total, separated = [], [], np.zeros(len(is_case)), 0
    for repeat in range(repeats):
        fold_of = assign_folds(subjects, is_case, folds, context.generator(repeat))
        out_of_fold = np.empty(len(is_case))
        for first in range(0, folds, per_block := rows_per_block(len(is_case))):
            context.progress((repeat + first / folds) / repeats)
            held_out = fold_of == np.arange(first, min(first + per_block, folds))[:, None]
            refits = pipeline.refit((~held_out).astype(float))
            scores = pipeline.scores(refits.coefficients)
            out_of_fold[held_out.nonzero()[1]] = scores[held_out]
            areas.extend(weighted_areas(scores, is_case, held_out.astype(float))[0])
            separated += int((~refits.converged).sum())
        variances.append(area_under(RocCurve(out_of_fold, is_case, subjects)).variance or 0.0)
        repeated.append(performance_of(out_of_fold, is_case, subjects, confidence))
        total += out_of_fold
    slopes = [item.calibration_slope for item in repeated if item.calibration_slope]
    intercepts = [item.calibration_intercept for item in repeated if item.calibration_intercept]
    performance = Performance(
        auc=logit_interval(float(np.mean(areas)), float(np.mean(variances)) ** 0.5, confidence),
        brier=_mean_of([item.brier for item in repeated]),
        calibration_slope=_mean_of(slopes) if slopes else None,
        calibration_intercept=_mean_of(intercepts) if intercepts else None,
    )
    return Validated(performance, total / repeats, folds * repeats, separated)


def _mean_of(estimates: list[Estimate]) -> Estimate:
    mean = Estimate(float(np.mean([item.estimate for item in estimates])))
    limits = [(item.lower, item.upper) for item in estimates if item.lower is not None]
    if not limits:
        return mean
    lower, upper = np.mean(np.array(limits), axis=0).tolist()
    return replace(mean, lower=lower, upper=upper)


def by_holding_out(pipeline: Pipeline, fitted: Floats, tested: Flags, confidence: float) -> Validated:
    """The frozen fit, scored on samples that it has not seen."""
    is_case, subjects = pipeline.is_case[tested], pipeline.subjects[tested]
    cases, controls = group_subjects(subjects, is_case)
    if min(cases, controls) < 2:
        raise NotEstimable(
            f"Testing a model needs at least 2 cases and 2 controls, and the test set has {cases:,} and {controls:,}."
        )
    scores = pipeline.scores(fitted)[tested]
    return Validated(performance_of(scores, is_case, subjects, confidence), scores)
