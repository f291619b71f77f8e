"""What a report says. Page, HTML file and PDF only lay this out."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone

from accounts.models import User
from analysis.kinds.shared.blocks import Caution
from analysis.kinds.shared.wording import listing
from analysis.models import ModelRun, Result
from analysis.selectors import Entry
from audit import trail
from reports.phases import PhaseState, phases_of
from studies.models import Phase, Study

WHOLE_STUDY = "all"
SCOPES = [WHOLE_STUDY, *Phase.values]
STALE = Caution("This result is stale: the data that it used has changed since. Rerun it before relying on it.")


@dataclass(frozen=True)
class Finding:
    number: str
    title: str
    subtitle: str
    headline: str
    stale: bool


@dataclass(frozen=True)
class Item(Finding):
    blocks: list[dict[str, Any]]
    provenance: str
    address: str


@dataclass(frozen=True)
class Section:
    number: int
    title: str
    question: str
    standing: str
    results: list[Item]
    omissions: str  # the analyses of this phase that have no place in the report


@dataclass(frozen=True)
class Report:
    study: str
    scope: str
    facts: list[tuple[str, str]]
    description: str
    sections: list[Section]  # always all five
    summary: list[Finding]
    closing: str


def build_report(study: Study, *, reader: User, scope: str = WHOLE_STUDY) -> Report:
    sequence, head = trail.head(study.chain)
    sections = [_section(phase, in_scope=scope in (WHOLE_STUDY, phase.key)) for phase in phases_of(study)]
    empty = [
        item.title
        for key, item in zip(Phase.values, sections, strict=True)
        if scope in (WHOLE_STUDY, key) and not item.results
    ]
    return Report(
        study=study.name,
        scope="Study report" if scope == WHOLE_STUDY else f"{Phase(scope).label} report",
        facts=study.facts,
        description=study.description,
        sections=sections,
        summary=[
            Finding(item.number, item.title, item.subtitle, item.headline, item.stale)
            for section in sections
            for item in section.results
        ],
        closing=(f"There are no results under {listing(empty).lower()}. " if empty else "")
        + f"Made for {reader} on {_moment(timezone.now())}, when the study's audit trail ended at event {sequence} "
        f"with the hash {head}.",
    )


def _section(phase: PhaseState, *, in_scope: bool) -> Section:
    entries = phase.entries if in_scope else []
    reported = [(entry, entry.reported) for entry in entries if entry.reported]
    results = Result.objects.select_related("run").defer("raw").in_bulk([run.pk for _, run in reported])
    items = [
        _item(f"{phase.number}.{index}", entry, run, results[run.pk]) for index, (entry, run) in enumerate(reported, 1)
    ]
    left_out = sum(entry.pinned and not entry.reported for entry in entries)
    counts = (("left out by choice", left_out), ("without a result", len(entries) - len(items) - left_out))
    omitted = " and ".join(f"{count} {why}" for why, count in counts if count)
    omissions = f"Analyses of this phase that are not shown: {omitted}." if omitted else ""
    return Section(phase.number, phase.title, phase.question, phase.standing, items, omissions)


def _item(number: str, entry: Entry, run: ModelRun, result: Result) -> Item:
    libraries = ", ".join(f"{name} {version}" for name, version in result.libraries.items())
    stale = run.pk in entry.stale_versions
    return Item(
        number=number,
        title=run.title,
        subtitle=run.subtitle,
        headline=result.headline,
        stale=stale,
        blocks=[result.blocks[0], asdict(STALE), *result.blocks[1:]] if stale else result.blocks,
        provenance=f"Version {run.version} of {len(entry.versions)}, requested by {run.job.requested_by} on "
        f"{_moment(run.job.requested_at)}. Snapshot {run.snapshot_hash[:16]}, seed {result.run.parameters['seed']}; "
        f"{libraries}.",
        address=run.get_absolute_url(),
    )


def _moment(time: datetime) -> str:
    return f"{time.day} {time:%B %Y, %H:%M} UTC"
