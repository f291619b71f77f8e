"""The one batched solver: Newton's method for many logistic regressions at once."""

from dataclasses import dataclass

import numpy as np

from analysis.stats.estimate import Flags, Floats

USUAL_STEPS = 30
STEPS_PER_DECADE = 6  # a step moves an outlying sample's log odds by about one, until it stops ruling the Hessian
MOST_HALVINGS = 100
TOLERANCE = 1e-6  # of the last step; convergence is quadratic, so the error left is about its square
LOG_ODDS_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Fits:
    coefficients: Floats  # fits x terms
    converged: Flags  # a separated resample never converges: its coefficients keep growing
    log_likelihoods: Floats


class _SharedMatrix:
    """One matrix (samples x terms) for all fits."""

    def __init__(self, matrix: Floats, n_fits: int) -> None:
        self.columns = np.ascontiguousarray(matrix.T)
        self.n_terms, self.reach = len(self.columns), float(np.abs(self.columns).max())
        # With the columns' products tabled, every Hessian comes from one matrix product. That pays for many fits.
        self.pairs = np.triu_indices(self.n_terms)
        self.products = None
        if n_fits > self.n_terms:
            self.products = self.columns[self.pairs[0]] * self.columns[self.pairs[1]]

    def log_odds(self, fits: Flags, coefficients: Floats) -> Floats:
        return coefficients @ self.columns

    def derivatives(self, fits: Flags, residuals: Floats, variances: Floats) -> tuple[Floats, Floats]:
        hessians = np.empty((len(variances), self.n_terms, self.n_terms))
        if self.products is None:
            for hessian, root in zip(hessians, np.sqrt(variances), strict=True):
                scaled = self.columns * root
                hessian[:] = scaled @ scaled.T
        else:
            first, second = self.pairs
            hessians[:, first, second] = hessians[:, second, first] = variances @ self.products.T
        return residuals @ self.columns.T, hessians


class _Lines:
    """An intercept and one predictor, which differs between fits (fits x samples)."""

    def __init__(self, predictors: Floats) -> None:
        self.predictors = predictors
        self.n_terms, self.reach = 2, float(np.abs(predictors).max())

    def log_odds(self, fits: Flags, coefficients: Floats) -> Floats:
        return coefficients[:, :1] + coefficients[:, 1:] * self.predictors[fits]

    def derivatives(self, fits: Flags, residuals: Floats, variances: Floats) -> tuple[Floats, Floats]:
        predictors = self.predictors[fits]
        cross, square = np.vecdot(variances, predictors), np.vecdot(variances * predictors, predictors)
        hessians = np.column_stack([variances.sum(axis=1), cross, cross, square]).reshape(-1, 2, 2)
        return np.column_stack([residuals.sum(axis=1), np.vecdot(residuals, predictors)]), hessians


def fit_logistic(
    matrix: Floats,
    is_case: Flags,
    weights: Floats | None = None,
    *,
    offset: Floats | float = 0,
    most_steps: int = USUAL_STEPS,
) -> Fits:
    """Maximum likelihood, once for each row of `weights`. The matrix includes its own column of ones."""
    weights = np.ones((1, len(is_case))) if weights is None else weights
    return _newton(_SharedMatrix(matrix, len(weights)), is_case, weights, offset, most_steps)


def fit_lines(predictors: Floats, is_case: Flags, weights: Floats) -> Fits:
    """The intercept and slope of the outcome on each row of predictors, under that row of weights."""
    return _newton(_Lines(predictors), is_case, weights, 0, USUAL_STEPS)


def _newton(
    design: _SharedMatrix | _Lines, is_case: Flags, weights: Floats, offset: Floats | float, most_steps: int
) -> Fits:
    against = np.where(is_case, -1.0, 1.0)
    coefficients = np.zeros((len(weights), design.n_terms))
    steps, diagonal = np.zeros_like(coefficients), np.arange(design.n_terms)
    residuals, variances, loss = np.empty(weights.shape), np.empty(weights.shape), np.empty(len(weights))

    def evaluate(fits: Flags) -> None:
        rows = slice(None) if fits.all() else fits
        # In terms of the wrong outcome, whose probability keeps its precision where the right one's rounds to 1.
        wrong_odds = (design.log_odds(fits, coefficients[rows]) + offset) * against
        lesser = np.exp(-np.minimum(np.abs(wrong_odds), 300))  # any smaller, and denormals slow everything down
        weighted = weights[rows] / (total := 1 + lesser)
        residuals[rows] = np.maximum(lesser, wrong_odds > 0) * weighted * -against
        variances[rows] = weighted * lesser / total
        loss[rows] = np.vecdot(weights[rows], np.maximum(wrong_odds, 0) + np.log(total))

    def still_moving(fits: Flags) -> Flags:
        # Judged on every sample's log odds too: beside a huge concentration, even a step of 1e-12 is a long way.
        moving = fits & (np.abs(steps) > TOLERANCE * (1 + np.abs(coefficients))).any(axis=1)
        if (settled := fits & ~moving).any():
            moved, log_odds = (np.abs(design.log_odds(settled, rows[settled])) for rows in (steps, coefficients))
            moving[settled] = (moved > LOG_ODDS_TOLERANCE * (1 + log_odds)).any(axis=1)
        return moving

    active = np.ones(len(weights), dtype=bool)
    evaluate(active)
    for _ in range(most_steps + int(STEPS_PER_DECADE * np.log10(max(design.reach / 100, 1)))):
        gradients, hessians = design.derivatives(active, residuals[active], variances[active])
        # A level that a resample lacks leaves the Hessian singular. Damping it does not move the optimum.
        hessians[:, diagonal, diagonal] = hessians[:, diagonal, diagonal] * (1 + 1e-12) + 1e-200
        steps[active] = np.linalg.solve(hessians, gradients[:, :, None])[..., 0]
        coefficients[active] += steps[active]
        active = still_moving(active)
        if not active.any():
            break
        previous, overshot = loss.copy(), active.copy()
        for _ in range(MOST_HALVINGS):
            evaluate(overshot)
            overshot &= loss > previous + 1e-9 * (1 + previous)
            if not overshot.any():
                break
            steps[overshot] /= 2
            coefficients[overshot] -= steps[overshot]
    return Fits(coefficients, ~active, -loss)
