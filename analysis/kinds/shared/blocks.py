"""The few shapes in which every result is shown. They are stored with it, so old reports outlive code changes."""

from dataclasses import dataclass
from typing import Any, Literal

Spec = dict[str, Any]  # Vega-Lite


@dataclass(frozen=True)
class Headline:
    text: str
    type: Literal["headline"] = "headline"


@dataclass(frozen=True)
class Caution:
    text: str
    type: Literal["caution"] = "caution"


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # the leading columns that hold words; the rest are numbers and align right
    note: str = ""
    type: Literal["table"] = "table"


@dataclass(frozen=True)
class Slider:
    """Sets the parameter `step` in every panel of its figure, and shows that step's readout."""

    label: str
    start: int
    readout_labels: list[str]
    readouts: list[list[str]]


@dataclass(frozen=True)
class Figure:
    caption: str
    description: str  # for someone who cannot see it
    panels: list[Spec]
    slider: Slider | None = None
    type: Literal["figure"] = "figure"


@dataclass(frozen=True)
class Methods:
    text: str
    references: list[str]
    type: Literal["methods"] = "methods"


Block = Headline | Caution | Table | Figure | Methods
