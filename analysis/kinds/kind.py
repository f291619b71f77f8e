"""What an analysis kind declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from analysis.kinds.shared.blocks import Block
from analysis.kinds.shared.parameters import Parameters
from analysis.stats.resampling import Context


@dataclass(frozen=True)
class AnalysisKind:
    key: str
    version: int  # raised whenever the same data and parameters would give other numbers
    title: str
    question: str  # what a user wants to know when this is the kind to choose
    # Also declares the input: which columns to load, and how to turn them into what `compute` takes.
    parameters: type[Parameters]
    compute: Callable[[Any, Any, Context], Any]  # (input, parameters, context) -> frozen result; pure
    present: Callable[[Any, Any], list[Block]]  # (result, parameters) -> blocks, the headline first
    example: dict[str, Any]  # parameters for the example study
