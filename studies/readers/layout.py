"""Where the table lies in a grid: its header, its columns and its rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

from jobs.refusal import Problem, Refusal
from studies.readers import names
from studies.readers.cells import Cell, is_number, is_result, text_of
from studies.readers.findings import Column, Findings, letter_of, quote
from studies.readers.grid import Grid, Record
from studies.readers.limits import MAX_CELLS, MAX_COLUMNS, MAX_NAME_LENGTH, MAX_ROWS

BLOCK_CELLS = 200_000
_REMARK = re.compile(r"[#*]\D.*|.*: .*|\S+\s+\S+\s+\S.*", re.DOTALL)


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header_line: int
    header: list[str]  # as wide as the table
    lengths: frozenset[int]  # how many cells a sound row may have

    def blocks(self, findings: Findings) -> Iterator[list[Record]]:
        """The rows below the header, all of one width. The first block is long enough to infer roles from."""
        rows = self._rows(findings)
        width, n_rows = len(self.header), 0
        size = max(100, BLOCK_CELLS // width)
        while block := list(islice(rows, size)):
            n_rows += len(block)
            if n_rows > MAX_ROWS or n_rows * width > MAX_CELLS:
                message = f"The table has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split it into files."
                raise Refusal(message, field="file")
            yield block
            size = max(1, BLOCK_CELLS // width)

    def _rows(self, findings: Findings) -> Iterator[Record]:
        width = len(self.header)
        named = [index for index, name in enumerate(self.header) if name] or [0]
        second = named[0] + 1
        for line, cells in self.grid.records():
            if line <= self.header_line:
                continue
            if not (len(cells) > second and _is_filled(cells[second])):  # the quick test, which most rows pass
                filled = [text_of(cell) for cell in cells if _is_filled(cell)]
                if not filled:
                    continue
                if len(filled) == 1 < len(named) and _is_remark(filled[0], width, padded=len(cells) > 1):
                    if len(findings.notes) < 20:
                        findings.notes.append(
                            f"Line {line} holds only a remark, {quote(filled[0])}, and is passed over."
                        )
                    continue
            if len(cells) == width:
                yield line, cells
            elif len(cells) in self.lengths and not any(map(_is_filled, cells[width:])):
                yield line, [*cells[:width], *[""] * (width - len(cells))]
            else:
                findings.add(_ragged(line, cells, width))

    def columns(self, rows: list[Record]) -> list[Column]:
        columns: list[Column] = []
        taken: set[str] = set()
        cells_by_column = zip(*(cells for _, cells in rows), strict=True) if rows else [()] * len(self.header)
        for index, (header, cells) in enumerate(zip(self.header, cells_by_column, strict=True)):
            name = header[:MAX_NAME_LENGTH] or f"Column {letter_of(index)}"
            while name.casefold() in taken:
                name += f" ({letter_of(index)})"
            taken.add(name.casefold())
            columns.append(Column(index, header, name, list(cells)))
        return columns


def find_layout(grid: Grid, header_line: int | None, findings: Findings) -> Layout:
    top: list[Record] = []
    n_cells = 0
    for line, cells in grid.records():
        if len(cells) > MAX_COLUMNS:
            raise Refusal(f"Line {line} has more than {MAX_COLUMNS:,} columns. Split the table.", field="file")
        if line >= (header_line or 1) and any(map(_is_filled, cells)):
            top.append((line, cells))
            n_cells += len(cells)
        if len(top) >= 200 or (len(top) >= 30 and n_cells > BLOCK_CELLS // 2):
            break
    if header_line and (not top or top[0][0] != header_line):
        raise Refusal(f"Line {header_line} is empty. Set header_line to the line of column names.", field="header_line")
    if not top:
        raise Refusal("The file is empty. It needs a line of column names with rows below it.", field="file")
    position = 0 if header_line else _header_position(top)
    line, cells = top[position]
    if position + 1 == len(top):
        raise Refusal(f"There are no rows below the column names on line {line}.", field="file")
    if position or header_line not in (None, 1):
        findings.notes.append(f"The column names are on line {line}. What stands above them is passed over.")
    header = [" ".join(text_of(cell).split()) for cell in cells]
    usual = Counter(len(cells) for _, cells in top[position + 1 :]).most_common(1)[0][0]
    last_named = max(index for index, name in enumerate(header) if name)
    # A row longer than the rest is never trimmed to fit: an unquoted comma may have shifted its cells.
    lengths = {len(header), usual} if usual > last_named else {len(header)}
    return Layout(grid, line, header, frozenset(lengths))


def _header_position(top: list[Record]) -> int:
    """The first row as full as the rows of data, allowing for full title rows and for gaps among the names."""
    filled = [[text_of(cell) for cell in cells if _is_filled(cell)] for _, cells in top]
    usual = median_high(len(texts) for texts in filled[len(top) // 2 :])
    first = next(position for position, texts in enumerate(filled) if len(texts) >= usual)
    # A header with a gap is not as full as its rows, so the rows above them are candidates too.
    candidates = [position for position in range(first + 1) if len(filled[position]) > usual / 2]
    for position in candidates:
        if any(names.squeeze(text) in names.IDS and not text.endswith(":") for text in filled[position][:20]):
            return position
    wordy = [position for position in candidates if not any(map(is_number, filled[position]))]
    position = wordy[-1] if wordy else first
    for below in range(position + 1, len(top) - 1):
        if len(filled[below]) < usual:
            continue
        (line, cells), title = top[position], filled[position][0]
        set_apart = top[below][0] > line + 1 or len(cells) != len(top[below][1])
        is_title = title.startswith("#") or title.endswith(":") or set_apart
        if not is_title or any(map(is_result, filled[below])) or not any(map(is_number, filled[below + 1])):
            break
        position = below
    return position


def _is_filled(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _is_remark(text: str, width: int, *, padded: bool) -> bool:
    """Whether a lone cell is a footnote, and neither an id without values nor a row with the wrong separator."""
    if any(text.count(mark) == width - 1 for mark in (",;\t|" if padded else ",;\t| ")):
        return text.startswith("# ")
    return bool(_REMARK.fullmatch(text))


def _ragged(line: int, cells: Sequence[Cell], width: int) -> Problem:
    cell = f"{letter_of(min(len(cells), width))}{line}"
    if len(cells) < width:
        advice = f"Cell {cell} is absent. Give the row one cell for each column, even if empty."
    else:
        advice = (
            f"Cell {cell} ({quote(cells[width])}) is under no column. Name its column, or put quotation marks "
            "around any value that contains the separator, such as a decimal comma."
        )
    count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
    message = f"Line {line}, which starts with {quote(cells[0])}, has {count} where the header has {width}."
    return Problem(f"{message} {advice}", line=line, cell=cell)
