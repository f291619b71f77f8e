"""The figures of a fitted model: odds ratios, the S-curve, and calibration."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from analysis.kinds.shared import charts, wording
from analysis.kinds.shared.blocks import Figure, Spec
from analysis.stats.estimate import Estimate
from analysis.stats.performance import CalibrationGroup, Performance

BLUE = charts.COLOURS[0]
DOT = {"type": "point", "filled": True, "size": 60, "color": BLUE, "opacity": 1}
WHISKER = {"type": "rule", "color": BLUE, "strokeWidth": 1.5}


def forest_plot(odds_ratios: dict[str, Estimate], confidence: float) -> Figure:
    rows = [
        {"term": term, "ratio": ratio.estimate, "lower": ratio.lower, "upper": ratio.upper}
        for term, ratio in odds_ratios.items()
    ]
    ends = [1.0, *(limit for ratio in odds_ratios.values() for limit in (ratio.lower, ratio.upper) if limit)]
    margin = 1.1 * max(ends) ** 0.005 / min(ends) ** 0.005
    axis = charts.log_axis(min(ends) / margin, max(ends) * margin)
    term = {
        "field": "term",
        "type": "nominal",
        "sort": None,
        "title": None,
        "axis": {"ticks": False, "labelPadding": 8},
    }
    whiskers = charts.layer(
        rows, WHISKER, x=charts.amount("lower", "Odds ratio (log scale)", **axis), x2={"field": "upper"}, y=term
    )
    no_effect = charts.layer(
        [{"ratio": 1}], {"type": "rule", "color": charts.MUTED, "strokeDash": [4, 4]}, x=charts.amount("ratio")
    )
    dots = charts.layer(rows, DOT, x=charts.amount("ratio"), y=term)
    described = [f"{name} {wording.significant(ratio.estimate)}" for name, ratio in odds_ratios.items()]
    return Figure(
        caption=f"Odds ratios with {wording.share(confidence)} confidence intervals"
        + (", each adjusted for the other predictors." if rows[1:] else "."),
        description=f"Forest plot of the odds ratios: {wording.listing(described)}.",
        panels=[charts.chart(whiskers, no_effect, dots, height=max(30 * len(rows), 60))],
    )


@dataclass(frozen=True)
class SCurve:
    axis_title: str
    positions: list[float]
    probabilities: list[float]
    group_positions: list[float]  # the median position of each group of similar fitted probability
    group_shares: list[float]


def s_curve_figure(curve: SCurve, assumption: str) -> Figure:
    x = charts.amount(
        "x", curve.axis_title, scale={"zero": False, "nice": False}, axis={"tickCount": 7, **charts.PLAIN_NUMBERS}
    )
    line = charts.layer(
        [{"x": at, "y": value} for at, value in zip(curve.positions, curve.probabilities, strict=True)],
        {"type": "line", "color": BLUE, "strokeWidth": 2},
        x=x,
        y=charts.fraction("y", "Probability of being a case"),
    )
    observed = charts.layer(
        [{"x": at, "y": value} for at, value in zip(curve.group_positions, curve.group_shares, strict=True)],
        DOT | {"color": charts.INK, "size": 40},
        x=charts.amount("x"),
        y=charts.amount("y"),
    )
    return Figure(
        caption=f"The fitted S-curve, {assumption}. Dots are the observed shares of cases in groups of similar score.",
        description=f"The fitted probability of being a case against {curve.axis_title}, with observed shares.",
        panels=[charts.chart(line, observed, width=420, height=260)],
    )


def calibration_plot(groups: list[CalibrationGroup], performance: Performance, *, dots: str, line: str) -> Figure:
    """`dots` and `line` say where each comes from, which differs by method of validation."""
    rows = [
        {"x": group.predicted, "y": share.estimate, "lower": share.lower, "upper": share.upper}
        for group in groups
        if (share := group.observed)
    ]
    layers: list[Spec] = [
        charts.diagonal("Predicted probability", "Observed share of cases"),
        charts.layer(rows, WHISKER, x=charts.amount("x"), y=charts.amount("lower"), y2={"field": "upper"}),
        charts.layer(rows, DOT, x=charts.amount("x"), y=charts.amount("y")),
    ]
    caption = f"Calibration. Dots are groups of {dots}, with intervals; on the dashed diagonal, predictions are right."
    intercept, slope = performance.calibration_intercept, performance.calibration_slope
    if intercept and slope:
        predicted = np.linspace(0.002, 0.998, 100)
        observed = expit(intercept.estimate + slope.estimate * logit(predicted))
        points = [
            {"x": x, "y": y} for x, y in zip(predicted.round(4).tolist(), observed.round(4).tolist(), strict=True)
        ]
        mark = {"type": "line", "color": charts.CASE_COLOUR, "strokeWidth": 2}
        layers.insert(1, charts.layer(points, mark, x=charts.amount("x"), y=charts.amount("y")))
        caption += f" The solid curve is the logistic calibration {line}."
    return Figure(
        caption=caption,
        description=f"Observed against predicted probability in {wording.count(len(rows), 'group')}.",
        panels=[charts.chart(*layers, width=340, height=340)],
    )
