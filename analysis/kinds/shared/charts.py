"""The look that all figures share. Users' text goes into data and titles only, never into a field or expression."""

from typing import Any

from analysis.kinds.shared.blocks import Spec

INK, MUTED, GRID = "#1b2733", "#5b6875", "#e6eaee"
# Okabe and Ito's colours, each backed by a line style so that a grey printer keeps them apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#7f7f7f"]
DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [12, 3], [1, 3], [6, 2, 1, 2, 1, 2]]
CONTROL_COLOUR, CASE_COLOUR = COLOURS[:2]
SIDE = 300
PLAIN_NUMBERS = {"labelExpr": "format(datum.value, ',.7~g')"}

_CONFIG = {
    "font": "Inter, Arial, sans-serif",
    "background": "white",
    "view": {"stroke": "#c9d1d9"},
    "axis": {
        "labelColor": MUTED,
        "labelFontSize": 11,
        "labelLimit": 220,
        "titleColor": INK,
        "titleFontSize": 12,
        "titleFontWeight": 600,
        "titlePadding": 8,
        "titleLimit": 320,
        "gridColor": GRID,
        "domain": False,
        "tickColor": "#c9d1d9",
    },
    "legend": {"labelColor": INK, "labelFontSize": 11, "labelLimit": 280, "title": None},
    "text": {"color": INK, "fontSize": 11},
}


def chart(*layers: Spec, width: int = SIDE, height: int = SIDE, **more: Any) -> Spec:
    return {"width": width, "height": height, "layer": list(layers), "config": _CONFIG, **more}


def layer(rows: list[dict[str, Any]], mark: Spec, **encoding: Any) -> Spec:
    return {"data": {"values": rows}, "mark": mark, "encoding": encoding}


def amount(field: str, title: str | None = None, **more: Any) -> Spec:
    # The space keeps Vega from taking a title such as "constructor" for one of JavaScript's own names.
    return {"field": field, "type": "quantitative", **({"title": f"{title} "} if title else {}), **more}


def fraction(field: str, title: str) -> Spec:
    """An axis from 0 to 1."""
    return amount(field, title, scale={"domain": [0, 1]}, axis={"tickCount": 5, "format": ".1f"})


def diagonal(x_title: str, y_title: str) -> Spec:
    """The line of chance or of perfect calibration, which also sets up square axes."""
    mark = {"type": "line", "color": "#9aa5b1", "strokeWidth": 1, "strokeDash": [4, 4]}
    return layer([{"x": 0, "y": 0}, {"x": 1, "y": 1}], mark, x=fraction("x", x_title), y=fraction("y", y_title))


def roc_layers(curves: dict[str, tuple[list[float], list[float]]]) -> list[Spec]:
    """Each curve is (specificities, sensitivities), under the label that the legend shows."""
    rows = [
        {"curve": label, "order": order, "x": round(1 - specificity, 5), "y": round(sensitivity, 5)}
        for label, curve in curves.items()
        for order, (specificity, sensitivity) in enumerate(zip(*curve, strict=True))
    ]
    legend = {"orient": "bottom", "direction": "vertical", "symbolType": "stroke", "symbolSize": 900, "clipHeight": 14}
    series = {"field": "curve", "type": "nominal", "legend": legend if len(curves) > 1 else None}
    lines = layer(
        rows,
        {"type": "line", "strokeWidth": 2, "strokeJoin": "round"},
        x=amount("x"),
        y=amount("y"),
        order=amount("order"),
        color={**series, "scale": {"domain": list(curves), "range": COLOURS}},
        strokeDash={**series, "scale": {"domain": list(curves), "range": DASHES}},
    )
    return [diagonal("1 − specificity", "Sensitivity"), lines]


def log_axis(lowest: float, highest: float) -> Spec:
    """Ticks that stay readable whether a log axis spans a factor of two or of a billion."""
    span = highest / lowest
    steps = (1, 1.5, 2, 3, 5, 7) if span < 12 else (1, 2, 5) if span < 400 else (1,)
    ticks = [
        tick for power in range(-300, 300) for step in steps if lowest <= (tick := float(f"{step}e{power}")) <= highest
    ]
    axis = {**PLAIN_NUMBERS, "labelOverlap": True, **({"values": ticks} if len(ticks) > 1 else {})}
    return {"scale": {"type": "log", "domain": [lowest, highest], "nice": False}, "axis": axis}
