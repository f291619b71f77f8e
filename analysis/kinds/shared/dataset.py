"""A study's values as a kind receives them: one entry for each sample that came from a subject."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.stats.estimate import Flags, Floats, Integers
from jobs.refusal import Refusal
from studies.readers.table import Scale

MOST_LEVELS_LISTED = 20


@dataclass(frozen=True)
class Column:
    name: str
    excluded: Flags  # the sample has no value here because someone excluded it
    numbers: Floats | None = None  # NaN is a gap; a result beyond a limit is substituted
    beyond: Integers | None = None  # -1 below the measurable range, 1 above it, 0 within
    limits: tuple[float, float] | None = None  # the innermost lower and upper limit that a result lay beyond
    labels: np.ndarray | None = None  # text, or None for a gap
    unit: str = ""
    scale: Scale = Scale.LINEAR
    nominal: bool = False  # its numbers are codes, not amounts
    notes: tuple[str, ...] = ()  # what was done to the stored values, for the result to say
    cautions: tuple[str, ...] = ()  # the same, where it may mislead

    @cached_property
    def present(self) -> Flags:
        return np.not_equal(self.levels, np.array(None)) if self.numbers is None else ~np.isnan(self.numbers)

    @cached_property
    def levels(self) -> np.ndarray:
        """Each sample's level, for text and numbers alike."""
        if self.labels is not None:
            return self.labels
        return np.array([None if value != value else number_label(value) for value in self.amounts().tolist()], object)

    def amounts(self) -> Floats:
        if self.numbers is None:
            raise Refusal(f"{self.name} holds text, and this analysis needs numbers.", field="markers")
        return self.numbers

    def ranked(self) -> Floats:
        """For rank methods: results beyond a limit tie with each other, outside every measured value.

        They stand at the limit and not at their substitute, so that no cut-off falls where nothing can be measured.
        """
        values = self.amounts()
        if self.beyond is None or self.limits is None:
            return values
        values = values.copy()
        for side, limit in zip((-1, 1), self.limits, strict=True):
            if (censored := self.beyond == side).any():
                edge = (side * values[self.present & ~censored]).max(initial=-np.inf)
                values[censored] = limit if side * limit > edge else side * (edge + (abs(edge) or 1) / 100)
        return values

    def level_counts(self, rows: Flags | None = None) -> dict[str, int]:
        """In the order of their numbers, or else of the alphabet."""
        counts = Counter((self.levels if rows is None else self.levels[rows]).tolist())
        counts.pop(None, None)
        return {level: counts[level] for level in sorted(counts, key=str.casefold if self.numbers is None else float)}

    def find_levels(self, names: list[str], *, field: str) -> list[str]:
        """The column's own spelling of each named level."""
        counts = self.level_counts()
        found = []
        for name in names:
            matches = [name] if name in counts else [level for level in counts if _same_level(level, name)]
            if len(matches) != 1:
                raise Refusal(f"{self.name} has no level “{name}”. Its levels are {list_levels(counts)}.", field=field)
            found.append(matches[0])
        return found

    def has_level(self, levels: list[str]) -> Flags:
        wanted = set(levels)
        return np.fromiter((level in wanted for level in self.levels), dtype=bool, count=len(self.levels))


@dataclass(frozen=True)
class Dataset:
    subjects: Integers  # numbered from zero
    excluded: Flags
    consecutive: Flags  # the sample's cohort enrolled consecutively, so its share of cases is a prevalence
    columns: dict[str, Column]

    def matching(self, selection: dict[str, list[str]], *, field: str) -> Flags:
        """The samples that have one of the named levels in every named column. The level "" stands for a gap."""
        chosen = np.ones(len(self.subjects), dtype=bool)
        for name, levels in selection.items():
            column = self.columns[name]
            named = column.find_levels([level for level in levels if level], field=field)
            chosen &= column.has_level(named) | ("" in levels) & ~column.present
        return chosen


def number_label(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def list_levels(counts: dict[str, int]) -> str:
    listed = [f"“{level}” ({count:,})" for level, count in list(counts.items())[:MOST_LEVELS_LISTED]]
    rest = len(counts) - len(listed)
    return (", ".join(listed) or "none") + (f" and {rest:,} more" if rest else "")


def _same_level(level: str, name: str) -> bool:
    try:
        return float(level) == float(name)
    except ValueError:
        return level.casefold() == " ".join(name.split()).casefold()
