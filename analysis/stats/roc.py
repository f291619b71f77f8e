"""The empirical ROC curve and its area. A higher score always points to a case: callers negate for `lower`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit, ndtr

from analysis.stats.estimate import (
    Estimate,
    Flags,
    Floats,
    Integers,
    NotEstimable,
    count_subjects,
    group_subjects,
    has_repeats,
    logit_interval,
    normal_quantile,
)


class RocCurve:
    """Cases and controls counted at each distinct score. Only equal doubles tie: there is no tolerance."""

    def __init__(self, scores: Floats, is_case: Flags, subjects: Integers) -> None:
        self.is_case, self.subjects = is_case, subjects
        self.n_cases = int(np.count_nonzero(is_case))
        self.n_controls = len(is_case) - self.n_cases
        if not self.n_cases or not self.n_controls:
            raise NotEstimable("A ROC curve needs at least one case and one control.")
        self.scores, self.rank = np.unique(scores, return_inverse=True)
        self.cases = np.bincount(self.rank[is_case], minlength=len(self.scores))
        self.controls = np.bincount(self.rank[~is_case], minlength=len(self.scores))

    @cached_property
    def true_positives(self) -> Integers:
        """Cases at or above each distinct score, then a last zero for the cut-off that calls nobody."""
        return np.append(self.cases[::-1].cumsum()[::-1], 0)

    @cached_property
    def false_positives(self) -> Integers:
        return np.append(self.controls[::-1].cumsum()[::-1], 0)

    def corners(self, most: int) -> Integers:
        """Positions that draw the curve: all, or `most` spread evenly along its length."""
        if len(self.true_positives) <= most:
            return np.arange(len(self.true_positives))
        travelled = 2 - self.true_positives / self.n_cases - self.false_positives / self.n_controls
        positions = np.searchsorted(travelled, np.linspace(0, 2, most))
        return positions[np.append(True, positions[1:] > positions[:-1])]


@dataclass(frozen=True)
class Area:
    auc: Estimate  # with DeLong's interval on the logit scale
    symmetric: Estimate  # with DeLong's interval as pROC prints it
    variance: float | None
    mann_whitney_u: float
    p_value: float | None  # against an AUC of 0.5


def area_under(curve: RocCurve, confidence: float = 0.95) -> Area:
    """The share of case-control pairs in which the case scores higher, a tie counting one half.

    The variance is that of DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44:837-845.
    """
    controls_below = curve.controls.cumsum() - curve.controls / 2
    u = float(curve.cases @ controls_below)
    auc = u / (curve.n_cases * curve.n_controls)
    variance = _delong_variance(curve, auc, controls_below)
    if variance is None:
        return Area(Estimate(auc), Estimate(auc), None, u, None)
    se = variance**0.5
    margin = normal_quantile(confidence) * se
    symmetric = Estimate(auc, max(auc - margin, 0.0), min(auc + margin, 1.0))
    p_value = _clustered_p(auc, se) if has_repeats(curve.subjects) else _mann_whitney_p(curve, u)
    return Area(logit_interval(auc, se, confidence), symmetric, variance, u, p_value)


def _delong_variance(curve: RocCurve, auc: float, controls_below: Floats) -> float | None:
    """Placements are summed within subjects, as in Obuchowski (1997), Biometrics 53:567-578.

    With one sample a subject the cross term vanishes and this is DeLong's variance exactly.
    """
    is_case, subjects = curve.is_case, curve.subjects
    with_case, with_control = group_subjects(subjects, is_case)
    if min(with_case, with_control) < 2:
        return None
    if len(curve.scores) == 1 or auc in (0, 1):
        return 0.0
    cases_above = curve.true_positives[:-1] - curve.cases / 2
    case_placements, control_placements = controls_below / curve.n_controls - auc, cases_above / curve.n_cases - auc
    size = int(subjects.max()) + 1
    of_cases = np.bincount(subjects[is_case], case_placements[curve.rank[is_case]], size) / curve.n_cases
    of_controls = np.bincount(subjects[~is_case], control_placements[curve.rank[~is_case]], size) / curve.n_controls
    everyone = count_subjects(subjects)
    within_groups = with_case / (with_case - 1) * (of_cases @ of_cases)
    within_groups += with_control / (with_control - 1) * (of_controls @ of_controls)
    variance = float(within_groups + 2 * everyone / (everyone - 1) * (of_cases @ of_controls))
    # Where every subject shows the same pattern the terms cancel, and what is left is rounding error.
    return variance if variance > 1e-12 * within_groups + 1e-30 else 0.0


def _mann_whitney_p(curve: RocCurve, u: float) -> float | None:
    """Two-sided, by the normal approximation with tie and continuity corrections, as R's wilcox.test."""
    if len(curve.scores) == 1:
        return None
    pairs, n = curve.n_cases * curve.n_controls, len(curve.is_case)
    ties = (curve.cases + curve.controls).astype(float)
    spread = np.sqrt(pairs / 12 * (n + 1 - (ties**3 - ties).sum() / (n * (n - 1))))
    return float(2 * ndtr(-max(abs(u - pairs / 2) - 0.5, 0) / spread))


def _clustered_p(auc: float, se: float) -> float | None:
    """Mann-Whitney assumes independent samples, so repeated ones get the test that matches the interval."""
    return float(2 * ndtr(-abs(logit(auc)) * auc * (1 - auc) / se)) if se else None


def weighted_areas(scores: Floats, is_case: Flags, *weightings: Floats) -> list[Floats]:
    """The AUC of each row of `scores`, under each weighting of the samples. One sort serves them all."""
    order = np.argsort(scores, axis=1)
    order += np.arange(len(scores))[:, None] * scores.shape[1]
    ordered, case_in_order = scores.take(order), np.broadcast_to(is_case, scores.shape).take(order)
    # Every row opens with a new score, so runs of ties never span two rows.
    opens = np.ones(scores.shape, dtype=bool)
    opens[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    tied = not opens.all()
    if tied:
        starts = np.flatnonzero(opens)
        run = opens.cumsum().reshape(scores.shape) - 1
        first, last = starts[run], np.append(starts[1:], scores.size)[run] - 1
    areas = []
    for weighting in weightings:
        weights = np.broadcast_to(weighting, scores.shape).take(order)
        cases = weights * case_in_order
        controls = weights - cases
        up_to = controls.cumsum(axis=1)
        beaten = ((up_to - controls).take(first) + up_to.take(last)) / 2 if tied else up_to
        areas.append(np.vecdot(cases, beaten) / (cases.sum(axis=1) * up_to[:, -1]))
    return areas
