"""Clinical variables: their values, their types, and whether they describe a sample or a subject."""

import re
from collections.abc import Sequence

import numpy as np

from jobs.refusal import Problem
from studies.readers import names
from studies.readers.cells import DASHES, GAPS, SPREADSHEET_ERROR, Cell, is_number, level_key, plain_number, text_of
from studies.readers.findings import Column, Findings, listing, quote
from studies.readers.limits import MAX_TEXT_LENGTH
from studies.readers.results import check_gap_codes
from studies.readers.roles import NUMERIC_TYPES, is_code, is_numeric
from studies.readers.table import BelongsTo, Row, VariableColumn, VariableType

_GENOTYPE = re.compile(r"([A-Za-z])[/|]?\1", re.IGNORECASE)


def read_variable(
    column: Column, rows: list[Row], lines: Sequence[int], decimal: str, findings: Findings
) -> VariableColumn:
    distinct = {cell: text_of(cell) for cell in dict.fromkeys(column.cells)}
    # Beside "+", a dash is a negative result.
    gaps = GAPS - DASHES if any(text and not text.strip("+") for text in distinct.values()) else GAPS
    texts = {cell: text for cell, text in distinct.items() if text.casefold() not in gaps}
    declared = column.settings.type or _type_by_values(column, set(texts.values()))
    spellings, complaints = _spell(texts, decimal, numeric=declared in NUMERIC_TYPES)
    for line, cell in zip(lines, column.cells, strict=True):
        if cell in complaints:
            findings.unreadable(column, line, cell, complaints[cell])
    values = [spellings.get(cell) for cell in column.cells]
    if declared in NUMERIC_TYPES:
        check_gap_codes(column, np.array([float(value or "nan") for value in values]), lines, findings)

    ignore_case = column.settings.ignore_case
    if ignore_case is None:
        ignore_case = not _are_genotypes(set(spellings.values()))
    keys: dict[str | None, str] = {
        value: repr(float(value)) if declared in NUMERIC_TYPES else level_key(value, ignore_case)
        for value in spellings.values()
    }
    levels = dict.fromkeys(keys.values())
    if declared == VariableType.BINARY and len(levels) > 2:
        message = f'Column {quote(column.name)} is binary but holds {listing(levels)}. Set its type to "nominal".'
        findings.add(Problem(message, f"columns.{column.name}.type", column=column.name))
    two_levels = len(levels) == 2 and column.role != "visit"
    variable_type = declared or (VariableType.BINARY if two_levels else VariableType.NOMINAL)
    belongs_to = _owner(column, rows, values, [keys.get(value) for value in values], findings)
    return VariableColumn(column.name, column.letter, variable_type, belongs_to, ignore_case, values)


def _type_by_values(column: Column, texts: set[str]) -> VariableType | None:
    """None for a column of labels, whose type follows from how many there are."""
    if column.role in ("outcome", "visit") or is_code(texts) or not any(map(is_number, texts)):
        return None
    if names.is_among(column.name, names.CLINICAL_MEASURES):
        return VariableType.CONTINUOUS if is_numeric(column) else None
    if names.is_among(column.name, names.CLINICAL_RANKS):
        return VariableType.ORDINAL if all(map(is_number, texts)) else None
    if names.is_among(column.name, names.CLINICAL_LABELS) or not is_numeric(column):
        return None
    return VariableType.DISCRETE if all(text.lstrip("-").isdecimal() for text in texts) else VariableType.CONTINUOUS


def _spell(texts: dict[Cell, str], decimal: str, *, numeric: bool) -> tuple[dict[Cell, str], dict[Cell, str]]:
    """How each distinct cell is stored, and what is wrong with those that cannot be."""
    spellings, complaints = {}, {}
    only_numbers = numeric or all(map(is_number, texts))
    for cell, text in texts.items():
        if len(text) > MAX_TEXT_LENGTH or SPREADSHEET_ERROR.fullmatch(text):
            complaints[cell] = f"is longer than {MAX_TEXT_LENGTH:,} characters. Shorten it, or skip the column."
            continue
        try:
            spellings[cell] = plain_number(text, decimal if isinstance(cell, str) else ".") if only_numbers else text
        except ValueError:
            if numeric:
                complaints[cell] = (
                    f'is not a number with the decimal mark "{decimal}". Correct the cell, or empty it if the value '
                    'is missing. If the column holds categories, set its type to "nominal".'
                )
            else:
                spellings[cell] = text
    return spellings, complaints


def _are_genotypes(texts: set[str]) -> bool:
    """AA, Aa and aa: one letter twice throughout, where case is the meaning."""
    return bool(texts) and all(map(_GENOTYPE.fullmatch, texts))


def _owner(
    column: Column, rows: list[Row], values: list[str | None], keys: list[str | None], findings: Findings
) -> BelongsTo:
    """Check that a sample's rows agree, and a subject's if the variable is said to be the subject's."""
    stated = column.settings.belongs_to
    by_sample: dict[str, int] = {}
    by_subject: dict[str, int] = {}
    identical = True

    def disagree(position: int, first: int, who: str, advice: str) -> None:
        here, there = (quote(values[index] or "") for index in (position, first))
        complaint = f"{who} has {here} here but {there} on line {rows[first].line}. {advice}"
        findings.at(column, rows[position].line, complaint)

    for position, row in enumerate(rows):
        if row.subject is None:
            continue
        first = by_sample.setdefault(row.sample, position)
        # Rows that nothing tells apart are already refused as duplicates.
        if keys[first] != keys[position] and column.role != "visit" and (row.replicate or row.plate or row.well):
            advice = "Replicates must agree. If the column describes each reading, make it a marker or skip it."
            disagree(position, first, f"sample {quote(row.sample)}", advice)
        elif stated != BelongsTo.SUBJECT or keys[position] is not None:
            first = by_subject.setdefault(row.subject, position)
            if keys[first] != keys[position]:
                identical = False
                if stated == BelongsTo.SUBJECT:
                    advice = 'Correct it, or set belongs_to to "sample".'
                    disagree(position, first, f"subject {quote(row.subject)}", advice)
    if stated == BelongsTo.SUBJECT:
        # What one of a subject's rows says holds for those that leave it blank.
        values[:] = [values[by_subject.get(row.subject or "", position)] for position, row in enumerate(rows)]
    several_samples = len(by_sample) > len(by_subject) and column.role != "visit"
    return stated or (BelongsTo.SUBJECT if identical and several_samples else BelongsTo.SAMPLE)
