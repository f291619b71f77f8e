"""What a study offers to the controls of a parameter form."""

import json
from dataclasses import dataclass
from typing import Any

from studies.columns import Columns
from studies.models import Study, Variable
from studies.readers.table import Scale, VariableType
from studies.records import level_counts

MOST_LEVELS = 20
MOST_LEVELS_OF_A_COUNT = 10
MOST_TICKED_AT_FIRST = 12


@dataclass(frozen=True)
class Option:
    name: str
    chosen: Any = False
    detail: str = ""


@dataclass(frozen=True)
class Group:
    """The levels of one column."""

    column: str
    levels: list[Option]
    when: str = ""  # JSON, as for an input
    unset: str = ""  # what choosing no level means


class Choices:
    def __init__(self, study: Study) -> None:
        self.columns = Columns(study)
        countable = [item for item in self.columns.variables if item.type != VariableType.CONTINUOUS]
        countable.sort(key=lambda item: item.role != Variable.Role.COHORT)
        self.levels = {
            variable.name: counts
            for variable, counts in level_counts(study, countable).items()
            if 1 < len(counts) <= (MOST_LEVELS_OF_A_COUNT if variable.holds_amounts else MOST_LEVELS)
        }
        n_specimens = study.samples.all().real().exclude(subject=None).count()
        self.with_gaps = {name for name, counts in self.levels.items() if sum(counts.values()) < n_specimens}

    def first_values(self) -> dict[str, Any]:
        """What a new form starts with. It never guesses which level the cases have."""
        outcomes = [item for item in self.columns.variables if item.name in self.levels]
        outcome = max(outcomes, key=lambda item: item.role == Variable.Role.OUTCOME, default=None)
        markers = self.columns.markers
        values: dict[str, Any] = {
            "outcome": outcome and outcome.name,
            "markers": [item.name for item in markers] if len(markers) <= MOST_TICKED_AT_FIRST else [],
        }
        in_cycles = [item.name for item in markers if item.scale == Scale.CQ]
        if in_cycles and len(in_cycles) == len(markers):
            clinical = [item.name for item in self.columns.variables if item.holds_amounts]
            return values | {"direction": "lower", "directions": dict.fromkeys(clinical, "higher")}
        return values | {"directions": dict.fromkeys(in_cycles, "lower")}

    def rows(self, control: str, name: str, values: dict[str, Any]) -> Any:
        value = values[name]
        if control == "outcome":
            return [Option(column, column == value) for column in self._levels_with({value: []} if value else {})]
        if control == "levels":
            return self._outcome_levels(values)
        if control == "markers":
            # A form with a place for covariates offers the clinical variables there.
            numeric = [] if "covariates" in values else [item for item in self.columns.variables if item.holds_amounts]
            offered = {item.name: item.unit for item in self.columns.markers} | {
                item.name: "clinical" for item in numeric
            }
            return _options(dict.fromkeys(value, "") | offered, value)  # chosen ones first, so a model keeps its order
        if control == "covariates":
            usable = (item for item in self.columns.variables if item.holds_amounts or item.name in self.levels)
            return _options(
                dict.fromkeys([*value, *(item.name for item in usable if item.name != values["outcome"])], ""), value
            )
        if control == "per-column":
            numeric = [item for item in self.columns.variables if item.holds_amounts or item.name in value]
            text = [item.name for item in self.columns.variables if item not in numeric]
            return json.dumps({"values": value, "skip": text})
        if control == "reference-levels":
            amounts = {item.name for item in self.columns.variables if item.type != VariableType.NOMINAL}
            return [
                Group(
                    column,
                    _options(dict.fromkeys(counts, ""), [value[column]] if column in value else []),
                    unset="Use as a number" if column in amounts and all(map(_is_number, counts)) else "First in order",
                )
                for column, counts in self._levels_with({column: [level] for column, level in value.items()}).items()
            ]
        if control == "selection":
            return [
                Group(
                    column,
                    _options(dict.fromkeys([*counts, *[""] * (column in self.with_gaps)], ""), value.get(column, [])),
                )
                for column, counts in self._levels_with(value).items()
                if column in value or column != values["outcome"]
            ]
        return None

    def _outcome_levels(self, values: dict[str, Any]) -> list[Group]:
        outcome = values["outcome"]
        roles = {level: role for role in ("positive", "negative") for level in values[role] or []}
        return [
            Group(
                column,
                [
                    Option(level, roles.get(level, "") if column == outcome else "", f"{count:,}" if count else "")
                    for level, count in counts.items()
                ],
                when=json.dumps({"outcome": column}),
            )
            for column, counts in self._levels_with({outcome: list(roles)} if outcome else {}).items()
        ]

    def _levels_with(self, named: dict[str, list[str]]) -> dict[str, dict[str, int]]:
        """Also whatever the parameters already name, so that changing one setting never drops another."""
        extra = {column: dict.fromkeys(levels, 0) | self.levels.get(column, {}) for column, levels in named.items()}
        return self.levels | {column: self.levels.get(column, {}) | counts for column, counts in extra.items()}


def _options(offered: dict[str, str], chosen: list[str]) -> list[Option]:
    ticked = set(chosen)
    everything = offered | {name: "" for name in chosen if name not in offered}
    return [Option(name, name in ticked, detail) for name, detail in everything.items()]


def _is_number(text: str) -> bool:
    return text.lstrip("-").replace(".", "", 1).isdecimal()
