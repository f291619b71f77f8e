"""Checking one chain, and the records that it vouches for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from audit.models import Event


class StoredRecord(NamedTuple):
    key: str  # as events name it
    content_hash: str  # computed now, from what the database holds
    description: str


@dataclass
class ChainCheck:
    n_events: int = 0
    n_records: int = 0
    findings: list[str] = field(default_factory=list)


def check_chain(chain: str, heads: list[tuple[int, str]], stored: Iterable[StoredRecord]) -> ChainCheck:
    check = ChainCheck()
    links: dict[int, str] = {}
    vouched: dict[str, tuple[str | None, str]] = {}  # a later event's hash of a record replaces an earlier one's
    sequence, previous_hash = 0, ""
    for event in Event.objects.filter(chain=chain).order_by("sequence").iterator(chunk_size=200):
        if event.sequence != sequence + 1:
            check.findings.append(f"{_span(sequence + 1, event.sequence - 1)} removed")
        elif event.previous_hash != previous_hash:
            check.findings.append(f"{event} does not follow from the event before it")
        if event.hash_of_payload() != event.payload_hash or event.hash_of_link() != event.hash:
            check.findings.append(f"{event} was altered")
        if isinstance(event.records, dict):
            label = str(event)
            vouched.update((key, (content_hash, label)) for key, content_hash in event.records.items())
        sequence, previous_hash = event.sequence, event.hash
        links[sequence] = event.hash
    check.n_events = len(links)
    check.findings += _against_heads(links, heads)

    for record in stored:
        check.n_records += 1
        expected, event_label = vouched.pop(record.key, (None, ""))
        name = f"{record.key} ({record.description})"
        if expected is None:
            check.findings.append(f"{name} has no event that stored it")
        elif expected != record.content_hash:
            check.findings.append(f"{name} was altered after {event_label}")
    check.findings += [f"{key} was removed; it was stored by {label}" for key, (kept, label) in vouched.items() if kept]
    return check


def _against_heads(links: dict[int, str], heads: list[tuple[int, str]]) -> list[str]:
    if links and not heads:
        return ["the data folder has no record of this chain, so its newest events cannot be checked"]
    newest, newest_outside = max(links, default=0), max((sequence for sequence, _ in heads), default=0)
    findings = [f"{_span(newest + 1, newest_outside)} removed from the end"] if newest_outside > newest else []
    if replaced := [sequence for sequence, link in heads if links.get(sequence, link) != link]:
        findings.append(f"event {min(replaced)} is not the one first written: the chain was rewritten from there")
    return findings


def _span(first: int, last: int) -> str:
    return f"event {first} was" if first >= last else f"events {first} to {last} were"
