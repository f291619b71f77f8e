from itertools import repeat
from typing import Any, NamedTuple

from django import template

register = template.Library()


class Cell(NamedTuple):
    text: str
    numeric: bool
    changed: bool


@register.filter
def cells(table: dict[str, Any]) -> list[list[Cell]]:
    """A table block's rows. Only a comparison marks cells as changed."""
    marks = table.get("changed") or repeat(repeat(False))
    return [
        [
            Cell(text, index >= table["text_columns"], changed)
            for index, (text, changed) in enumerate(zip(row, row_marks, strict=False))
        ]
        for row, row_marks in zip(table["rows"], marks, strict=False)
    ]
