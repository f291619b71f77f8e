"""A study's analyses under the five phases."""

from dataclasses import dataclass

from analysis.selectors import Entry, overview
from studies.models import Phase, Study

QUESTIONS = {
    Phase.DISCOVERY: "Which markers tell cases from controls?",
    Phase.ANALYTICAL_VALIDATION: "Does the assay measure them reliably?",
    Phase.CLINICAL_VALIDATION: "Does the test hold in new patients?",
    Phase.CLINICAL_UTILITY: "Does using it lead to better decisions?",
    Phase.IMPLEMENTATION: "Is it fit and affordable for routine care?",
}


@dataclass(frozen=True)
class PhaseState:
    key: str
    number: int
    title: str
    question: str
    standing: str  # "earlier", "current" or "later"
    entries: list[Entry]


def phases_of(study: Study) -> list[PhaseState]:
    entries, current = overview(study), Phase.values.index(study.phase)
    return [
        PhaseState(
            key=phase.value,
            number=index + 1,
            title=str(phase.label),
            question=QUESTIONS[phase],
            standing="earlier" if index < current else "current" if index == current else "later",
            entries=[entry for entry in entries if entry.analysis.phase == phase],
        )
        for index, phase in enumerate(Phase)
    ]
