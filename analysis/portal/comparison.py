"""Two versions side by side."""

from itertools import zip_longest
from typing import Any

from analysis.kinds import KINDS
from analysis.kinds.shared.parameters import Parameters
from analysis.kinds.shared.wording import listing
from analysis.models import ModelRun

Block = dict[str, Any]


def settings_of(run: ModelRun) -> dict[str, str]:
    """The parameters that applied, under the titles that the form gives them."""
    schemas = KINDS[run.analysis.kind].parameters.model_json_schema()["properties"]
    settings = {}
    for name, value in sorted(run.parameters.items(), key=lambda item: item[0] in Parameters.model_fields):
        schema = schemas.get(name, {})
        applies = all(run.parameters.get(other) == needed for other, needed in schema.get("x-when", {}).items())
        if applies and value not in (None, [], {}):
            settings[schema.get("title", name)] = _in_words(value, dict(schema.get("x-labels", [])))
    return settings


def _in_words(value: Any, labels: dict[str, str]) -> str:
    if isinstance(value, dict):
        return listing([f"{name}: {_in_words(setting, labels)}" for name, setting in value.items()], 30)
    if isinstance(value, list):
        return listing([_in_words(item, labels) for item in value], 30)
    return labels.get(value, str(value)) if value != "" else "empty"


def changed_settings(old: ModelRun, new: ModelRun) -> list[tuple[str, str, str]]:
    before, after = settings_of(old), settings_of(new)
    pairs = ((title, before.get(title, "none"), after.get(title, "none")) for title in before | after)
    return [(title, was, now) for title, was, now in pairs if was != now]


def paired_blocks(old: list[Block], new: list[Block]) -> list[tuple[Block | None, Block | None]]:
    """Blocks of one type are paired in order. In paired tables, the cells that differ are marked."""
    pairs = []
    for block_type in ("headline", "caution", "table", "figure", "methods"):
        for left, right in zip_longest(*([item for item in side if item["type"] == block_type] for side in (old, new))):
            both_tables = left and right and block_type == "table"
            pairs.append((_marked(left, right), _marked(right, left)) if both_tables else (left, right))
    return pairs


def _marked(table: Block, other: Block) -> Block:
    def by_row(block: Block) -> list[tuple[str, ...]]:
        return [tuple(row[: block["text_columns"]]) for row in block["rows"]]

    theirs = list(zip(by_row(other), other["rows"], strict=True))
    changed = []
    for label, row in zip(by_row(table), table["rows"], strict=True):
        alike = [cells for their_label, cells in theirs if their_label == label]
        changed.append([all(cells[index : index + 1] != [cell] for cells in alike) for index, cell in enumerate(row)])
    return table | {"changed": changed}
