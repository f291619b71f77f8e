"""A cut-off on its ROC curve and between the two distributions, with a slider that moves it."""

from dataclasses import dataclass

import numpy as np

from analysis.kinds.shared import charts, wording
from analysis.kinds.shared.blocks import Figure, Slider, Spec
from analysis.stats.estimate import Floats

BINS = 32
WIDTH = 350
ON_STEP = {"transform": [{"filter": "datum.step == step"}]}


@dataclass(frozen=True)
class Step:
    cutoff: float
    tp: int
    fp: int


@dataclass(frozen=True)
class Distributions:
    logarithmic: bool  # zeros then fall in the first bin
    edges: list[float]
    cases: list[int]
    controls: list[int]

    @classmethod
    def of(cls, values: Floats, cases: np.ndarray, controls: np.ndarray) -> "Distributions":
        """From the distinct values and how many cases and controls have each."""
        lowest, highest = float(values.min()), float(values.max())
        logarithmic = bool(lowest >= 0 and len(values) > BINS and highest > 8 * np.median(values))
        if logarithmic:
            # A few values near zero would otherwise stretch the axis over empty decades.
            edges = np.geomspace(max(values[values > 0].min(), np.median(values) / 1e4), highest, BINS + 1)
        elif highest - lowest <= BINS and (values == values.round()).all():
            edges = np.arange(lowest - 0.5, highest + 1)
        else:
            edges = np.linspace(lowest, highest, BINS + 1)
        bins = np.searchsorted(edges[1:-1], values, side="right")
        counts = (np.bincount(bins, group, len(edges) - 1).astype(int).tolist() for group in (cases, controls))
        return cls(logarithmic, edges.tolist(), *counts)


def cutoff_figure(
    *, axis_title: str, side: str, steps: list[Step], start: int, distributions: Distributions, caption: str
) -> Figure:
    """`steps` run from the lowest cut-off to the highest, and `side` is the sign before a positive value."""
    n_cases, n_controls = sum(distributions.cases), sum(distributions.controls)
    parameters = [{"name": "step", "value": start}]
    points = [(1 - step.fp / n_controls, step.tp / n_cases) for step in steps]
    path = sorted([(0.0, 1.0), *points, (1.0, 0.0)], key=lambda point: (point[0], -point[1]))
    marker = charts.layer(
        [
            {"step": index, "x": 1 - specificity, "y": sensitivity}
            for index, (specificity, sensitivity) in enumerate(points)
        ],
        {"type": "point", "filled": True, "size": 130, "color": charts.INK, "stroke": "white", "opacity": 1},
        x=charts.amount("x"),
        y=charts.amount("y"),
    )
    curve = charts.roc_layers({"": ([point[0] for point in path], [point[1] for point in path])})
    readouts = [
        [
            f"{side} {wording.exact(step.cutoff)}",
            wording.percent(sensitivity),
            wording.percent(specificity),
            f"{n_cases - step.tp:,} of {n_cases:,}",
            f"{step.fp:,} of {n_controls:,}",
        ]
        for step, (specificity, sensitivity) in zip(steps, points, strict=True)
    ]
    return Figure(
        caption=caption,
        description=f"The ROC curve of {axis_title}, and histograms of cases and controls, with the cut-off "
        f"{readouts[start][0]} marked: sensitivity {readouts[start][1]}, specificity {readouts[start][2]}.",
        panels=[
            charts.chart(*curve, marker | ON_STEP, params=parameters),
            charts.chart(*_histograms(axis_title, side, steps, start, distributions), width=WIDTH, params=parameters),
        ],
        slider=Slider(
            label="Move the cut-off",
            start=start,
            readout_labels=["Positive when", "Sensitivity", "Specificity", "Cases missed", "False alarms"],
            readouts=readouts,
        ),
    )


def _histograms(axis_title: str, side: str, steps: list[Step], start: int, distributions: Distributions) -> list[Spec]:
    """Cases rise and controls hang from one axis, so position tells them apart without colour."""
    edges = distributions.edges
    lowest, highest = edges[0], edges[-1]
    groups = (("Cases", distributions.cases, 1), ("Controls", distributions.controls, -1))
    bars = [
        {"group": group, "from": edges[index], "to": edges[index + 1], "share": sign * number / sum(counts)}
        for group, counts, sign in groups
        for index, number in enumerate(counts)
        if number
    ]
    reach = 1.18 * max(number / sum(counts) for _, counts, _ in groups for number in counts)
    x_axis = {
        "scale": {"domain": [lowest, highest], "nice": False, "zero": False},
        "axis": {"tickCount": 6, **charts.PLAIN_NUMBERS},
    }
    if distributions.logarithmic:
        x_axis = charts.log_axis(lowest, highest)
    cuts = [
        {"step": index, "at": min(max(step.cutoff, lowest), highest), "end": highest if side == "≥" else lowest}
        for index, step in enumerate(steps)
    ]
    colours = {"domain": ["Cases", "Controls"], "range": [charts.CASE_COLOUR, charts.CONTROL_COLOUR]}
    colour = {"field": "group", "type": "nominal", "scale": colours, "legend": None}
    positive_side = charts.layer(
        cuts, {"type": "rect", "color": charts.INK, "opacity": 0.07}, x=charts.amount("at"), x2={"field": "end"}
    )
    histogram = charts.layer(
        bars,
        {"type": "rect", "stroke": "white", "strokeWidth": 0.5},
        x=charts.amount("from", axis_title, **x_axis),
        x2={"field": "to"},
        y=charts.amount(
            "share",
            "Share of the group",
            scale={"domain": [-reach, reach], "nice": False},
            axis={"labelExpr": "format(abs(datum.value), '.0%')", "tickCount": 6},
        ),
        y2={"datum": 0},
        color=colour,
    )
    on_the_left = cuts[start]["at"] > edges[len(edges) // 4]  # clear of the cut-off's line
    corner = {"align": "left", "x": 8} if on_the_left else {"align": "right", "x": WIDTH - 8}
    names = charts.layer(
        [{"group": group, "share": sign * reach * 0.92} for group, _, sign in groups],
        {"type": "text", **corner, "fontSize": 12, "fontWeight": 600},
        y=charts.amount("share"),
        text={"field": "group"},
        color=colour,
    )
    line = charts.layer(cuts, {"type": "rule", "color": charts.INK, "strokeWidth": 2}, x=charts.amount("at"))
    return [histogram, positive_side | ON_STEP, names, line | ON_STEP]
