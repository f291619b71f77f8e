"""One form for every kind, derived from the JSON Schema of its parameters."""

import json
from dataclasses import dataclass, field
from typing import Any

from django.http import QueryDict

from analysis.kinds.shared.parameters import Parameters
from analysis.portal.choices import Choices
from jobs.refusal import Problem, Refusal


@dataclass
class Input:
    name: str
    control: str  # names its template
    title: str
    description: str
    advanced: bool
    when: str  # JSON: the values that other inputs must have for this one to show
    options: list[tuple[str, str]]
    unset: str  # what choosing none of the options means
    value: Any = None
    errors: list[str] = field(default_factory=list)
    rows: Any = None  # what the control offers from this study


def _control_of(schema: dict[str, Any]) -> str:
    if "x-control" in schema:
        return schema["x-control"]
    return "choices" if schema.get("type") == "array" else "choice" if "enum" in schema else "number"


class ParameterForm:
    def __init__(self, model: type[Parameters], choices: Choices) -> None:
        self.choices, self.errors = choices, list[str]()
        properties = model.model_json_schema()["properties"]
        self.defaults = {name: schema.get("default") for name, schema in properties.items()}
        self.inputs = {
            name: Input(
                name=name,
                control=_control_of(schema),
                title="Cases and controls" if name == "positive" else schema["title"],
                description=schema.get("description", ""),
                advanced=schema.get("x-advanced", False),
                when=json.dumps(schema["x-when"]) if "x-when" in schema else "",
                options=[(key, label) for key, label in schema.get("x-labels", []) if key],
                unset=dict(schema.get("x-labels", [])).get("", ""),
            )
            for name, schema in properties.items()
        }

    def read(self, posted: QueryDict) -> dict[str, Any]:
        """The parameters that the form states. The model checks them."""
        values: dict[str, Any] = {}
        for name, item in self.inputs.items():
            keyed = {key.removeprefix(f"{name}:"): posted.getlist(key) for key in posted if key.startswith(f"{name}:")}
            if item.control == "levels":
                values[name] = [
                    key.partition(":")[2] for key in posted if key.startswith("level-") and posted[key] == name
                ]
            elif item.control in ("markers", "covariates", "choices"):
                values[name] = posted.getlist(name)
            elif item.control == "selection":
                values[name] = keyed
            elif item.control in ("per-column", "reference-levels"):
                values[name] = {column: chosen[0] for column, chosen in keyed.items() if chosen[0]}
            elif posted.get(name):
                values[name] = posted[name]
        if not values.get("negative"):
            values.pop("negative", None)
        return values

    def show(self, values: dict[str, Any], refusal: Refusal | None = None) -> None:
        values = self.defaults | values
        for name, item in self.inputs.items():
            item.value, item.rows = values[name], self.choices.rows(item.control, name, values)
            if item.control == "choices":  # the order of those chosen has a meaning
                labels = dict(item.options)
                item.options = [(key, labels[key]) for key in dict.fromkeys([*item.value, *labels]) if key in labels]
        for problem in refusal.problems if refusal else ():
            self._report(problem)

    def _report(self, problem: Problem) -> None:
        # Cases and controls are one control, drawn under the first of their two fields.
        item = self.inputs.get("positive" if problem.field == "negative" else problem.field or "")
        message = problem.message.removeprefix(f"{problem.field}: ")
        if item and item.name == "positive" and not item.value:
            message = "Say which level of the outcome the cases have."
        (item.errors if item else self.errors).append(message)

    @property
    def main(self) -> list[Input]:
        return [item for item in self._drawn if not item.advanced]

    @property
    def advanced(self) -> list[Input]:
        return sorted((item for item in self._drawn if item.advanced), key=lambda item: item.control == "number")

    @property
    def advanced_in_use(self) -> bool:
        """Nothing that departs from a default stays folded away."""
        return any(item.errors or str(item.value) != str(self.defaults[item.name]) for item in self.advanced)

    @property
    def has_errors(self) -> bool:
        return bool(self.errors) or any(item.errors for item in self.inputs.values())

    @property
    def _drawn(self) -> list[Input]:
        return [item for item in self.inputs.values() if item.name != "negative"]
