"""Estimating how a pipeline will do on new subjects."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from analysis.stats.estimate import (
    Estimate,
    Flags,
    Floats,
    NotEstimable,
    count_subjects,
    logit_interval,
    percentile_interval,
)
from analysis.stats.performance import Performance, calibration_lines, performance_of
from analysis.stats.pipeline import Pipeline
from analysis.stats.resampling import Context, assign_folds, bootstrap_weights, subject_strata
from analysis.stats.roc import RocCurve, area_under, weighted_areas


@dataclass(frozen=True)
class Validated:
    performance: Performance
    scores: Floats  # for the calibration plot: one for each sample that was tested
    refits: int = 0
    separated_refits: int = 0  # kept, since leaving them out would hide the worst overfitting


def by_bootstrap(
    pipeline: Pipeline, fitted: Floats, *, resamples: int, confidence: float, context: Context
) -> Validated:
    """Harrell's optimism bootstrap, as rms::validate: draws are not stratified.

    Optimism is a refit's performance on its own draw less that on the original samples. Its spread over the draws
    mimics that of apparent less true performance, and so gives the intervals.
    """
    is_case, everyone = pipeline.is_case, np.ones(len(pipeline.is_case))
    blocks = []
    for weights in bootstrap_weights(
        pipeline.subjects, is_case, resamples=resamples, stratified=False, context=context
    ):
        refits = pipeline.refit(weights)
        scores = pipeline.scores(refits.coefficients)
        on_draw, on_original = weighted_areas(scores, is_case, weights, everyone)
        errors = (expit(scores) - is_case) ** 2
        brier_optimism = (errors * weights).sum(axis=1) / weights.sum(axis=1) - errors.mean(axis=1)
        # On its own draw a maximum-likelihood fit has intercept 0 and slope 1, so only the original is needed.
        lines = calibration_lines(scores, is_case)
        blocks.append(
            np.column_stack(
                [on_draw - on_original, brier_optimism, lines.coefficients, lines.converged, refits.converged]
            )
        )
    auc_optimism, brier_optimism, intercepts, slopes, has_line, converged = np.vstack(blocks).T
    scores = pipeline.scores(fitted)
    apparent = performance_of(scores, is_case, pipeline.subjects, confidence)

    def corrected(estimate: Estimate, optimism: Floats) -> Estimate:
        value = float(np.clip(estimate.estimate - optimism.mean(), 0, 1))
        return logit_interval(value, float(optimism.std(ddof=1)), confidence)

    def averaged(draws: Floats) -> Estimate | None:
        draws = draws[has_line > 0]
        return percentile_interval(draws.mean(), draws, confidence) if len(draws) else None

    performance = Performance(
        auc=corrected(apparent.auc, auc_optimism),
        brier=corrected(apparent.brier, brier_optimism),
        calibration_slope=averaged(slopes),
        calibration_intercept=averaged(intercepts),
    )
    return Validated(performance, scores, len(converged), int((converged == 0).sum()))


def by_cross_validation(
    pipeline: Pipeline, *, folds: int, repeats: int, confidence: float, context: Context
) -> Validated:
    """Stratified folds of whole subjects. Each measure, and each of its limits, is averaged over the repeats.

    The AUC compares a case only with controls of its own fold. Pooling folds would compare scores from different
    fits, which pulls the AUC of a weak model below one half.
    """
    is_case, subjects = pipeline.is_case, pipeline.subjects
    _, ever_case = subject_strata(subjects, is_case)
    fewest = int(min(ever_case.sum(), (~ever_case).sum()))
    if fewest < folds:
        raise NotEstimable(
            f"{folds} folds need at least {folds} case subjects and {folds} control subjects, and the smaller group "
            f"has {fewest}. Use fewer folds, or the bootstrap."
        )
    repeated, areas, variances, total, separated = [], [], [], np.zeros(len(is_case)), 0
    for repeat in range(repeats):
        context.progress(repeat / repeats)
        fold_of = assign_folds(subjects, is_case, folds, context.generator(repeat))
        held_out = (fold_of == np.arange(folds)[:, None]).astype(float)
        refits = pipeline.refit(1 - held_out)
        scores = pipeline.scores(refits.coefficients)
        out_of_fold = scores[fold_of, np.arange(len(fold_of))]
        areas.append(weighted_areas(scores, is_case, held_out)[0].mean())
        variances.append(area_under(RocCurve(out_of_fold, is_case, subjects)).variance or 0.0)
        repeated.append(performance_of(out_of_fold, is_case, subjects, confidence))
        total += out_of_fold
        separated += int((~refits.converged).sum())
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
    cases, controls = count_subjects(subjects[is_case]), count_subjects(subjects[~is_case])
    if min(cases, controls) < 2:
        raise NotEstimable(
            f"Testing a model needs at least 2 cases and 2 controls, and the test set has {cases:,} and {controls:,}."
        )
    scores = pipeline.scores(fitted)[tested]
    return Validated(performance_of(scores, is_case, subjects, confidence), scores)
