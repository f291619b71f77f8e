"""Writing and reading the chains."""

from collections.abc import Mapping
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from audit import heads
from audit.hashing import new_salt
from audit.models import Event

SEARCH_FIELDS = ("actor", "action", "summary", "reason")


def lock(name: str) -> None:
    """Hold a chain until the transaction ends. Take it before writing: taken after, two writers can deadlock."""
    assert connection.in_atomic_block, "a write and its event belong in one transaction"
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])


def record(
    chain: str,
    *,
    actor: object,
    action: str,
    summary: str,
    before: Mapping[str, Any] | None = None,
    after: Mapping[str, Any] | None = None,
    reason: str = "",
    records: Mapping[str, str | None] | None = None,
) -> Event:
    lock(chain)
    sequence, previous_hash = head(chain)
    event = Event(
        chain=chain,
        sequence=sequence + 1,
        time=timezone.now(),
        actor=str(actor),
        action=action,
        summary=summary,
        before=dict(before or {}),
        after=dict(after or {}),
        reason=reason,
        salt=new_salt(),
        records=dict(records or {}),
        previous_hash=previous_hash,
    )
    event.payload_hash = event.hash_of_payload()
    event.hash = event.hash_of_link()
    event.save(force_insert=True)
    transaction.on_commit(lambda: heads.append(chain, event.sequence, event.hash), robust=True)
    return event


def events(chain: str) -> QuerySet[Event]:
    """Newest first, without the record hashes, of which one import may hold thousands."""
    return Event.objects.filter(chain=chain).defer("records").order_by("-sequence")


def head(chain: str) -> tuple[int, str]:
    return events(chain).values_list("sequence", "hash").first() or (0, "")
