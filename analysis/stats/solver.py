"""The one batched solver: Newton's method for many logistic regressions at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from analysis.stats.estimate import Flags, Floats

MOST_STEPS = 30
MOST_HALVINGS = 30
TOLERANCE = 1e-6  # of the last step; convergence is quadratic, so the error left is about its square
LARGEST_PRODUCT_TABLE = 20_000_000  # cells


@dataclass(frozen=True)
class Fits:
    coefficients: Floats  # fits x terms
    converged: Flags  # a separated resample never converges: its coefficients keep growing


class _Design:
    """One matrix (samples x terms) that all fits share, or one for each (fits x samples x terms)."""

    def __init__(self, matrix: Floats, n_fits: int) -> None:
        self.matrix, self.shared = matrix, matrix.ndim == 2
        self.products = None
        if self.shared and n_fits > 1 and matrix.size * matrix.shape[1] <= LARGEST_PRODUCT_TABLE:
            # With the columns' products tabled, every fit's Hessian comes from one matrix product.
            self.products = (matrix[:, :, None] * matrix[:, None, :]).reshape(len(matrix), -1)

    def predictors(self, fits: Flags, coefficients: Floats) -> Floats:
        return coefficients @ self.matrix.T if self.shared else (self.matrix[fits] @ coefficients[:, :, None])[..., 0]

    def newton_step(self, fits: Flags, residuals: Floats, variances: Floats) -> Floats:
        matrix = self.matrix if self.shared else self.matrix[fits]
        terms = matrix.shape[-1]
        gradients = residuals @ matrix if self.shared else (residuals[:, None, :] @ matrix)[:, 0]
        if self.products is None:
            hessians = (matrix.swapaxes(-1, -2) * variances[:, None, :]) @ matrix
        else:
            hessians = (variances @ self.products).reshape(-1, terms, terms)
        # A level that a resample lacks leaves the Hessian singular. Damping it does not move the optimum.
        diagonal = np.arange(terms)
        hessians[:, diagonal, diagonal] = hessians[:, diagonal, diagonal] * (1 + 1e-12) + 1e-100
        return np.linalg.solve(hessians, gradients[:, :, None])[..., 0].astype(float)


def fit_logistic(matrix: Floats, is_case: Flags, weights: Floats, *, offset: Floats | float = 0.0) -> Fits:
    """Maximum likelihood, once for each row of `weights`. The matrix includes its own column of ones."""
    design, against = _Design(matrix, len(weights)), np.where(is_case, -1.0, 1.0)
    coefficients = np.zeros((len(weights), matrix.shape[-1]))

    def evaluate(fits: Flags) -> tuple[Floats, Floats]:
        # The probability of the wrong outcome keeps its precision where that of the right one rounds to 1.
        wrong = expit(against * (design.predictors(fits, coefficients[fits]) + offset))
        return wrong, -(weights[fits] * np.log1p(-np.minimum(wrong, 1 - 1e-16))).sum(axis=1)

    active = np.ones(len(weights), dtype=bool)
    wrong, loss = evaluate(active)
    steps = np.zeros_like(coefficients)
    for _ in range(MOST_STEPS):
        weighted = weights[active] * wrong[active]
        steps[active] = design.newton_step(active, -against * weighted, weighted * (1 - wrong[active]))
        coefficients[active] += steps[active]
        active &= (np.abs(steps) > TOLERANCE * (1 + np.abs(coefficients))).any(axis=1)
        if not active.any():
            break
        previous, overshot = loss.copy(), active.copy()
        for _ in range(MOST_HALVINGS):
            wrong[overshot], loss[overshot] = evaluate(overshot)
            overshot &= loss > previous + 1e-9 * (1 + previous)
            if not overshot.any():
                break
            steps[overshot] /= 2
            coefficients[overshot] -= steps[overshot]
    return Fits(coefficients, ~active)
