"""Finding the predictors that split cases from controls, so that no maximum-likelihood estimate exists."""

import numpy as np
from scipy.optimize import linprog

from analysis.stats.estimate import Flags, Floats, Integers, NotEstimable
from analysis.stats.resampling import Context

NO_ESTIMATE = "The odds ratio is infinite, so no ordinary estimate exists."


def refuse_separation_by_one(encoded: Floats, is_case: Flags, positions: dict[str, Integers]) -> None:
    """Raise, naming them, if some predictors each separate alone. Values are only compared, so this is exact."""

    def separates(columns: Floats) -> bool:
        if columns.shape[1] > 1:
            columns = np.column_stack([columns, ~columns.any(axis=1)])  # the reference level
        cases, controls = columns[is_case], columns[~is_case]
        return bool(((cases.min(axis=0) >= controls.max(axis=0)) | (cases.max(axis=0) <= controls.min(axis=0))).any())

    if alone := [name for name, position in positions.items() if separates(encoded[:, position])]:
        raise NotEstimable(
            f"Separation: {', '.join(alone)} {'separates' if len(alone) == 1 else 'each separate'} cases from "
            f"controls: beyond some value, or at some level, there are only cases or only controls. {NO_ESTIMATE} "
            "Leave such a predictor out, or merge a rare level with another. A ROC or cut-off analysis still shows "
            "how a marker performs."
        )


def refuse_joint_separation(matrix: Floats, is_case: Flags, positions: dict[str, Integers], context: Context) -> None:
    """Raise if several predictors separate together, naming a set from which none can be spared."""

    def separate(predictors: list[str]) -> bool:
        context.progress(0)
        columns = np.concatenate([[0], *(positions[name] for name in predictors)])
        return len(predictors) > 1 and _is_separated(matrix[:, columns], is_case)

    needed = list(positions)
    if not separate(needed):
        return
    for name in positions:
        if separate(others := [other for other in needed if other != name]):
            needed = others
    raise NotEstimable(
        f"Separation: together, {', '.join(needed)} separate cases from controls. {NO_ESTIMATE} "
        "Choose fewer predictors, or add subjects."
    )


def _is_separated(matrix: Floats, is_case: Flags) -> bool:
    """Whether some score puts no sample on the wrong side and one strictly on the right: Konis (2007)."""
    signed = np.unique(matrix * np.where(is_case, 1.0, -1.0)[:, None], axis=0)
    signed /= np.abs(signed).max(axis=1, keepdims=True)
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    # The solver lets a sample lie 1e-7 on the wrong side, which is real overlap where values span many decades.
    return bool(best.success and -best.fun > 1e-6 and (signed @ best.x).min() > -1e-12)
