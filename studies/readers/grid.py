"""The cells of a file, before anything is known of their meaning."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from studies.readers.cells import Cell

Record = tuple[int, Sequence[Cell]]  # the line on which a row starts, and its cells


@dataclass(frozen=True)
class Grid:
    records: Callable[[], Iterator[Record]]  # each call starts again from the top
    n_lines: int
    delimiter: str | None = None
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)
