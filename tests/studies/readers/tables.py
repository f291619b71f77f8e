"""Helpers for writing small tables in view of the tests that read them."""

import io
from textwrap import dedent

import openpyxl
import pytest

from jobs.refusal import Refusal
from studies.readers.mapping import Mapping
from studies.readers.spreadsheet import preview_table, read_table


def content(table):
    return table if isinstance(table, bytes) else dedent(table).removeprefix("\n").encode()


def read(table, known=None, **mapping):
    return read_table(content(table), Mapping(**mapping), known=known)


def preview(table, known=None, **mapping):
    return preview_table(content(table), Mapping(**mapping), known=known)


def roles(table, known=None, **mapping):
    return {column.name: column.role for column in preview(table, known, **mapping).columns}


def problems(table, known=None, **mapping):
    with pytest.raises(Refusal) as refusal:
        read(table, known, **mapping)
    return refusal.value.problems


def values(table):
    """Each marker's numbers, with None where a cell holds none."""
    return {m.name: [None if value != value else value for value in m.values.tolist()] for m in table.markers}


def variables(table):
    return {variable.name: variable for variable in table.variables}


def workbook(rows, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
