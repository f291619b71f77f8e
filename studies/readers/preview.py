"""How a file would be read, for a user to check and correct before importing it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from jobs.refusal import Problem
from studies.readers.cells import GAPS, level_key, text_of
from studies.readers.findings import Column
from studies.readers.results import scale_of, unit_of
from studies.readers.table import BelongsTo, MarkerColumn, Qualifier, Scale, Table, VariableColumn, VariableType

MOST_LEVELS = 12
_BEYOND_LIMITS = [Qualifier.BELOW_LIMIT, Qualifier.ABOVE_LIMIT, Qualifier.NOT_DETECTED]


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
    table: Table  # of the rows looked at; sound only if there are no problems


def preview_marker(column: Column, marker: MarkerColumn) -> ColumnPreview:
    counts = np.bincount(marker.qualifiers, minlength=len(Qualifier))
    return ColumnPreview(
        name=column.name,
        letter=column.letter,
        role=column.role,
        type=column.settings.type or VariableType.CONTINUOUS,
        belongs_to=column.settings.belongs_to or BelongsTo.SAMPLE,
        ignore_case=column.settings.ignore_case is not False,
        unit=marker.unit,
        scale=marker.scale,
        examples=_examples(column),
        n_missing=int(counts[Qualifier.MISSING] + counts[Qualifier.FAILED]),
        n_beyond_limits=int(counts[_BEYOND_LIMITS].sum()),
        levels={},
        merged_spellings=[],
    )


def preview_variable(column: Column, variable: VariableColumn) -> ColumnPreview:
    """Any column that is not a marker, described as the variable that it is or would be."""
    values, ignore_case = variable.values, variable.ignore_case
    if column.role not in ("clinical", "outcome", "visit", "skip"):  # labels are kept as they are written
        gaps = {""} if column.role in ("id", "subject") else GAPS
        values, ignore_case = [None if text.casefold() in gaps else text for text in column.texts()], False
    levels: dict[str, Counter[str]] = {}
    by_case: dict[str, list[str]] = {}
    for value, count in Counter(filter(None, values)).items():
        levels.setdefault(level_key(value, ignore_case), Counter())[value] = count
        by_case.setdefault(level_key(value, ignore_case=True), []).append(value)
    few = levels.values() if len(levels) <= MOST_LEVELS else ()
    return ColumnPreview(
        name=column.name,
        letter=column.letter,
        role=column.role,
        type=variable.type,
        belongs_to=variable.belongs_to,
        ignore_case=variable.ignore_case,
        unit=unit_of(column),
        scale=scale_of(column),
        examples=_examples(column),
        n_missing=values.count(None),
        n_beyond_limits=0,
        levels={spellings.most_common(1)[0][0]: spellings.total() for spellings in few},
        merged_spellings=[
            group for group in by_case.values() if ignore_case and len({level_key(text, False) for text in group}) > 1
        ][:MOST_LEVELS],
    )


def _examples(column: Column) -> list[str]:
    examples: dict[str, None] = {}
    for cell in column.cells:
        if text := text_of(cell)[:80]:
            examples[text] = None
        if len(examples) == 4:
            break
    return list(examples)
