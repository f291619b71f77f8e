"""The blocks in which a result accounts for its samples."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.kinds.shared.blocks import Caution, Table
from analysis.kinds.shared.dataset import Column
from analysis.kinds.shared.population import Participants, Population
from analysis.kinds.shared.wording import count, listing, percent

MOST_NOTES = 6
FEW_SUBJECTS = 40


@dataclass(frozen=True)
class Design:
    """The groups that were compared, and what was done to the stored values on the way."""

    outcome: str
    positive: list[str]
    negative: list[str]
    notes: list[str]
    doubts: list[str]

    @classmethod
    def of(cls, population: Population, columns: Sequence[Column]) -> "Design":
        outcome = population.dataset.columns[population.outcome]
        notes = [note for column in (outcome, *columns) for note in column.notes]
        doubts = [caution for column in columns for caution in column.cautions]
        return cls(population.outcome, population.positive, population.negative, _first(notes), _first(doubts))

    @property
    def cases(self) -> str:
        return " or ".join(self.positive)

    @property
    def controls(self) -> str:
        return " or ".join(self.negative)

    def cautions(self) -> list[Caution]:
        return [Caution(doubt) for doubt in self.doubts]

    def methods(self) -> str:
        definition = (
            f"Cases were samples whose {self.outcome} was {self.cases}, and controls those with {self.controls}."
        )
        return " ".join([definition, *self.notes])


def _first(sentences: list[str]) -> list[str]:
    return sentences[:MOST_NOTES] + ["The like holds for further columns."] * (len(sentences) > MOST_NOTES)


def group_sizes(participants: Participants) -> str:
    cases, controls = participants.n_positive, participants.n_negative
    if participants.n_subjects == participants.n:
        return f"{count(cases, 'case')} and {count(controls, 'control')}"
    return f"{cases:,} case and {controls:,} control samples from {count(participants.n_subjects, 'subject')}"


def participants_table(by_label: dict[str, Participants]) -> Table:
    """Labels with the same counts share their rows, so markers without gaps are told once."""
    groups: dict[str, tuple[list[str], Participants]] = {}
    for label, participants in by_label.items():
        groups.setdefault(repr(participants), ([], participants))[0].append(label)
    rows = []
    for labels, participants in groups.values():
        lines = [(item.reason, item.cases, item.controls, item.others) for item in participants.left_out]
        lines.insert(0, ("Analysed", participants.n_positive, participants.n_negative, 0))
        for index, (reason, *numbers) in enumerate(lines):
            lead = [] if len(groups) == 1 else ["" if index else listing(labels, 4)]
            rows.append([*lead, reason, *(f"{number:,}" for number in (*numbers, sum(numbers)))])
    lead = [] if len(groups) == 1 else ["Marker"]
    return Table(
        caption="Who was analysed, and who was left out",
        columns=[*lead, "Samples", "Cases", "Controls", "Neither", "Total"],
        rows=rows,
        text_columns=len(lead) + 1,
        note=f"The study holds {count(participants.total, 'sample')} from subjects. Each is counted once, under "
        "the first reason that applies.",
    )


def repeat_cautions(participants: Participants) -> list[Caution]:
    """For a model's robust errors, which are biased downwards unless the subjects are many."""
    if participants.n_subjects == participants.n or participants.n_subjects >= FEW_SUBJECTS:
        return []
    return [
        Caution(
            f"The samples come from only {count(participants.n_subjects, 'subject')}. With fewer than about "
            f"{FEW_SUBJECTS}, standard errors that allow for repeated samples tend to be too small."
        )
    ]


def gap_cautions(by_label: dict[str, Participants]) -> list[Caution]:
    """Gaps are always in the table. They earn a caution once they reach a twentieth of the eligible samples."""
    shares = {label: item.n_dropped_missing / (item.n + item.n_dropped_missing) for label, item in by_label.items()}
    gaps = [
        f"{by_label[label].n_dropped_missing:,} ({percent(share)}) for {label}"
        for label, share in shares.items()
        if share >= 0.05
    ]
    if not gaps:
        return []
    return [
        Caution(
            f"Samples were left out for lack of a value: {listing(gaps, 5)}. If the gaps are related to the outcome, "
            "the result may not hold for everyone."
        )
    ]
