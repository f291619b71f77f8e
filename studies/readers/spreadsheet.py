"""A wide table, with one row per sample or replicate, from delimited text or a workbook."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain

from jobs.refusal import Refusal
from studies.readers import shape
from studies.readers.decimals import find_decimal
from studies.readers.delimited import open_delimited
from studies.readers.findings import Column, Findings
from studies.readers.grid import Record
from studies.readers.layout import Layout, find_layout
from studies.readers.limits import MAX_UPLOAD_BYTES
from studies.readers.mapping import ColumnSettings, Mapping
from studies.readers.preview import ColumnPreview, Preview, preview_marker, preview_variable
from studies.readers.results import ResultReader
from studies.readers.roles import assign_roles, could_hold_numbers, settle_roles
from studies.readers.rows import read_rows
from studies.readers.table import MarkerColumn, Table
from studies.readers.variables import read_variable
from studies.readers.workbook import is_workbook, open_workbook

__all__ = ["ColumnPreview", "Preview", "preview_table", "read_table"]


@dataclass(frozen=True)
class _Parsed:
    table: Table
    columns: list[Column]
    decimal: str


def read_table(
    content: bytes,
    mapping: Mapping,
    *,
    known: dict[str, ColumnSettings] | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """The whole table, or a Refusal that lists its problems.

    `known` holds the study's columns by casefolded name: they beat inference and lose to the mapping.
    `progress` is told the share of the file that has been read.
    """
    findings = Findings()
    layout = _open(content, mapping, findings)

    def blocks() -> Iterable[list[Record]]:
        for block in layout.blocks(findings):
            yield block
            if progress:
                progress(min(block[-1][0] / layout.grid.n_lines, 1.0))

    table = _parse(layout, blocks(), mapping, known or {}, findings).table
    if findings.total:
        raise Refusal.of(findings.in_file_order(), total=findings.total)
    if progress:
        progress(1.0)
    return table


def preview_table(content: bytes, mapping: Mapping, *, known: dict[str, ColumnSettings] | None = None) -> Preview:
    """How the first rows would be read. Problems are returned, unless there is no table at all."""
    findings = Findings()
    layout = _open(content, mapping, findings)
    blocks = layout.blocks(findings)
    parsed = _parse(layout, [next(blocks, [])], mapping, known or {}, findings)
    partial = next(blocks, None) is not None
    rows = parsed.table.rows
    markers = {marker.name: marker for marker in parsed.table.markers}
    lines = [row.line for row in rows]
    columns = [
        preview_marker(column, markers[column.name])
        if column.name in markers
        else preview_variable(column, read_variable(column, rows, lines, parsed.decimal, Findings()))
        for column in parsed.columns
        if column.header or any(column.texts())
    ]
    return Preview(
        columns=columns,
        n_rows=len(rows),
        partial=partial,
        sheets=layout.grid.sheets,
        sheet=layout.grid.sheet,
        header_line=layout.header_line,
        decimal=parsed.decimal,
        problems=findings.in_file_order(),
        notes=findings.notes,
        table=parsed.table,
    )


def _open(content: bytes, mapping: Mapping, findings: Findings) -> Layout:
    if len(content) > MAX_UPLOAD_BYTES:
        raise Refusal(f"The file is larger than {MAX_UPLOAD_BYTES:,} bytes. Split it into files.", field="file")
    grid = open_workbook(content, mapping.sheet) if is_workbook(content) else open_delimited(content)
    findings.notes += grid.notes
    return find_layout(grid, mapping.header_line, findings)


def _parse(
    layout: Layout,
    blocks: Iterable[list[Record]],
    mapping: Mapping,
    known: dict[str, ColumnSettings],
    findings: Findings,
) -> _Parsed:
    blocks = iter(blocks)
    if not (head := next(blocks, [])):
        if findings.total:
            raise Refusal.of(findings.problems, total=findings.total)
        raise Refusal(f"There are no rows below the column names on line {layout.header_line}.", field="file")
    columns = layout.columns(head)
    special = assign_roles(columns, mapping, known, findings)
    decimal = mapping.decimal or find_decimal(
        layout.blocks(Findings()), list(filter(could_hold_numbers, columns)), layout.grid.delimiter, findings
    )
    if decimal == ",":
        findings.notes.append("Numbers are read with a decimal comma: 1.234,5 is 1234.5.")

    def reader(chosen: Iterable[Column]) -> ResultReader:
        return ResultReader(list(chosen), decimal, findings, decimal_is_stated=mapping.decimal is not None)

    # Plain markers go straight into arrays. Other columns keep their cells, and are judged once all are known.
    streamed = reader(column for column in columns if column.role == "marker")
    kept = [column for column in columns if column.role != "marker"]
    lines = _stream(chain([head], blocks), streamed, kept)
    settle_roles(kept, special, mapping, findings)
    late = reader(column for column in kept if column.role == "marker")
    late.add(lines, list(chain.from_iterable(zip(*(column.cells for column in late.columns), strict=True))))
    by_name = {marker.name: marker for marker in streamed.markers(lines) + late.markers(lines)}

    people = special.get("subject")
    rows = read_rows(special, lines, mapping, decimal, findings)
    variables = [
        read_variable(column, rows, lines, decimal, findings)
        for column in kept
        if column.role in ("clinical", "outcome", "visit")
    ]
    shape.check_header(columns, layout.header_line, mapping, findings)
    shape.check_wide(columns, layout.header_line, mapping, findings)
    if label := special.get("id") or special.get("subject") or next((c for c in kept if c.header), None):
        shape.check_summaries(label, lines, findings)
    units = shape.units_from_columns(columns, lines, findings)
    markers = [_with_unit(by_name[c.name], units) for c in columns if c.role == "marker"]
    outcome, cohort, subject, ids = (
        special[role].name if role in special else None for role in ("outcome", "cohort", "subject", "id")
    )
    of_people = people is not None and people is special.get("id")
    return _Parsed(Table(rows, markers, variables, outcome, cohort, subject, ids, of_people), columns, decimal)


def _stream(blocks: Iterable[list[Record]], results: ResultReader, kept: list[Column]) -> list[int]:
    """Hand each block's cells to their columns, and return the line of every row."""
    indexes = [column.index for column in results.columns]
    lines: list[int] = []
    for column in kept:
        column.cells = []
    for block in blocks:
        block_lines = [line for line, _ in block]
        results.add(block_lines, [cells[index] for _, cells in block for index in indexes])
        for column in kept:
            column.cells += [cells[column.index] for _, cells in block]
        lines += block_lines
    return lines


def _with_unit(marker: MarkerColumn, units: dict[str, str]) -> MarkerColumn:
    return replace(marker, unit=units[marker.name]) if marker.name in units else marker
