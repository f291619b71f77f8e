"""The problems and notes that gather while a file is read, and the columns that they point at."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from jobs.refusal import Problem
from studies.readers.cells import SPREADSHEET_ERROR, Cell, text_of
from studies.readers.limits import MAX_LISTED_PROBLEMS
from studies.readers.mapping import ColumnSettings


@dataclass(eq=False)
class Column:
    index: int
    header: str  # as in the file
    name: str  # unique and never empty
    cells: list[Cell]  # the first rows; every row once the file is read, unless the column went straight into arrays
    settings: ColumnSettings = field(default_factory=ColumnSettings)  # the mapping's, over the study's
    role: str = ""  # empty until decided

    @property
    def letter(self) -> str:
        return letter_of(self.index)

    def texts(self) -> list[str]:
        return [cell.strip() if isinstance(cell, str) else text_of(cell) for cell in self.cells]


def letter_of(index: int) -> str:
    """A, B, ... Z, AA, as a spreadsheet names the columns 0, 1, ... 25, 26."""
    return (letter_of(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def quote(cell: Cell) -> str:
    text = " ".join(text_of(cell).split())
    return f'"{text[:77]}..."' if len(text) > 80 else f'"{text}"'


def listing(texts: Iterable[str], most: int = 20) -> str:
    shown = [quote(text) for text in islice(texts, most + 1)]
    return ", ".join(shown[:most]) + (" and more" if len(shown) > most else "")


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    total: int = 0  # listed or not
    notes: list[str] = field(default_factory=list)

    def add(self, problem: Problem) -> None:
        self.total += 1
        if len(self.problems) < MAX_LISTED_PROBLEMS:
            self.problems.append(problem)

    def at(self, column: Column, line: int, complaint: str, *, field: str | None = None) -> None:
        cell = f"{column.letter}{line}"
        message = f"Line {line}, cell {cell} (column {quote(column.name)}): {complaint}"
        self.add(Problem(message, field=field, line=line, cell=cell, column=column.name))

    def unreadable(self, column: Column, line: int, cell: Cell, complaint: str) -> None:
        """A cell that cannot be read. The complaint continues a sentence that starts with the cell's text."""
        if SPREADSHEET_ERROR.fullmatch(text_of(cell)):
            complaint = "is a spreadsheet error. Correct the formula, or empty the cell if the value is missing."
        self.at(column, line, f"{quote(cell)} {complaint}")

    def in_file_order(self) -> list[Problem]:
        return sorted(self.problems, key=lambda problem: problem.line or 0)
