"""ROC analysis: how well each marker ranks cases above controls."""

from dataclasses import dataclass, replace

from analysis.kinds.kind import AnalysisKind
from analysis.kinds.shared import charts, references, wording
from analysis.kinds.shared.accounting import Design, gap_cautions, group_sizes, participants_table
from analysis.kinds.shared.blocks import Block, Caution, Figure, Headline, Methods, Table
from analysis.kinds.shared.markers import (
    Failure,
    RankedMarker,
    each_marker,
    failure_cautions,
    ranking_methods,
    selection_cautions,
)
from analysis.kinds.shared.parameters import Direction, MarkerParameters
from analysis.kinds.shared.population import Participants, Population
from analysis.stats.estimate import Estimate, Floats
from analysis.stats.resampling import Context
from analysis.stats.roc import area_under

MOST_POINTS = 1000
MOST_CURVES_KEPT = 50
MOST_CURVES_DRAWN = len(charts.COLOURS)
MOST_ROWS_SHOWN = 200
three_places = wording.decimals(3)


class RocParameters(MarkerParameters):
    pass


@dataclass(frozen=True)
class Curve:
    specificity: list[float]
    sensitivity: list[float]


@dataclass(frozen=True)
class MarkerRoc:
    marker: str
    direction: Direction
    participants: Participants
    n_beyond_limits: int
    auc: Estimate  # with DeLong's interval on the logit scale
    auc_symmetric: Estimate  # with DeLong's interval as pROC prints it
    delong_variance: float | None
    mann_whitney_u: float
    p_value: float | None
    reading: str
    n_curve_points: int
    curve: Curve | None  # thinned beyond MOST_POINTS, and kept for the markers with the largest areas


@dataclass(frozen=True)
class RocResult:
    design: Design
    markers: list[MarkerRoc]
    failures: list[Failure]


def compute_roc(population: Population, parameters: RocParameters, context: Context) -> RocResult:
    def analyse(marker: RankedMarker, _: Context) -> tuple[MarkerRoc, Floats, Floats]:
        curve, area = marker.curve, area_under(marker.curve, parameters.confidence)
        result = MarkerRoc(
            marker=marker.column.name,
            direction=marker.direction,
            participants=marker.participants,
            n_beyond_limits=marker.n_beyond_limits,
            auc=area.auc,
            auc_symmetric=area.symmetric,
            delong_variance=area.variance,
            mann_whitney_u=area.mann_whitney_u,
            p_value=area.p_value,
            reading=wording.auc_reading(area.auc.estimate),
            n_curve_points=len(curve.true_positives),
            curve=None,
        )
        corners = curve.corners(MOST_POINTS)
        return (
            result,
            1 - curve.false_positives[corners] / curve.n_controls,
            curve.true_positives[corners] / curve.n_cases,
        )

    found, failures = each_marker(population, parameters, context, analyse)
    kept = {item.marker for item in _best_first([item for item, _, _ in found])[:MOST_CURVES_KEPT]}
    markers = [
        replace(item, curve=Curve(specificity.tolist(), sensitivity.tolist())) if item.marker in kept else item
        for item, specificity, sensitivity in found
    ]
    columns = [population.dataset.columns[item.marker] for item in markers]
    return RocResult(Design.of(population, columns), markers, failures)


def present_roc(result: RocResult, parameters: RocParameters) -> list[Block]:
    ranked = _best_first(result.markers)
    shown = ranked[:MOST_ROWS_SHOWN]
    return [
        _headline(ranked, result.design, parameters.confidence),
        *failure_cautions(result.failures),
        *_cautions(ranked),
        *selection_cautions(len(ranked)),
        *result.design.cautions(),
        *gap_cautions({item.marker: item.participants for item in ranked}),
        _figure(ranked),
        _table(shown, len(ranked), parameters.confidence),
        participants_table({item.marker: item.participants for item in shown}),
        _methods(result, parameters.confidence),
    ]


def _best_first(markers: list[MarkerRoc]) -> list[MarkerRoc]:
    return sorted(markers, key=lambda item: -item.auc.estimate)


def _headline(ranked: list[MarkerRoc], design: Design, confidence: float) -> Headline:
    best = ranked[0]
    auc = wording.with_interval(best.auc, three_places, confidence)
    groups = f"telling {design.cases} from {design.controls}"
    lead = f"{best.marker} had an AUC of {auc} for {groups}"
    if len(ranked) > 1:
        lead = f"Of {len(ranked):,} markers, {best.marker} was best at {groups}, with an AUC of {auc}"
    return Headline(f"{lead} in {group_sizes(best.participants)}, which is {wording.auc_verdict(best.auc)}.")


def _cautions(ranked: list[MarkerRoc]) -> list[Caution]:
    def constant(item: MarkerRoc) -> bool:
        return item.n_curve_points == 2

    findings = (
        (
            lambda item: item.auc.estimate < 0.5,
            "The AUC is below 0.5 for {}: in these data, cases lie on the other side than the stated direction. It "
            "is reported as it is. Change the direction only if that was expected beforehand.",
        ),
        (constant, "Every sample has the same value of {}, so the AUC is 0.5 and there is no usable cut-off."),
        (
            lambda item: item.delong_variance is None,
            "There is no interval or p-value for {}: these need at least two cases and two controls, counted in "
            "subjects.",
        ),
        (
            lambda item: item.delong_variance == 0 and item.auc.estimate in (0, 1),
            "Cases and controls do not overlap at all on {}. DeLong's interval then has zero width, which "
            "understates the uncertainty, so none is shown. A larger sample may well overlap.",
        ),
        (
            lambda item: item.delong_variance == 0 and 0 < item.auc.estimate < 1 and not constant(item),
            "There is no interval or p-value for {}: every subject's samples rank alike, which leaves no variation "
            "between subjects to estimate them from.",
        ),
    )
    return [
        Caution(text.format(wording.listing(names)))
        for applies, text in findings
        if (names := [item.marker for item in ranked if applies(item)])
    ]


def _legend_label(item: MarkerRoc) -> str:
    """The legend cuts a long label short, which must not cost the AUC."""
    auc = f"AUC {three_places(item.auc.estimate)}"
    return f"{item.marker} ({auc})" if len(item.marker) <= 28 else f"{auc}: {item.marker}"


def _figure(ranked: list[MarkerRoc]) -> Figure:
    drawn = ranked[:MOST_CURVES_DRAWN]
    curves = {_legend_label(item): (item.curve.specificity, item.curve.sensitivity) for item in drawn if item.curve}
    which = drawn[0].marker if len(ranked) == 1 else "each marker"
    if len(drawn) < len(ranked):
        which = f"the {len(drawn)} markers with the largest areas"
    return Figure(
        caption=f"ROC curve of {which}. The dashed diagonal is a test no better than chance.",
        description=f"Sensitivity against 1 − specificity for {wording.listing(list(curves))}.",
        panels=[charts.chart(*charts.roc_layers(curves), width=360, height=360)],
    )


def _table(shown: list[MarkerRoc], n_markers: int, confidence: float) -> Table:
    rows = [
        [
            item.marker + " (lower in cases)" * (item.direction == "lower"),
            item.reading.capitalize(),
            *wording.cells(item.auc, three_places),
            wording.limits(item.auc_symmetric if item.delong_variance else None, three_places),
            wording.p_value(item.p_value),
            f"{item.participants.n_positive:,}",
            f"{item.participants.n_negative:,}",
        ]
        for item in shown
    ]
    rest = f" These are the best {len(shown)} of {n_markers:,}; the result's JSON has all." * (len(shown) < n_markers)
    return Table(
        caption="Area under the curve",
        columns=["Marker", "Reading", "AUC", wording.level(confidence), "Symmetric CI", "p", "Cases", "Controls"],
        rows=rows,
        text_columns=2,
        note=f"The usual reading: {wording.AUC_READINGS}. The symmetric interval is the one that pROC prints; it is "
        f"too narrow near 1.{rest}",
    )


def _methods(result: RocResult, confidence: float) -> Methods:
    markers = result.markers
    clustered = any(item.participants.n_subjects < item.participants.n for item in markers)
    test = (
        "P-values against an area of 0.5 are from the two-sided Mann-Whitney test, by the normal approximation with "
        "tie and continuity corrections."
    )
    if clustered:
        test = (
            "Where a subject gave several samples, the variance follows Obuchowski and the p-value against an area of "
            "0.5 is from a Wald test on the logit scale; otherwise it is from the two-sided Mann-Whitney test."
        )
    sentences = [
        result.design.methods(),
        ranking_methods(
            {item.marker: item.direction for item in markers}, sum(item.n_beyond_limits for item in markers)
        ),
        "The area under the empirical ROC curve was computed from all samples with a value of the marker, a tied "
        f"case-control pair counting one half. Its {wording.share(confidence)} confidence interval uses DeLong's "
        "variance on the logit scale, so it differs slightly from the symmetric interval that pROC prints.",
        test,
    ]
    return Methods(" ".join(sentences), [references.DELONG, *[references.OBUCHOWSKI] * clustered])


ROC = AnalysisKind(
    key="roc",
    version=1,
    title="ROC analysis",
    question="How well does each marker tell cases from controls?",
    parameters=RocParameters,
    compute=compute_roc,
    present=present_roc,
    example={
        "outcome": "diagnosis",
        "positive": "malignant",
        "markers": ["worst_area", "worst_concave_points", "mean_texture", "mean_smoothness"],
    },
)
