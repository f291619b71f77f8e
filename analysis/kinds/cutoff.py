"""Choosing a cut-off for each marker, and what a test with that cut-off gets right and wrong."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from analysis.kinds.figures.cutoff import Distributions, Step, cutoff_figure
from analysis.kinds.kind import AnalysisKind
from analysis.kinds.shared import references, wording
from analysis.kinds.shared.accounting import Design, gap_cautions, group_sizes, participants_table
from analysis.kinds.shared.accuracy_tables import accuracy_table, confusion_table
from analysis.kinds.shared.blocks import Block, Caution, Headline, Methods, Table
from analysis.kinds.shared.markers import (
    Failure,
    RankedMarker,
    each_marker,
    failure_cautions,
    ranking_methods,
    selection_cautions,
)
from analysis.kinds.shared.parameters import Direction, MarkerParameters, option, prevalence_option, resamples_option
from analysis.kinds.shared.population import Participants, Population
from analysis.stats.accuracy import Accuracy, accuracy_of
from analysis.stats.cutoffs import CRITERIA, FEWEST_TO_RESAMPLE, OutOfBag, between, optima, out_of_bag
from analysis.stats.resampling import Context

CRITERION_NAMES = {"youden": "Youden index", "closest_to_corner": "Closest to the corner"}
SIDES = {"higher": "≥", "lower": "≤"}
MOST_IN_DETAIL = 6
MOST_STEPS = 600
MOST_TIES_SHOWN = 12


class CutoffParameters(MarkerParameters):
    most_columns: ClassVar[int | None] = 100

    criteria: list[Literal["youden", "closest_to_corner"]] = option(
        "Criteria",
        "The first gives the headline.",
        default=["youden", "closest_to_corner"],
        labels=CRITERION_NAMES,
        min_length=1,
    )
    prevalence: float | None = prevalence_option()
    resamples: int = resamples_option(1000)


@dataclass(frozen=True)
class Optimum:
    criterion_value: float
    cutoff: float  # a value equal to it is positive
    shown: float  # in fewer digits, with the same table
    midpoint: float  # as pROC reports it
    nearest_negative_value: float
    nearest_positive_value: float  # as cutpointr reports it
    at_limit: bool  # one of those two stands for the results beyond a limit, and was not measured
    apparent: Accuracy


@dataclass(frozen=True)
class MarkerCutoffs:
    marker: str
    unit: str
    direction: Direction
    participants: Participants
    n_beyond_limits: int
    optima: dict[str, list[Optimum]]  # every tied optimum of each criterion, the most sensitive first
    out_of_bag: OutOfBag | None  # for the first criterion
    steps: list[Step]
    distributions: Distributions

    @property
    def chosen(self) -> Optimum:
        return next(iter(self.optima.values()))[0]

    def rule(self, optimum: Optimum) -> str:
        return f"{SIDES[self.direction]} {wording.exact(optimum.shown)} {self.unit}".strip()


@dataclass(frozen=True)
class CutoffResult:
    design: Design
    markers: list[MarkerCutoffs]
    failures: list[Failure]


def compute_cutoff(population: Population, parameters: CutoffParameters, context: Context) -> CutoffResult:
    markers, failures = each_marker(
        population, parameters, context, lambda marker, part: _analyse(marker, parameters, part)
    )
    columns = [population.dataset.columns[item.marker] for item in markers]
    return CutoffResult(Design.of(population, columns), markers, failures)


def _analyse(marker: RankedMarker, parameters: CutoffParameters, context: Context) -> MarkerCutoffs:
    curve, sign, scores = marker.curve, marker.sign, marker.curve.scores
    whole_numbers = bool((scores == scores.round()).all())
    lowest_is_censored, highest_is_censored = (
        marker.beyond is not None and bool((marker.beyond * sign == side).any()) for side in (-1, 1)
    )

    def cutoff_at(position: int, fewest_digits: int) -> float:
        negative, positive = scores[position - 1 : position + 1].tolist()
        # Nothing lies between two neighbouring grades, and a midpoint below the limit could not be measured.
        if (whole_numbers and positive - negative == 1) or (lowest_is_censored and position == 1):
            return sign * positive + 0.0
        return sign * between(negative, positive, fewest_digits=fewest_digits) + 0.0

    def optimum(name: str, position: int) -> Optimum:
        context.progress(0)  # ties can be many
        accuracy = accuracy_of(
            curve.rank >= position,
            curve.is_case,
            curve.subjects,
            prevalence=parameters.prevalence,
            confidence=parameters.confidence,
        )
        negative, positive = (sign * scores[position - 1 : position + 1]).tolist()
        value = CRITERIA[name].value(accuracy.table.tp, accuracy.table.fp, curve.n_cases, curve.n_controls)
        cutoff, shown = cutoff_at(position, 12), cutoff_at(position, 4)
        at_limit = (lowest_is_censored and position == 1) or (highest_is_censored and position == len(scores) - 1)
        return Optimum(value, cutoff, shown, negative / 2 + positive / 2, negative, positive, at_limit, accuracy)

    best = {name: optima(curve, CRITERIA[name]) for name in parameters.criteria}
    positions = np.union1d(curve.corners(MOST_STEPS)[1:-1], np.concatenate(list(best.values()))).tolist()
    return MarkerCutoffs(
        marker=marker.column.name,
        unit=marker.column.unit,
        direction=marker.direction,
        participants=marker.participants,
        n_beyond_limits=marker.n_beyond_limits,
        optima={name: [optimum(name, position) for position in found] for name, found in best.items()},
        out_of_bag=out_of_bag(
            curve,
            CRITERIA[parameters.criteria[0]],
            sign=sign,
            resamples=parameters.resamples,
            confidence=parameters.confidence,
            context=context,
        ),
        steps=[
            Step(cutoff_at(position, 4), int(curve.true_positives[position]), int(curve.false_positives[position]))
            for position in positions[::sign]
        ],
        distributions=Distributions.of(sign * scores, curve.cases, curve.controls),
    )


def present_cutoff(result: CutoffResult, parameters: CutoffParameters) -> list[Block]:
    # An apparent figure flatters, so it never outranks a validated one.
    ranked = sorted(result.markers, key=lambda item: (item.out_of_bag is None, -sum(_expected(item))))
    participants = {item.marker: item.participants for item in ranked}
    return [
        _headline(ranked, parameters.confidence),
        *failure_cautions(result.failures),
        *_cautions(ranked, parameters),
        *selection_cautions(len(ranked)),
        *result.design.cautions(),
        *gap_cautions(participants),
        *_in_detail(ranked[0], parameters),
        _optima_table(ranked),
        *_out_of_bag_table(ranked, parameters),
        *(block for item in ranked[1:MOST_IN_DETAIL] for block in _in_detail(item, parameters)),
        participants_table(participants),
        _methods(result, parameters),
    ]


def _expected(item: MarkerCutoffs) -> tuple[float, float]:
    source = item.out_of_bag or item.chosen.apparent
    return source.sensitivity.estimate, source.specificity.estimate


def _headline(ranked: list[MarkerCutoffs], confidence: float) -> Headline:
    best = ranked[0]
    source = best.out_of_bag or best.chosen.apparent
    sensitivity, specificity = (
        wording.with_interval(item, wording.percent, confidence) for item in (source.sensitivity, source.specificity)
    )
    test = f"{best.marker} {best.rule(best.chosen)}" + (f", the best of {len(ranked)} markers," if ranked[1:] else "")
    sizes = group_sizes(best.participants)
    if best.out_of_bag:
        return Headline(
            f"In new subjects, {test} is expected to detect {sensitivity} of cases and clear {specificity} of "
            f"controls, judging by {sizes}."
        )
    return Headline(
        f"In {sizes}, {test} had an apparent sensitivity of {sensitivity} and specificity of {specificity}."
    )


def _cautions(ranked: list[MarkerCutoffs], parameters: CutoffParameters) -> list[Caution]:
    cautions = [
        Caution(
            f"{len(tied)} cut-offs of {item.marker} are equally good by the criterion “{CRITERION_NAMES[name]}”: "
            f"{wording.listing([item.rule(optimum) for optimum in tied])}. The most sensitive is shown in detail; "
            "choose between them by what a missed case and a false alarm cost."
        )
        for item in ranked[:MOST_IN_DETAIL]
        if len(tied := item.optima[name := parameters.criteria[0]]) > 1
    ]
    if at_limit := [item.marker for item in ranked if item.chosen.at_limit]:
        cautions.append(
            Caution(
                f"The cut-off of {wording.listing(at_limit)} lies at a limit of measurement: it only tells the results "
                "beyond that limit from all others. An assay with another limit would need another cut-off."
            )
        )
    if unvalidated := [item.marker for item in ranked if item.out_of_bag is None]:
        cautions.append(
            Caution(
                f"The cut-off of {wording.listing(unvalidated)} cannot be validated with fewer than "
                f"{FEWEST_TO_RESAMPLE} cases or controls. Its performance is apparent: it was measured on the samples "
                "that chose the cut-off, and is optimistic."
            )
        )
    return cautions


def _in_detail(item: MarkerCutoffs, parameters: CutoffParameters) -> list[Block]:
    chosen, test = item.chosen, f"{item.marker} {item.rule(item.chosen)}"
    return [
        cutoff_figure(
            axis_title=wording.with_unit(item.marker, item.unit),
            side=SIDES[item.direction],
            steps=item.steps,
            start=[step.cutoff for step in item.steps].index(chosen.shown),
            distributions=item.distributions,
            caption=f"The cut-off of {item.marker} on its ROC curve and between the two distributions, in these data. "
            "The shaded side is called positive.",
        ),
        confusion_table(chosen.apparent.table, f"Confusion matrix for {test}"),
        accuracy_table(
            chosen.apparent,
            f"Apparent performance of {test}",
            confidence=parameters.confidence,
            stated_prevalence=parameters.prevalence is not None,
            consecutive=item.participants.consecutive,
        ),
    ]


def _optima_table(ranked: list[MarkerCutoffs]) -> Table:
    rows = [
        [
            item.marker,
            CRITERION_NAMES[name],
            item.rule(optimum),
            wording.decimals(3)(optimum.criterion_value),
            *(
                f"{wording.percent(share.estimate)} ({wording.limits(share, wording.percent)})"
                for share in (optimum.apparent.sensitivity, optimum.apparent.specificity)
            ),
        ]
        for item in ranked
        for name, tied in item.optima.items()
        for optimum in tied[:MOST_TIES_SHOWN]
    ]
    longest = max(len(tied) for item in ranked for tied in item.optima.values())
    return Table(
        caption="Every best cut-off, with its apparent performance",
        columns=["Marker", "Criterion", "Positive when", "Value", "Sensitivity", "Specificity"],
        rows=rows,
        text_columns=3,
        note="A value equal to the cut-off is positive."
        + f" The best {MOST_IN_DETAIL} markers are shown in detail; for another, run it alone."
        * (len(ranked) > MOST_IN_DETAIL)
        + f" Beyond {MOST_TIES_SHOWN} ties, the rest are in the result's JSON." * (longest > MOST_TIES_SHOWN),
    )


def _out_of_bag_table(ranked: list[MarkerCutoffs], parameters: CutoffParameters) -> list[Table]:
    level = wording.level(parameters.confidence)
    rows = [
        [
            item.marker,
            " to ".join(map(wording.significant, validated.cutoff_limits)),
            *wording.cells(validated.sensitivity, wording.percent),
            *wording.cells(validated.specificity, wording.percent),
        ]
        for item in ranked
        if (validated := item.out_of_bag)
    ]
    table = Table(
        caption="Expected performance in new subjects",
        columns=["Marker", f"Cut-off, {level}", "Sensitivity", level, "Specificity", level],
        rows=rows,
        note="The cut-off was chosen afresh in each bootstrap resample, and tried on the subjects that it left out.",
    )
    return [table] if rows else []


def _methods(result: CutoffResult, parameters: CutoffParameters) -> Methods:
    markers = result.markers
    criteria = {
        "youden": "maximise the Youden index (sensitivity + specificity − 1)",
        "closest_to_corner": "minimise the Euclidean distance to the ROC curve's top left corner",
    }
    clustered = any(item.participants.n_subjects < item.participants.n for item in markers)
    validated = any(item.out_of_bag for item in markers)
    stated = parameters.prevalence is not None
    sentences = [
        result.design.methods(),
        ranking_methods(
            {item.marker: item.direction for item in markers}, sum(item.n_beyond_limits for item in markers)
        ),
        f"Cut-offs were chosen to {' and, separately, to '.join(criteria[name] for name in markers[0].optima)}; all "
        "tied optima are reported. A cut-off lies midway between two neighbouring observed values (or on the "
        "positive one, for neighbouring whole numbers and where only results beyond a limit are "
        "negative), and a value equal to it is positive. Programs that print an observed value in place of the "
        "midpoint give the same table.",
        f"The {wording.share(parameters.confidence)} intervals are Wilson's for proportions and by the log method for "
        "likelihood and odds ratios; for apparent performance they take the cut-off as given.",
        "Predictive values at the stated prevalence have Mercaldo's logit interval." * stated,
        "Where a subject gave several samples, intervals use the effective sample size of Rao and Scott." * clustered,
        f"Performance in new subjects is the mean out-of-bag performance over {parameters.resamples:,} bootstrap "
        "resamples of subjects, stratified by outcome. Its interval spans the Wilson intervals around that mean and "
        "around the apparent value; the cut-off's own interval is from percentiles." * validated,
    ]
    cited = [references.YOUDEN, references.WILSON, references.SIMEL]
    cited += [references.MERCALDO] * stated + [references.RAO_SCOTT] * clustered
    return Methods(" ".join(filter(None, sentences)), cited)


CUTOFF = AnalysisKind(
    key="cutoff",
    version=1,
    title="Cut-off",
    question="At what value should a marker call a sample positive, and how often is it then right?",
    parameters=CutoffParameters,
    compute=compute_cutoff,
    present=present_cutoff,
    example={"outcome": "diagnosis", "positive": "malignant", "markers": ["worst_concave_points"]},
)
