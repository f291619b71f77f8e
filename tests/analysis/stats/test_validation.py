import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, roc_auc_score

from analysis.stats.estimate import NotEstimable
from analysis.stats.performance import performance_of
from analysis.stats.resampling import Context, assign_folds, bootstrap_weights
from analysis.stats.validation import by_bootstrap, by_cross_validation, by_holding_out
from tests.analysis.stats.samples import CONTEXT, IS_CASE, VALUES, pipeline_of, wisconsin

MALIGNANT, COLUMNS = wisconsin()
MATRIX, SUBJECTS = sm.add_constant(np.column_stack(list(COLUMNS.values()))), np.arange(len(MALIGNANT))


def fitted_on(rows):
    return MATRIX @ sm.Logit(MALIGNANT[rows], MATRIX[rows]).fit(disp=False).params


def measures(scores, rows):
    is_case, scores = MALIGNANT[rows], scores[rows]
    line = sm.Logit(is_case, sm.add_constant(scores)).fit(disp=False).params
    return np.array([roc_auc_score(is_case, scores), brier_score_loss(is_case, expit(scores)), *line])


def estimates(validated):
    found = validated.performance
    return [item.estimate for item in (found.auc, found.brier, found.calibration_intercept, found.calibration_slope)]


def noise(seed):
    columns = np.random.default_rng(seed).normal(size=(10, 100))
    return pipeline_of(np.arange(100) < 50, **{f"m{index}": column for index, column in enumerate(columns)})


def test_the_bootstrap_equals_a_plain_loop_over_the_same_draws():
    [draws] = bootstrap_weights(SUBJECTS, MALIGNANT, resamples=20, stratified=False, context=CONTEXT)
    optimism = []
    for weights in draws.astype(int):
        scores = fitted_on(rows := np.repeat(SUBJECTS, weights))
        optimism.append(measures(scores, rows) - measures(scores, SUBJECTS))
    pipeline = pipeline_of(MALIGNANT, **COLUMNS)
    found = by_bootstrap(pipeline, pipeline.fit(CONTEXT), resamples=20, confidence=0.95, context=CONTEXT)
    assert estimates(found) == pytest.approx(measures(fitted_on(SUBJECTS), SUBJECTS) - np.mean(optimism, axis=0))


def test_cross_validation_equals_a_plain_loop_over_the_same_folds():
    fold_of, pooled, areas = assign_folds(SUBJECTS, MALIGNANT, 5, CONTEXT.generator(0)), np.empty(len(SUBJECTS)), []
    for fold in range(5):
        held = fold_of == fold
        pooled[held] = fitted_on(~held)[held]
        areas.append(roc_auc_score(MALIGNANT[held], pooled[held]))
    found = by_cross_validation(pipeline_of(MALIGNANT, **COLUMNS), folds=5, repeats=1, confidence=0.95, context=CONTEXT)
    assert estimates(found) == pytest.approx([np.mean(areas), *measures(pooled, SUBJECTS)[1:]])
    # With five folds the variance grows by 1 + 5/4, and so the width by 1.5.
    widths = [
        logit(item.brier.upper) - logit(item.brier.lower)
        for item in (found.performance, performance_of(pooled, MALIGNANT, SUBJECTS, 0.95))
    ]
    assert widths[0] == pytest.approx(1.5 * widths[1])


def test_held_out_samples_are_scored_by_the_fit_to_the_others():
    pipeline, tested = pipeline_of(MALIGNANT, **COLUMNS), SUBJECTS % 3 == 0
    found = by_holding_out(pipeline, pipeline.fit(CONTEXT, ~tested), tested, 0.95)
    assert estimates(found) == pytest.approx(measures(fitted_on(~tested), tested))


def test_pure_noise_is_seldom_called_better_than_chance():
    # 30 data sets: the mean AUC has a standard error of 0.013, and a 95% interval should miss once or twice.
    corrected, crossed = [], []
    for seed in range(30):
        pipeline, options = noise(seed), {"confidence": 0.95, "context": Context(seed)}
        corrected.append(by_bootstrap(pipeline, pipeline.fit(CONTEXT), resamples=100, calibrate=False, **options))
        crossed.append(by_cross_validation(pipeline, folds=5, repeats=2, **options))
    assert np.mean([item.performance.auc.estimate for item in crossed]) == pytest.approx(0.5, abs=0.04)
    for results in (corrected, crossed):
        assert sum(item.performance.auc.lower > 0.5 for item in results) <= 4


def test_subjects_that_are_all_both_case_and_control_can_be_cross_validated():
    is_case = np.arange(40) % 2 == 0
    pipeline = pipeline_of(is_case, np.arange(40) // 2, marker=np.arange(40) // 2 + 8.5 * is_case)
    found = by_cross_validation(pipeline, folds=20, repeats=1, confidence=0.95, context=CONTEXT)
    assert found.performance.auc.estimate == 1  # each fold is one subject, whose case sample is the higher


def test_more_folds_than_cases_are_refused():
    with pytest.raises(NotEstimable, match="smaller group has 9"):
        by_cross_validation(pipeline_of(IS_CASE, marker=VALUES), folds=10, repeats=1, confidence=0.95, context=CONTEXT)
