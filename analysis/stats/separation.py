"""Finding the predictors that split cases from controls, so that no maximum-likelihood estimate exists."""

import numpy as np
from scipy.optimize import linprog

from analysis.stats.estimate import Flags, Floats, Integers, NotEstimable


def refuse_separation(matrix: Floats, is_case: Flags, positions: dict[str, Integers]) -> None:
    """Raise, naming the predictors, if the data are completely or quasi-completely separated."""

    def separate(predictors: list[str]) -> bool:
        return _is_separated(matrix[:, np.concatenate([[0], *(positions[name] for name in predictors)])], is_case)

    needed = list(positions)
    if not separate(needed):
        return
    if alone := [name for name in positions if separate([name])]:
        cause = (
            f"{', '.join(alone)} {'separates' if len(alone) == 1 else 'each separate'} cases from controls: "
            "beyond some value, or at some level, there are only cases or only controls"
        )
        remedy = "Leave it out of the model; a ROC or cut-off analysis still shows how it performs"
    else:
        for name in positions:
            if separate(others := [other for other in needed if other != name]):
                needed = others
        cause = f"together, {', '.join(needed)} separate cases from controls"
        remedy = "Choose fewer predictors, or add subjects"
    raise NotEstimable(f"Separation: {cause}. The odds ratio is infinite, so no ordinary estimate exists. {remedy}.")


def _is_separated(matrix: Floats, is_case: Flags) -> bool:
    """Whether some score puts no sample on the wrong side and one strictly on the right: Konis (2007)."""
    signed = np.unique(matrix * np.where(is_case, 1.0, -1.0)[:, None], axis=0)
    signed /= np.abs(signed).max(axis=1, keepdims=True)
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return bool(best.success and -best.fun > 1e-6)
