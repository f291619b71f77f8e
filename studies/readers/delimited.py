"""CSV, TSV and other delimited text as a grid."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from bs4 import UnicodeDammit
from clevercsv.detect import Detector

from jobs.refusal import Problem, Refusal
from studies.readers.grid import Grid, Record

_DELIMITERS = ",;\t|"
_NOT_A_TABLE = "This file is neither delimited text nor a workbook. Save the table as CSV or as .xlsx."


def open_delimited(content: bytes) -> Grid:
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup if content else ""
    if text is None or text.lstrip()[:20].lower().startswith(("%pdf", "<?xml", "<html", "<!doctype", "{", "[{")):
        raise Refusal(_NOT_A_TABLE, field="file")
    # Control-Z ends the files of some old instruments. Lines stream from bytes: StringIO takes four bytes a character.
    data = text.removesuffix("\x1a").encode(errors="replace")
    if (position := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, position) + 1
        raise Refusal.of([Problem(f"Line {line} holds a NUL character. {_NOT_A_TABLE}", field="file", line=line)])
    delimiter = _delimiter(data)
    return Grid(lambda: _records(data, delimiter), max(data.count(b"\n"), data.count(b"\r")) + 1, delimiter)


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _delimiter(data: bytes) -> str:
    # clevercsv is slow on wide lines, so they are cut; quoted text goes first, or a cut could leave a quote open.
    lines = islice(filter(str.strip, _lines(data)), 60)
    sample = "\n".join(re.sub(r'"[^"]*"', "x", line)[:200].rstrip("\r\n") for line in lines)
    candidates = [mark for mark in _DELIMITERS if mark in sample]
    if len(candidates) < 2:
        return candidates[0] if candidates else ","
    dialect = Detector().detect(sample, delimiters=candidates)
    return dialect.delimiter if dialect and dialect.delimiter else max(candidates, key=sample.count)


def _records(data: bytes, delimiter: str) -> Iterator[Record]:
    reader = csv.reader(_lines(data), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            # Two stray quotes, such as ditto marks, would swallow the rows between them.
            if reader.line_num > line and any(
                "\n" in cell.replace("\r", "\n") and cell.count(delimiter) >= len(cells) - 1 > 0 for cell in cells
            ):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        message = (
            f'Line {line} has a quotation mark (") that does not close at the end of its cell, or an enormous cell. '
            "Correct the line, or save the table as .xlsx."
        )
        raise Refusal.of([Problem(message, line=line)]) from None
