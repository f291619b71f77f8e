"""The preview's form as a mapping. Only what the user changed is stated, so the rest is still inferred."""

import json
from typing import Any

from django.http import QueryDict

from studies.readers.mapping import SPECIAL_ROLES

ROLES = {"marker": "Marker", "clinical": "Clinical variable", **SPECIAL_ROLES, "skip": "Skip"}
COLUMN_SETTINGS = ("type", "belongs_to", "ignore_case", "unit", "scale")
FILE_SETTINGS = ("sheet", "header_line", "decimal", "date_order")
RUN_SETTINGS = ("cohort", "instrument", "lot", "operator", "remeasured")


def mapping_from(posted: QueryDict) -> dict[str, Any]:
    """The form carries the mapping so far, and for each input `was-…`: the value that it was shown with."""
    try:
        mapping = dict(json.loads(posted.get("mapping", "{}")))
    except (TypeError, ValueError):
        mapping = {}

    def changed(name: str) -> str | None:
        value = posted.get(name)
        return None if value == posted.get(f"was-{name}") else value

    if changed("sheet") or changed("header_line") is not None:
        mapping = {}  # another table, with other columns
    else:
        for index, name in enumerate(posted.getlist("column")):
            if role := changed(f"role-{index}"):
                _set_role(mapping, name, role, was=posted.get(f"was-role-{index}", ""))
            for setting in COLUMN_SETTINGS:
                if (value := changed(f"{setting}-{index}")) is not None:
                    mapping.setdefault("columns", {}).setdefault(name, {})[setting] = value
    for setting in (*FILE_SETTINGS, *RUN_SETTINGS):
        if value := posted.get(setting):
            mapping[setting] = value
        else:
            mapping.pop(setting, None)
    if changed("sheet"):
        mapping.pop("header_line", None)
    return mapping


def _set_role(mapping: dict[str, Any], name: str, role: str, *, was: str) -> None:
    if was in SPECIAL_ROLES and mapping.get(f"{was}_column", name) == name:
        mapping[f"{was}_column"] = None
    settings = mapping.setdefault("columns", {}).setdefault(name, {})
    if role in SPECIAL_ROLES:
        mapping[f"{role}_column"] = name
        settings.pop("role", None)
    else:
        settings["role"] = role
