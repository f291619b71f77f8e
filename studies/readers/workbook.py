"""One sheet of an .xlsx, .xls or .ods workbook as a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import date, time
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from jobs.refusal import Problem, Refusal
from studies.readers.cells import Cell
from studies.readers.findings import listing, quote
from studies.readers.grid import Grid, Record
from studies.readers.limits import MAX_CELLS, MAX_EXPANSION, MAX_UNPACKED_BYTES

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, EOFError, RuntimeError)
_FILLED_CELL = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Za-z]+)(\d{1,10})["'][^>]*(?<!/)>""")
_UNCALCULATED = re.compile(rb'<c r="([A-Z]+(\d+))"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def open_workbook(content: bytes, wanted: str | None) -> Grid:
    try:
        archive = _archive(content) if content.startswith(_ZIP) else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _choose(book, archive, wanted)
    except PasswordError:
        raise Refusal("The workbook has a password. Save a copy without one.", field="file") from None
    except _DAMAGED:
        raise Refusal("This file is damaged, or is no workbook. Save it as .xlsx or CSV.", field="file") from None
    merged = {} if archive and "content.xml" in archive.namelist() else _merged_downwards(sheet)
    notes = ["A cell merged over several rows gives its value to each of them."] if merged else []
    if others := [name for name in book.sheet_names if name != sheet.name]:
        notes.append(f"Only the sheet {quote(sheet.name)} is read, and not {listing(others)}.")
    n_lines = sheet.end[0] + 1 if sheet.end else 0
    return Grid(lambda: _records(sheet, merged), n_lines, sheets=book.sheet_names, sheet=sheet.name, notes=notes)


def _archive(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist()):
        raise Refusal("This archive is not an .xlsx or .ods workbook. Upload the table as .xlsx or CSV.", field="file")
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, max(MAX_EXPANSION * len(content), 20 * 1024**2)):
        raise Refusal(f"The workbook unpacks to {unpacked:,} bytes, which is too much. Save it as CSV.", field="file")
    return archive


def _choose(book: CalamineWorkbook, archive: zipfile.ZipFile | None, wanted: str | None) -> CalamineSheet:
    """The sheet asked for, or the first visible one with room for a table."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [sheet.name for sheet in sheets if sheet.name.casefold() == wanted.casefold()]
        if not names:
            message = f"There is no sheet {quote(wanted)}. The sheets are {listing(book.sheet_names)}."
            raise Refusal(message, field="sheet")
    narrow = None
    for name in names:
        if archive and "xl/workbook.xml" in archive.namelist():
            _inspect(archive, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=not (archive and "content.xml" in archive.namelist()))
        if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
            raise _too_large(name)
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        if narrow is None and sheet.height > 1:
            narrow = sheet
    if narrow is None:
        raise Refusal("No table was found: a sheet needs column names with rows below them.", field="sheet")
    return narrow


def _inspect(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse what calamine would not survive or would hide.

    It allocates the whole used range, so one cell in the far corner aborts the process; and it reads a formula that
    was never calculated as an empty cell.
    """
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = {sheet.get("name"): link for sheet in sheets for key, link in sheet.items() if key.endswith("}id")}
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {relation.get("Id"): relation.get("Target", "") for relation in relations}[links[name]]
    height = width = 0
    tail = b""
    with archive.open("xl/" + target.lstrip("/").removeprefix("xl/")) as member:
        while chunk := member.read(4 * 1024**2):
            xml, tail = tail + chunk, chunk[-10_000:]
            cells = _FILLED_CELL.findall(xml)
            height = max([height, *map(int, {row for _, row in cells})])
            width = max([width, *map(_column_number, {letters for letters, _ in cells})])
            if height * width > MAX_CELLS:
                raise _too_large(name)
            if b"<f" in xml and (formula := _UNCALCULATED.search(xml)):
                cell, line = formula[1].decode(), int(formula[2])
                message = (
                    f"Line {line}, cell {cell}: the formula has no stored result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
                raise Refusal.of([Problem(message, line=line, cell=cell)])


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))


def _too_large(name: str) -> Refusal:
    message = f"The sheet {quote(name)} spans more than {MAX_CELLS:,} cells. Delete any stray cell far from the table."
    return Refusal(message, field="sheet")


def _merged_downwards(sheet: CalamineSheet) -> dict[int, list[tuple[int, int]]]:
    """By first line: the column and last line of each cell that is merged with those below it."""
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if bottom > top and left == right:
            merged.setdefault(top + 1, []).append((left, bottom + 1))
    return merged


def _records(sheet: CalamineSheet, merged: dict[int, list[tuple[int, int]]]) -> Iterator[Record]:
    width = sheet.end[1] + 1 if sheet.end else 0
    carried: list[tuple[int, int, Cell]] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for line, values in enumerate(rows, start=1):
        # iter_rows keeps the empty rows above a table, but not the empty columns to its left.
        cells: list[Cell] = [""] * (width - len(values))
        cells += [value if type(value) is float else _text(value) for value in values]
        carried = [(index, last, cell) for index, last, cell in carried if last >= line]
        if carried and any(cell != "" for cell in cells):
            for index, _, cell in carried:
                cells[index] = cell
        carried += [(index, last, cells[index]) for index, last in merged.get(line, ()) if index < width]
        yield line, cells


def _text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value if value.value.startswith("#") else "#VALUE!"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date | time):
        return value.isoformat()
    if "\0" in (text := str(value)):
        raise Refusal(f"The cell that holds {text[:80]!r} has a NUL character. Type it again.", field="file")
    return text
