"""Taking markers one at a time, so that one marker's failure does not stop the others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from analysis.kinds.shared.blocks import Caution
from analysis.kinds.shared.dataset import Column
from analysis.kinds.shared.parameters import Direction, MarkerParameters
from analysis.kinds.shared.population import Participants, Population
from analysis.kinds.shared.wording import count, listing
from analysis.stats.estimate import Integers, NotEstimable
from analysis.stats.resampling import Context
from analysis.stats.roc import RocCurve

Result = TypeVar("Result")
MOST_FAILURES_SHOWN = 5
MANY_MARKERS = 5


@dataclass(frozen=True)
class Failure:
    marker: str
    reason: str


@dataclass(frozen=True)
class RankedMarker:
    column: Column
    direction: Direction
    sign: int  # a score is the value times this, so that a higher score points to a case
    curve: RocCurve
    beyond: Integers | None  # for the analysed samples
    participants: Participants

    @property
    def n_beyond_limits(self) -> int:
        return 0 if self.beyond is None else int((self.beyond != 0).sum())


def each_marker(
    population: Population,
    parameters: MarkerParameters,
    context: Context,
    analyse: Callable[[RankedMarker, Context], Result],
) -> tuple[list[Result], list[Failure]]:
    """Raises only when no marker can be analysed."""
    results, failures = [], []
    for index, name in enumerate(parameters.marker_names):
        part = context.part(index, len(parameters.marker_names))
        part.progress(0)
        column, direction = population.dataset.columns[name], parameters.direction_of(name)
        sign = 1 if direction == "higher" else -1
        scores = sign * column.ranked()
        try:
            analysed = population.complete([column])
            curve = RocCurve(scores[analysed.rows], analysed.is_case, analysed.subjects)
            beyond = None if column.beyond is None else column.beyond[analysed.rows]
            results.append(analyse(RankedMarker(column, direction, sign, curve, beyond, analysed.participants), part))
        except NotEstimable as reason:
            failures.append(Failure(name, str(reason)))
    if not results:
        raise NotEstimable(" ".join(caution.text for caution in failure_cautions(failures)))
    return results, failures


def failure_cautions(failures: list[Failure]) -> list[Caution]:
    shown, rest = failures[:MOST_FAILURES_SHOWN], failures[MOST_FAILURES_SHOWN:]
    cautions = [Caution(f"{failure.marker} has no result. {failure.reason}") for failure in shown]
    if rest:
        cautions.append(Caution(f"There is no result for {listing([failure.marker for failure in rest])} either."))
    return cautions


def selection_cautions(n_markers: int) -> list[Caution]:
    if n_markers < MANY_MARKERS:
        return []
    return [
        Caution(
            f"The best of {n_markers:,} markers looks better than it will in new subjects: no estimate, interval or "
            "p-value here is adjusted for the number tried."
        )
    ]


def ranking_methods(directions: dict[str, Direction], n_beyond_limits: int) -> str:
    lower = [name for name, direction in directions.items() if direction == "lower"]
    if 0 < len(lower) < len(directions):
        direction = f"Lower values of {listing(lower)}, and higher values of the other markers,"
    else:
        direction = "Lower values" if lower else "Higher values"
    censored = (
        f" {count(n_beyond_limits, 'result')} beyond a limit of measurement ranked outside all measured values, "
        "tied with any others on the same side."
    )
    return f"{direction} were taken to indicate a case; this was stated, not chosen from the data." + (
        censored if n_beyond_limits else ""
    )
