import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from analysis.stats.resampling import Context, assign_folds, bootstrap_weights, hold_out
from tests.analysis.stats.samples import CONTEXT, IS_CASE, SUBJECTS

samples = st.lists(st.tuples(st.integers(0, 15), st.booleans()), min_size=1, max_size=40).map(
    lambda rows: tuple(map(np.array, zip(*rows, strict=True)))
)


def draws(stratified, context=CONTEXT):
    return np.vstack(list(bootstrap_weights(SUBJECTS, IS_CASE, resamples=600, stratified=stratified, context=context)))


@given(samples, st.integers(2, 5))
def test_no_subject_straddles_folds_and_every_fold_gets_what_there_is_enough_of(sample, folds):
    subjects, is_case = sample
    fold_of = assign_folds(subjects, is_case, folds, CONTEXT.generator(0))
    assert len(set(zip(subjects, fold_of, strict=True))) == len(set(subjects))
    for group in (is_case, ~is_case):
        assert len(set(fold_of[group])) == min(folds, len(set(subjects[group])))


@given(samples)
def test_no_subject_is_both_held_out_and_kept(sample):
    held = hold_out(*sample, 0.4, CONTEXT.generator(0))
    assert not set(sample[0][held]) & set(sample[0][~held])


def test_the_share_held_out_applies_to_each_group():
    is_case = np.arange(50) < 10
    held = hold_out(np.arange(50), is_case, 0.3, CONTEXT.generator(0))
    assert (held[is_case].sum(), held[~is_case].sum()) == (3, 12)


def test_a_draw_takes_nine_whole_subjects_and_has_both_outcomes():
    weights = draws(stratified=False)
    by_subject = weights[:, np.unique(SUBJECTS, return_index=True)[1]]
    assert (weights == by_subject[:, SUBJECTS]).all()
    assert (by_subject.sum(axis=1) == 9).all()
    assert min((weights @ IS_CASE).min(), (weights @ ~IS_CASE).min()) > 0


def test_a_stratified_draw_keeps_the_number_of_subjects_of_each_sort():
    by_subject = draws(stratified=True)[:, np.unique(SUBJECTS, return_index=True)[1]]
    for stratum in ([0, 2, 8], [1, 3, 6], [4, 5, 7]):
        assert (by_subject[:, stratum].sum(axis=1) == 3).all()


def test_the_seed_fixes_the_draws_and_each_block_reports_progress():
    reported = []
    assert (draws(True, Context(1, reported.append).part(1, 2)) == draws(True)).all()
    assert (draws(True, Context(2)) != draws(True)).any()
    assert reported == [(1 + done / 600) / 2 for done in (0, 250, 500)]
