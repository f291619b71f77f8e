"""Marker columns, read block by block into arrays."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from studies.readers import names
from studies.readers.cells import Cell, is_result, parse_result
from studies.readers.decimals import EITHER_WAY, check_thousands
from studies.readers.findings import Column, Findings
from studies.readers.table import MarkerColumn, Qualifier, Scale

_CQ_WORDS = ("undetermined", "no ct", "no cq")
_GAP_CODES = (-99, -999, -9999)


class ResultReader:
    def __init__(self, columns: list[Column], decimal: str, findings: Findings, *, decimal_is_stated: bool) -> None:
        self.columns, self.decimal, self.findings = columns, decimal, findings
        self.decimal_is_stated = decimal_is_stated
        self._blocks: list[tuple[NDArray[np.float64], NDArray[np.uint8]]] = []
        self._cq: set[Column] = set()
        self._grouped: dict[Column, list[tuple[int, Cell]]] = defaultdict(list)

    def add(self, lines: Sequence[int], cells: list[Cell]) -> None:
        """Read some rows: `cells` holds one for each of the columns, row after row."""
        width = len(self.columns)
        values = np.fromiter(map(_plain if self.decimal == "." else _comma, cells), np.float64, len(cells))
        qualifiers = np.zeros(len(cells), np.uint8)
        for position in np.flatnonzero(~np.isfinite(values)).tolist():
            cell, column, line = str(cells[position]), self.columns[position % width], lines[position // width]
            if not (result := _result(cell, self.decimal)):
                self.findings.unreadable(column, line, cell, self._complaint(cell))
                result = math.nan, Qualifier.MISSING
            values[position], qualifiers[position] = value, qualifier = result
            if qualifier == Qualifier.NOT_DETECTED and cell.strip().casefold() in _CQ_WORDS:
                self._cq.add(column)
            elif abs(value) >= 1000 and not self.decimal_is_stated and EITHER_WAY.fullmatch(cell):
                self._grouped[column].append((line, cell))
        self._blocks.append((values.reshape(len(lines), width), qualifiers.reshape(len(lines), width)))

    def markers(self, lines: Sequence[int]) -> list[MarkerColumn]:
        shape, end = (len(self.columns), len(lines)), len(lines)
        values, qualifiers = np.empty(shape, np.float64), np.empty(shape, np.uint8)
        while self._blocks:
            block_values, block_qualifiers = self._blocks.pop()
            start = end - len(block_values)
            values[:, start:end], qualifiers[:, start:end], end = block_values.T, block_qualifiers.T, start
        markers = []
        for column, own_values, own_qualifiers in zip(self.columns, values, qualifiers, strict=True):
            scale = scale_of(column, undetermined=column in self._cq)
            marker = MarkerColumn(column.name, column.letter, unit_of(column), scale, own_values, own_qualifiers)
            check_thousands(marker, column, self._grouped[column], self.findings)
            check_gap_codes(column, own_values, lines, self.findings)
            markers.append(marker)
        return markers

    def _complaint(self, cell: str) -> str:
        if is_result(cell):
            return f'is no finite number with the decimal mark "{self.decimal}". Correct it, or set decimal.'
        return (
            "is not a number or a result such as <0.5 or ND. Correct the cell, or empty it if the result is missing. "
            'If the column is not a marker, give it the role "skip", or the role "clinical" and the type "nominal".'
        )


def unit_of(column: Column) -> str:
    return names.unit_in(column.header) if column.settings.unit is None else column.settings.unit


def scale_of(column: Column, *, undetermined: bool = False) -> Scale:
    is_cq = names.names_cq(column.name) or (undetermined and not unit_of(column))
    return column.settings.scale or (Scale.CQ if is_cq else Scale.LINEAR)


def check_gap_codes(column: Column, values: NDArray[np.float64], lines: Sequence[int], findings: Findings) -> None:
    """Refuse -999 and its like where nothing else is negative."""
    negative = np.flatnonzero(values < 0)
    if len(negative) and values[negative[0]] in _GAP_CODES and np.isin(values[negative], _GAP_CODES).all():
        for position in negative.tolist():
            complaint = "looks like a code for a missing value. Empty the cell, or write NA."
            findings.unreadable(column, lines[position], float(values[position]), complaint)


@lru_cache(maxsize=4096)
def _result(text: str, decimal: str) -> tuple[float, Qualifier] | None:
    try:
        return parse_result(text, decimal)
    except ValueError:
        return None


# The quick paths, for cells that are simply numbers. NaN sends a cell on to parse_result.
def _plain(cell: Cell) -> float:
    try:
        return math.nan if isinstance(cell, str) and (not cell or "_" in cell) else float(cell)  # float() takes 1_0
    except ValueError:
        return math.nan


def _comma(cell: Cell) -> float:
    if isinstance(cell, str):
        return math.nan if "." in cell else _plain(cell.replace(",", "."))
    return cell
