"""Building the pipeline from a user's parameters, and saying what it is."""

from dataclasses import dataclass

import numpy as np

from analysis.kinds.shared.blocks import Caution
from analysis.kinds.shared.dataset import Column
from analysis.kinds.shared.parameters import ModelParameters
from analysis.kinds.shared.population import Analysed, Population
from analysis.kinds.shared.wording import count, listing
from analysis.stats.estimate import Flags, NotEstimable, count_subjects
from analysis.stats.pipeline import Pipeline, Term
from jobs.refusal import Refusal

FEW_EVENTS_PER_COEFFICIENT = 10
OPTIMISM_INTERVALS = (
    "Intervals come from the spread of the optimism over the resamples; for the AUC and any calibration slope they "
    "were widened to take in the performance on the subjects that each resample left out."
)


@dataclass(frozen=True)
class Specification:
    terms: list[Term]
    n_substituted: int  # results beyond a limit
    events_per_coefficient: float  # subjects in the smaller group

    def methods(self) -> str:
        described = [
            term.name if term.reference is None else f"{term.name} (against {term.reference})" for term in self.terms
        ]
        substitution = (
            f" For {count(self.n_substituted, 'result')} beyond a limit of measurement, half the lower limit or the "
            "upper limit itself was substituted (for Cq, the limit or the last cycle). Where no limit was stated, the "
            "marker's outermost value stood for it."
        )
        return (
            f"The model was a logistic regression on {listing(described, len(described))}, fitted by unpenalised "
            "maximum likelihood to the samples with every predictor." + (substitution if self.n_substituted else "")
        )

    def cautions(self) -> list[Caution]:
        if self.events_per_coefficient >= FEW_EVENTS_PER_COEFFICIENT:
            return []
        return [
            Caution(
                f"The smaller group has only {self.events_per_coefficient:.1f} subjects for each coefficient. With "
                f"fewer than about {FEW_EVENTS_PER_COEFFICIENT}, odds ratios tend to be exaggerated and unstable."
            )
        ]


def predictors(population: Population, parameters: ModelParameters) -> list[Column]:
    return [population.dataset.columns[name] for name in parameters.columns(("covariates", "markers"))]


def build_pipeline(columns: list[Column], analysed: Analysed, parameters: ModelParameters) -> Pipeline:
    terms = [_term(column, analysed.rows, parameters) for column in columns]
    values = [
        (column.amounts() if term.reference is None else column.levels)[analysed.rows]
        for term, column in zip(terms, columns, strict=True)
    ]
    return Pipeline(terms, values, analysed.is_case, analysed.subjects)


def specify(
    pipeline: Pipeline, columns: list[Column], analysed: Analysed, trained: Flags | None = None
) -> Specification:
    fitted_on = np.ones(len(analysed.is_case), dtype=bool) if trained is None else trained
    events = min(count_subjects(analysed.subjects[fitted_on & (analysed.is_case == side)]) for side in (True, False))
    substituted = sum(int((column.beyond[analysed.rows] != 0).sum()) for column in columns if column.beyond is not None)
    return Specification(list(pipeline.terms), substituted, events / (len(pipeline.names) - 1))


def _term(column: Column, rows: Flags, parameters: ModelParameters) -> Term:
    name = column.name
    if column.numbers is not None and not column.nominal and name not in parameters.reference_levels:
        return Term(name, transform=parameters.transforms.get(name))
    if name in parameters.transforms:
        raise Refusal(f"{name} is categorical, so it cannot be transformed.", field="transforms")
    levels = list(column.level_counts(rows))
    if len(levels) == 1:
        raise NotEstimable(f"{name} is “{levels[0]}” in every analysed sample. Leave it out.")
    [reference] = column.find_levels([parameters.reference_levels.get(name, levels[0])], field="reference_levels")
    if reference not in levels:
        raise Refusal(f"No analysed sample has the {name} “{reference}”. Choose another.", field="reference_levels")
    return Term(name, reference=reference, levels=tuple(level for level in levels if level != reference))
