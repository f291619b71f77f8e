"""A wide table, with one row per sample or replicate, from delimited text or a workbook."""

from collections.abc import Callable

from studies.readers.mapping import ColumnSettings, Mapping
from studies.readers.preview import ColumnPreview, Preview
from studies.readers.table import Table

__all__ = ["ColumnPreview", "Preview", "preview_table", "read_table"]


def read_table(
    content: bytes,
    mapping: Mapping,
    *,
    known: dict[str, ColumnSettings] | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    raise NotImplementedError


def preview_table(content: bytes, mapping: Mapping, *, known: dict[str, ColumnSettings] | None = None) -> Preview:
    raise NotImplementedError
