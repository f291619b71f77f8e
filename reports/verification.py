"""Checking the chains, and every record against its event."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain

from django.db import connection, transaction

from accounts.models import CHAIN as ACCOUNTS_CHAIN
from analysis import integrity as analysis_integrity
from analysis.kinds.shared.wording import count
from audit import heads
from audit.models import Event
from audit.verification import check_chain
from studies import integrity as study_integrity
from studies.models import Study


@dataclass
class Verification:
    n_chains: int = 0
    n_events: int = 0
    n_records: int = 0
    findings: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        checked = (
            f"{count(self.n_events, 'event')} in {count(self.n_chains, 'chain')} and {count(self.n_records, 'record')}"
        )
        return f"Checked {checked}: {count(len(self.findings), 'problem') if self.findings else 'all intact'}."

    def add(self, key: str, study: Study | None, outside: list[tuple[int, str]]) -> None:
        stored = chain(study_integrity.stored_records(study), analysis_integrity.stored_records(study)) if study else ()
        check = check_chain(key, outside, stored)
        name = f"Study {study.pk} “{study}”" if study else "Accounts" if key == ACCOUNTS_CHAIN else f"Chain {key}"
        self.n_chains += 1
        self.n_events += check.n_events
        self.n_records += check.n_records
        self.findings += [f"{name}: {finding}." for finding in check.findings]


@contextmanager
def _one_moment() -> Iterator[dict[str, list[tuple[int, str]]]]:
    """People may go on working. The heads are read first, so each names an event that had committed by then."""
    outside = heads.read_all()
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield outside


def verify_study(study: Study) -> Verification:
    verification = Verification()
    with _one_moment() as outside:
        verification.add(study.chain, study, outside.get(study.chain, []))
    return verification


def verify_everything() -> Verification:
    verification = Verification()
    with _one_moment() as outside:
        studies = {study.chain: study for study in Study.objects.order_by("pk")}
        for key in dict.fromkeys([*studies, *Event.objects.values_list("chain", flat=True).distinct(), *outside]):
            verification.add(key, studies.get(key), outside.get(key, []))
    return verification
