"""What a two-by-two table says of a test."""

from dataclasses import dataclass
from math import log, sqrt

from analysis.stats.estimate import (
    Estimate,
    Flags,
    Integers,
    count_subjects,
    has_repeats,
    normal_quantile,
    ratio_from_log,
    se_of_mean,
    widened,
)


@dataclass(frozen=True)
class ConfusionMatrix:
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(cls, called: Flags, is_case: Flags) -> "ConfusionMatrix":
        tp, fp = int((called & is_case).sum()), int((called & ~is_case).sum())
        return cls(tp=tp, fp=fp, fn=int(is_case.sum()) - tp, tn=int((~is_case).sum()) - fp)


@dataclass(frozen=True)
class Accuracy:
    """A measure is None where its denominator is zero."""

    table: ConfusionMatrix
    sensitivity: Estimate
    specificity: Estimate
    false_positive_rate: Estimate
    false_negative_rate: Estimate
    accuracy: Estimate
    prevalence: float  # what the predictive values assume: the stated one, or else the sample's share of cases
    ppv: Estimate | None
    npv: Estimate | None
    lr_positive: Estimate | None
    lr_negative: Estimate | None
    diagnostic_odds_ratio: Estimate | None


@dataclass(frozen=True)
class _Share:
    """A proportion, and the number of independent samples that it is worth."""

    value: float
    size: float

    def interval(self, confidence: float) -> Estimate:
        """Wilson's, because a Wald interval shrinks to a point when every case is detected."""
        z2 = normal_quantile(confidence) ** 2 / self.size
        centre = (self.value + z2 / 2) / (1 + z2)
        margin = sqrt(z2 * self.value * (1 - self.value) + z2 * z2 / 4) / (1 + z2)
        lower = 0.0 if self.value == 0 else centre - margin
        return Estimate(self.value, lower, 1.0 if self.value == 1 else centre + margin)

    def complement(self) -> "_Share":
        return _Share(1 - self.value, self.size)

    def with_half_added(self) -> "_Share":
        return _Share((self.value * self.size + 0.5) / (self.size + 1), self.size + 1)


def _share(hits: Flags, subjects: Integers) -> _Share:
    value, size = float(hits.mean()), float(len(hits))
    if has_repeats(subjects):
        # The effective size of Rao and Scott (1992), Biometrics 48:577-585, never above the number of samples.
        se = se_of_mean(hits.astype(float), subjects)
        size = min(size, value * (1 - value) / se**2) if se > 1e-12 else count_subjects(subjects)
    return _Share(value, size)


def proportion(hits: Flags, subjects: Integers, confidence: float) -> Estimate | None:
    return _share(hits, subjects).interval(confidence) if len(hits) else None


def expected_proportion(expected: float, hits: Flags, subjects: Integers, confidence: float) -> Estimate:
    """A validated share, whose interval spans Wilson's around it and around the apparent share of `hits`."""
    apparent = _share(hits, subjects)
    return widened(_Share(expected, apparent.size).interval(confidence), apparent.interval(confidence))


def accuracy_of(
    called: Flags, is_case: Flags, subjects: Integers, *, prevalence: float | None = None, confidence: float = 0.95
) -> Accuracy:
    """Needs at least one case and one control. Ratios use the log method of Simel, Samsa and Matchar (1991)."""
    detected = _share(called[is_case], subjects[is_case])
    cleared = _share(~called[~is_case], subjects[~is_case])
    if prevalence is None:
        ppv = proportion(is_case[called], subjects[called], confidence)
        npv = proportion(~is_case[~called], subjects[~called], confidence)
    else:
        ppv = _predictive_value(detected, cleared.complement(), prevalence, confidence)
        npv = _predictive_value(cleared, detected.complement(), 1 - prevalence, confidence)
    return Accuracy(
        table=ConfusionMatrix.of(called, is_case),
        sensitivity=detected.interval(confidence),
        specificity=cleared.interval(confidence),
        false_positive_rate=cleared.complement().interval(confidence),
        false_negative_rate=detected.complement().interval(confidence),
        accuracy=_share(called == is_case, subjects).interval(confidence),
        prevalence=float(is_case.mean()) if prevalence is None else prevalence,
        ppv=ppv,
        npv=npv,
        lr_positive=_ratio(detected, cleared.complement(), confidence),
        lr_negative=_ratio(detected.complement(), cleared, confidence),
        diagnostic_odds_ratio=_odds_ratio(detected, cleared, confidence),
    )


def _ratio(top: _Share, bottom: _Share, confidence: float) -> Estimate | None:
    if bottom.value == 0:
        return None
    estimate = top.value / bottom.value
    if top.value == 0 or top.value == bottom.value == 1:
        # The log method has no variance here, so the limits alone come from half a sample added to each cell.
        padded = _ratio(top.with_half_added(), bottom.with_half_added(), confidence)
        return padded and Estimate(estimate, padded.lower if estimate else 0.0, padded.upper)
    variance = sum((1 - share.value) / (share.value * share.size) for share in (top, bottom))
    return ratio_from_log(log(estimate), sqrt(variance), confidence)


def _odds_ratio(detected: _Share, cleared: _Share, confidence: float) -> Estimate | None:
    if 1 in (detected.value, cleared.value):
        return None
    if 0 in (detected.value, cleared.value):
        return Estimate(0.0)
    log_odds = sum(log(share.value / (1 - share.value)) for share in (detected, cleared))
    variance = sum(1 / (share.size * share.value * (1 - share.value)) for share in (detected, cleared))
    return ratio_from_log(log_odds, sqrt(variance), confidence)


def _predictive_value(right: _Share, wrong: _Share, prior: float, confidence: float) -> Estimate | None:
    """A likelihood ratio and its limits passed through Bayes' theorem: Mercaldo, Lau and Zhou (2007)."""

    def posterior(ratio: float | None) -> float | None:
        return None if ratio is None else ratio * prior / (ratio * prior + 1 - prior)

    if right.value == wrong.value == 0:
        return None
    estimate = right.value * prior / (right.value * prior + wrong.value * (1 - prior))
    ratio = _ratio(right, wrong, confidence) or _ratio(right.with_half_added(), wrong.with_half_added(), confidence)
    return ratio and Estimate(estimate, posterior(ratio.lower), 1.0 if estimate == 1 else posterior(ratio.upper))
