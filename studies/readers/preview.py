"""How a file would be read, for a user to check and correct before importing it."""

from dataclasses import dataclass

from jobs.refusal import Problem
from studies.readers.table import BelongsTo, Scale, VariableType


@dataclass(frozen=True)
class ColumnPreview:
    name: str  # unique, and usable as a key of Mapping.columns
    letter: str
    role: str  # a key of SPECIAL_ROLES, or "marker", "clinical" or "skip"
    type: VariableType
    belongs_to: BelongsTo
    ignore_case: bool
    unit: str
    scale: Scale
    examples: list[str]
    n_missing: int
    n_beyond_limits: int  # below, above or not detected
    levels: dict[str, int]  # empty for a marker, and where there are many
    merged_spellings: list[list[str]]  # groups that differ only in case


@dataclass(frozen=True)
class Preview:
    columns: list[ColumnPreview]
    n_rows: int  # of the rows looked at
    partial: bool  # whether more rows follow them
    sheets: list[str]
    sheet: str | None
    header_line: int
    decimal: str
    problems: list[Problem]
    notes: list[str]
