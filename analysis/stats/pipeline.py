"""From predictors to a score, defined once for fitting and for every kind of validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis.stats.estimate import Flags, Floats, Integers, NotEstimable, group_subjects
from analysis.stats.resampling import Context
from analysis.stats.separation import refuse_joint_separation, refuse_separation_by_one
from analysis.stats.solver import Fits, fit_logistic

Transform = Literal["log2", "log10", "ln"]
TRANSFORMS = {"log2": np.log2, "log10": np.log10, "ln": np.log}
MOST_COEFFICIENTS = 100
FARTHEST = 1e30  # in interquartile ranges from the median; products of such values must still fit in a double


@dataclass(frozen=True)
class Term:
    """One predictor as the model sees it: a number, perhaps transformed, or levels against a reference."""

    column: str
    transform: Transform | None = None
    reference: str | None = None
    levels: tuple[str, ...] = ()  # without the reference

    @property
    def name(self) -> str:
        return f"{self.transform}({self.column})" if self.transform else self.column

    @property
    def coefficient_names(self) -> list[str]:
        return [self.name] if self.reference is None else [f"{self.column}={level}" for level in self.levels]

    def encode(self, values: np.ndarray) -> Floats:
        if self.reference is not None:
            return (values[:, None] == np.array(self.levels, dtype=object)).astype(float)
        if self.transform is None:
            return values[:, None]
        if unusable := int((values <= 0).sum()):
            raise NotEstimable(
                f"{self.column} is zero or negative in {unusable:,} of the samples, and such a value has no "
                "logarithm. Leave out the transform, or correct those values (to '<LOD', if that is what they mean)."
            )
        return TRANSFORMS[self.transform](values)[:, None]


class Pipeline:
    """Encode, then fit by maximum likelihood. Only `refit` learns from outcomes, and every resample calls it.

    Columns are centred and scaled for the arithmetic alone, which changes no fitted probability.
    """

    def __init__(self, terms: Sequence[Term], values: Sequence[np.ndarray], is_case: Flags, subjects: Integers) -> None:
        self.terms, self.is_case, self.subjects = tuple(terms), is_case, subjects
        self.names = ["intercept", *(name for term in terms for name in term.coefficient_names)]
        if len(self.names) - 1 > MOST_COEFFICIENTS:
            raise NotEstimable(
                f"These predictors need {len(self.names) - 1:,} coefficients, and the limit is {MOST_COEFFICIENTS}. "
                "Choose fewer predictors, or ones with fewer levels."
            )
        parts = [term.encode(column) for term, column in zip(terms, values, strict=True)]
        ends = np.cumsum([1, *(part.shape[1] for part in parts)])
        self.positions = {term.column: np.arange(ends[i], ends[i + 1]) for i, term in enumerate(terms)}
        self.encoded = np.hstack([np.ones((len(is_case), 1)), *parts])
        # Quartiles, because one extreme concentration would squeeze all the others together.
        lower, self.centre, upper = np.quantile(self.encoded, [0.25, 0.5, 0.75], axis=0)
        self.spread = np.where(upper > lower, upper - lower, np.ptp(self.encoded, axis=0))
        self.spread[self.spread == 0], self.centre[0] = 1, 0
        if (extreme := np.ptp(self.encoded, axis=0) / FARTHEST > self.spread).any():
            raise NotEstimable(
                f"{self.names[int(extreme.argmax())]} has values too far from the rest to compute with. Check them, "
                "or use a log transform."
            )
        self.matrix = np.asfortranarray((self.encoded - self.centre) / self.spread)

    def fit(self, context: Context, rows: Flags | None = None) -> Floats:
        """Coefficients on the scale of `matrix`, or the reason why these rows have no ordinary estimate."""
        chosen = slice(None) if rows is None else rows
        matrix, is_case = self.matrix[chosen], self.is_case[chosen]
        self._refuse_too_few(is_case, self.subjects[chosen])
        self._refuse_unseen_levels(self.encoded[chosen])
        self._refuse_redundancy(matrix)
        refuse_separation_by_one(self.encoded[chosen], is_case, self.positions)
        fits = fit_logistic(matrix, is_case)
        if not fits.converged[0]:
            refuse_joint_separation(matrix, is_case, self.positions, context)
            # An estimate exists, then, but one near separation lies many steps away.
            fits = fit_logistic(matrix, is_case, most_steps=200)
        if not fits.converged[0]:
            raise NotEstimable(
                "The model did not converge, which happens when a predictor has a few extreme values or two "
                "predictors are nearly the same. Try a log transform, or leave one out."
            )
        return fits.coefficients[0]

    def refit(self, weights: Floats) -> Fits:
        """One fit for each row of weights.

        Each starts from zero. Where a resample leaves a coefficient open (separation, an absent level), a start at
        the full fit would be remembered, and with it the samples that this fit must not see.
        """
        return fit_logistic(self.matrix, self.is_case, weights)

    def scores(self, coefficients: Floats) -> Floats:
        """Log odds of each sample, for one fit or a row of them.

        Summed term by term: a matrix product may round equal samples differently, and so break their tie.
        """
        total = np.zeros((*coefficients.shape[:-1], len(self.matrix)))
        for position, column in enumerate(self.matrix.T):
            total += coefficients[..., position, None] * column
        return total

    @property
    def to_own_units(self) -> Floats:
        """The linear map from coefficients of `matrix` to coefficients of the predictors in their own units."""
        mapping = np.diag(1 / self.spread)
        mapping[0, 1:] = -self.centre[1:] / self.spread[1:]
        return mapping

    def _refuse_too_few(self, is_case: Flags, subjects: Integers) -> None:
        cases, controls = group_subjects(subjects, is_case)
        needed = max(len(self.names) - 1, 2)
        if min(cases, controls) < needed:
            raise NotEstimable(
                f"This model needs at least {needed} cases and {needed} controls to be fitted on, and there are "
                f"{cases:,} and {controls:,}. Choose fewer predictors, or ones with fewer gaps."
            )

    def _refuse_unseen_levels(self, encoded: Floats) -> None:
        for term in self.terms:
            if term.reference is None:
                continue
            counts = encoded[:, self.positions[term.column]].sum(axis=0).tolist()
            for level, count in zip((term.reference, *term.levels), (len(encoded) - sum(counts), *counts), strict=True):
                if not count:
                    raise NotEstimable(
                        f"Some test samples have the {term.column} “{level}” and no training sample does, so the model "
                        f"cannot score them. Leave out {term.column}, or keep only the levels that both groups have."
                    )

    def _refuse_redundancy(self, matrix: Floats) -> None:
        for name, column in zip(self.names[1:], matrix.T[1:], strict=True):
            if np.ptp(column) == 0:
                raise NotEstimable(f"{name} is the same in every sample that the model is fitted on. Leave it out.")
        # Rows are scaled too, or one sample that is extreme in two predictors would make them look alike.
        matrix = matrix / np.abs(matrix).max(axis=1, keepdims=True)
        novelty = np.abs(np.diag(np.linalg.qr(matrix / np.linalg.norm(matrix, axis=0), mode="r")))
        if novelty.min() < 1e-9:
            name = self.names[int((novelty < 1e-9).argmax())]
            raise NotEstimable(f"{name} follows exactly from the other predictors, so it adds nothing. Leave it out.")
