"""Parameters that kinds share. Each field says how a form should ask for it, so no kind writes a form."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from analysis.kinds.shared.dataset import Dataset
from analysis.kinds.shared.population import Population
from analysis.stats.estimate import Flags
from analysis.stats.pipeline import MOST_COEFFICIENTS, Transform
from jobs.refusal import Refusal

Control = Literal["outcome", "levels", "markers", "covariates", "per-column", "reference-levels", "selection"]
Direction = Literal["higher", "lower"]


def option(
    title: str,
    description: str = "",
    *,
    control: Control | None = None,
    advanced: bool = False,
    labels: dict[str, str] | None = None,
    when: dict[str, str] | None = None,
    **constraints: Any,
) -> Any:
    """A field with its wording. Without a `control`, the form's input follows from the type.

    `when` names the value that another field must have for a form to ask for this one.
    """
    pairs = [list(pair) for pair in (labels or {}).items()]  # a schema's keys get sorted, and these have an order
    hints: dict[str, Any] = {"x-control": control, "x-advanced": advanced, "x-labels": pairs, "x-when": when}
    extra = {key: value for key, value in hints.items() if value}
    return Field(title=title, description=description or None, json_schema_extra=extra, **constraints)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _without_repeats(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))


Names = Annotated[
    list[str],
    BeforeValidator(_as_list, json_schema_input_type=str | list[str]),
    AfterValidator(_without_repeats),
]
Levels = Annotated[Names, Field(min_length=1)]
Selection = dict[str, Levels]
DIRECTION_LABELS = {"higher": "Higher values indicate a case", "lower": "Lower values indicate a case"}


class Parameters(BaseModel):
    """What every kind's parameters can do. The runner needs no more than this to feed a kind."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    # The fields that name columns: those whose values are analysed, and those that decide who takes part.
    value_fields: ClassVar[tuple[str, ...]] = ()
    selecting_fields: ClassVar[tuple[str, ...]] = ()
    setting_fields: ClassVar[tuple[str, ...]] = ()  # column -> setting, for columns among `value_fields`

    confidence: float = option("Confidence level", default=0.95, ge=0.5, le=0.999, advanced=True)
    seed: int = option("Seed", "The same seed gives the same resamples.", default=1, ge=0, lt=2**32, advanced=True)

    def columns(self, fields: tuple[str, ...]) -> list[str]:
        values = (getattr(self, field) for field in fields)
        return _without_repeats([name for value in values for name in ([value] if isinstance(value, str) else value)])

    def resolve(self, find: Callable[[str, str], str], all_markers: list[str]) -> Self:
        """With each column under its stored name. `find(name, field)` gives that name or refuses."""
        changes: dict[str, Any] = {}
        for field in (*self.selecting_fields, *self.value_fields, *self.setting_fields):
            value = getattr(self, field)
            if field == "markers" and value == "all":
                changes[field] = [name for name in all_markers if name != changes.get("outcome")]
            elif isinstance(value, str):
                changes[field] = find(value, field)
            elif isinstance(value, dict):
                changes[field] = {find(name, field): setting for name, setting in value.items()}
            else:
                changes[field] = _without_repeats([find(name, field) for name in value])
        resolved = self.model_copy(update=changes)
        analysed = set(resolved.columns(self.value_fields))
        for field in self.setting_fields:
            if stray := [name for name in changes[field] if name not in analysed]:
                raise Refusal(f"{stray[0]} is not among the columns that are analysed.", field=field)
        return resolved

    @abstractmethod
    def select(self, dataset: Dataset) -> Any:
        """What `compute` takes. It needs only the selecting columns, and has `in_scope`: a flag for each sample."""

    def admitted(self, dataset: Dataset, columns: set[str]) -> Flags | None:
        """The samples that could take part, going by these columns alone. None where those rule nobody out."""
        return None

    @abstractmethod
    def describe(self) -> str:
        """A few words that tell this analysis from others of its kind."""


class CaseControlParameters(Parameters):
    value_fields: ClassVar[tuple[str, ...]] = ("markers",)
    most_columns: ClassVar[int | None] = None
    selecting_fields: ClassVar[tuple[str, ...]] = ("outcome", "subset")

    outcome: str = option("Outcome", "The column that holds the reference diagnosis.", control="outcome")
    positive: Levels = option(
        "Cases",
        "The outcome's levels that are cases. With more than two levels, name the controls too.",
        control="levels",
    )
    negative: Levels | None = option(
        "Controls", "Needed when the outcome has more than two levels.", default=None, control="levels"
    )
    markers: Literal["all"] | Names = option("Markers", default="all", control="markers")
    subset: Selection = option(
        "Only these samples",
        "Keep only the samples with these levels. An empty level keeps those with no value, as controls have no stage.",
        default={},
        control="selection",
        advanced=True,
    )

    @property
    def marker_names(self) -> list[str]:
        assert self.markers != "all", "parameters are resolved before they reach a kind"
        return self.markers

    def resolve(self, find: Callable[[str, str], str], all_markers: list[str]) -> Self:
        resolved = super().resolve(find, all_markers)
        analysed = resolved.columns(self.value_fields)
        if not analysed:
            raise Refusal("Choose at least one marker.", field="markers")
        if self.most_columns and len(analysed) > self.most_columns:
            raise Refusal(
                f"This takes at most {self.most_columns} columns, and {len(analysed):,} are chosen. A ROC analysis "
                "takes any number, and can narrow them down.",
                field="markers",
            )
        if resolved.outcome in analysed:
            raise Refusal(f"{resolved.outcome} is the outcome, so it cannot also predict it.", field="markers")
        return resolved

    def selected(self, dataset: Dataset) -> Flags:
        return dataset.matching(self.subset, field="subset")

    def admitted(self, dataset: Dataset, columns: set[str]) -> Flags | None:
        return matching_on(columns, dataset, self.subset)

    def select(self, dataset: Dataset) -> Population:
        return Population.of(
            dataset,
            outcome=self.outcome,
            positive=self.positive,
            negative=self.negative,
            selected=self.selected(dataset),
        )

    def describe(self) -> str:
        names = self.columns(self.value_fields)
        what = ", ".join(names) if len(names) <= 3 else f"{names[0]}, {names[1]} and {len(names) - 2:,} more"
        groups = " or ".join(self.positive) + (f" against {' or '.join(self.negative)}" if self.negative else "")
        return f"{what} for {groups}" + (f", where {describe_selection(self.subset)}" if self.subset else "")


class MarkerParameters(CaseControlParameters):
    """For kinds that take each marker alone."""

    setting_fields: ClassVar[tuple[str, ...]] = ("directions",)

    direction: Direction = option(
        "Direction", "It is never taken from the data.", default="higher", labels=DIRECTION_LABELS
    )
    directions: dict[str, Direction] = option(
        "Direction of single markers",
        "For markers that differ from the rest.",
        default={},
        control="per-column",
        labels={"": "As for the rest", **DIRECTION_LABELS},
        advanced=True,
    )

    def direction_of(self, marker: str) -> Direction:
        return self.directions.get(marker, self.direction)


class ModelParameters(CaseControlParameters):
    """For kinds that fit the pipeline."""

    value_fields: ClassVar[tuple[str, ...]] = ("markers", "covariates")
    most_columns: ClassVar[int | None] = MOST_COEFFICIENTS
    setting_fields: ClassVar[tuple[str, ...]] = ("transforms", "reference_levels")

    covariates: Names = option("Adjust for", "Further predictors, numeric or not.", default=[], control="covariates")
    transforms: dict[str, Transform] = option(
        "Transforms",
        "Concentrations usually suit a logarithm. With log2, an odds ratio is per doubling.",
        default={},
        control="per-column",
        labels={"": "None", "log2": "log2", "log10": "log10", "ln": "Natural log"},
    )
    reference_levels: dict[str, str] = option(
        "Reference levels",
        "A column named here is categorical. Otherwise a text column's first level in order is its reference.",
        default={},
        control="reference-levels",
        advanced=True,
    )


def prevalence_option() -> Any:
    return option(
        "Prevalence",
        "The share with the condition where the test will be used, such as 0.05.",
        default=None,
        gt=0,
        lt=1,
    )


def resamples_option(default: int, when: dict[str, str] | None = None) -> Any:
    return option("Bootstrap resamples", default=default, ge=100, le=100_000, advanced=True, when=when)


def describe_selection(selection: dict[str, list[str]]) -> str:
    return " and ".join(
        f"{name} is {' or '.join(level or 'empty' for level in levels)}" for name, levels in selection.items()
    )


def matching_on(columns: set[str], dataset: Dataset, selection: dict[str, list[str]]) -> Flags | None:
    narrowed = {name: levels for name, levels in selection.items() if name in columns}
    return dataset.matching(narrowed, field="subset") if narrowed else None


class EvaluationParameters(ModelParameters, MarkerParameters):
    """What "Evaluate these markers" asks. Each kind of the standard set takes the fields that it knows."""

    prevalence: float | None = prevalence_option()
