"""Which decimal mark a file uses."""

import re
from collections.abc import Iterable

import numpy as np

from studies.readers.cells import Cell
from studies.readers.findings import Column, Findings, quote
from studies.readers.grid import Record
from studies.readers.table import MarkerColumn

# 1.234 and 1,234: a fraction to some, thousands to others.
EITHER_WAY = re.compile(r"[<>=≤≥+−\-\s]*[1-9]\d{0,2}([.,])\d{3}\s*")
_MARKED = re.compile(r"[<>=≤≥+−\-\s]*(?:\d{1,3}([ .,'’\xa0\u202f])(?:\d{3}\1)*)?\d*([.,])\d+(?:[eE][+-]?\d+)?\s*")
_ENOUGH = 200


def find_decimal(
    blocks: Iterable[list[Record]], columns: list[Column], delimiter: str | None, findings: Findings
) -> str:
    """The mark of most numbers that can be read only one way. Those that disagree are refused later."""
    votes = {".": 0, ",": 0}
    doubtful: dict[str, tuple[Column, int, Cell]] = {}
    for block in blocks:
        for line, cells in block:
            for column in columns:
                cell = cells[column.index]
                if not isinstance(cell, str) or not ("." in cell or "," in cell):
                    continue
                if match := EITHER_WAY.fullmatch(cell):
                    doubtful.setdefault(match[1], (column, line, cell))
                elif (match := _MARKED.fullmatch(cell)) and match[1] != match[2]:
                    votes[match[2]] += 1
            if sum(votes.values()) >= _ENOUGH:
                break
        if any(votes.values()):
            return "," if votes[","] > votes["."] else "."
    if delimiter == ",":
        doubtful.pop(".", None)  # where commas part the cells, a point is a decimal point
    for column, line, cell in list(doubtful.values())[:1]:
        _ask(column, line, cell, findings)
    return "."


def check_thousands(marker: MarkerColumn, column: Column, grouped: list[tuple[int, Cell]], findings: Findings) -> None:
    """Among small fractions, "1,234" is more likely a slip of the decimal mark than a thousandfold result."""
    sizes = np.abs(marker.values)
    if grouped and np.count_nonzero(sizes >= 100) == len(grouped) and np.any(sizes < 100):
        _ask(column, *grouped[0], findings)


def _ask(column: Column, line: int, cell: Cell, findings: Findings) -> None:
    complaint = (
        f"{quote(cell)} is ambiguous: its mark may be a decimal mark or a thousands separator. "
        'Set decimal to "." or "," in the mapping, or correct the cell.'
    )
    findings.at(column, line, complaint, field="decimal")
