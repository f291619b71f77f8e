"""Who is a case, who is a control, and who is left out and why. The counts always add up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.kinds.shared.dataset import Column, Dataset, list_levels
from analysis.stats.estimate import Flags, Integers, NotEstimable, count_subjects
from jobs.refusal import Refusal


@dataclass(frozen=True)
class LeftOut:
    reason: str
    cases: int
    controls: int
    others: int


@dataclass(frozen=True)
class Participants:
    """Counts of samples: `n` and everything in `left_out` add up to `total`."""

    total: int
    n: int
    n_positive: int
    n_negative: int
    n_subjects: int
    n_dropped_missing: int  # cases and controls that lack a marker or predictor
    left_out: list[LeftOut]
    consecutive: bool


@dataclass(frozen=True)
class Analysed:
    """The complete cases for some columns."""

    rows: Flags
    is_case: Flags
    subjects: Integers
    participants: Participants


@dataclass(frozen=True)
class Population:
    dataset: Dataset
    outcome: str
    positive: list[str]
    negative: list[str]
    is_case: Flags
    is_control: Flags
    selected: Flags  # within the subset

    @classmethod
    def of(
        cls, dataset: Dataset, *, outcome: str, positive: list[str], negative: list[str] | None, selected: Flags
    ) -> "Population":
        column = dataset.columns[outcome]
        counts = column.level_counts(selected)
        positive = column.find_levels(positive, field="positive")
        if negative is None:
            negative = [level for level in counts if level not in positive]
            if len(counts) > 2:
                raise Refusal(
                    f"{outcome} has more than two levels: {list_levels(counts)}. Say which are the controls; "
                    "any others are left out.",
                    field="negative",
                )
        negative = column.find_levels(negative, field="negative")
        if both := set(positive) & set(negative):
            raise Refusal(f"“{min(both)}” cannot be both a case and a control.", field="negative")
        population = cls(
            dataset, outcome, positive, negative, column.has_level(positive), column.has_level(negative), selected
        )
        for group, members in (("case", population.is_case), ("control", population.is_control)):
            if not (members & selected).any():
                raise Refusal(f"No sample is a {group}. Among those chosen, {outcome} is {list_levels(counts)}.")
        return population

    @property
    def in_scope(self) -> Flags:
        """The samples whose values could change the result."""
        return self.selected & (self.is_case | self.is_control)

    def complete(self, columns: Sequence[Column]) -> Analysed:
        outcome = self.dataset.columns[self.outcome]
        rows = np.ones(len(self.selected), dtype=bool)
        left_out: list[LeftOut] = []

        def leave_out(reason: str, unusable: Flags) -> int:
            leaving = rows & unusable
            if total := int(np.count_nonzero(leaving)):
                cases, controls = (int(np.count_nonzero(leaving & group)) for group in (self.is_case, self.is_control))
                left_out.append(LeftOut(reason, cases, controls, total - cases - controls))
                rows[leaving] = False
            return total

        leave_out("Outside the chosen subset", ~self.selected)
        leave_out(f"No {self.outcome} recorded", ~outcome.present)
        leave_out(f"Another level of {self.outcome}", ~self.in_scope)
        leave_out("Excluded, with a recorded reason", self.dataset.excluded)
        missing = 0
        for column in columns:
            leave_out(f"Value of {column.name} excluded, with a recorded reason", column.excluded)
            missing += leave_out(f"No value of {column.name}", ~column.present)

        is_case, subjects = self.is_case[rows], self.dataset.subjects[rows]
        n_cases = int(is_case.sum())
        if n_cases in (0, len(is_case)):
            names = columns[0].name if len(columns) == 1 else "every one of the predictors"
            raise NotEstimable(f"No {'control' if n_cases else 'case'} has a usable value of {names}.")
        participants = Participants(
            total=len(rows),
            n=len(is_case),
            n_positive=n_cases,
            n_negative=len(is_case) - n_cases,
            n_subjects=count_subjects(subjects),
            n_dropped_missing=missing,
            left_out=left_out,
            consecutive=bool(self.dataset.consecutive[rows].all()),
        )
        return Analysed(rows, is_case, subjects, participants)
