from typing import Any

from django.db import models

from audit.hashing import digest
from audit.storage import ExactJSONField, append_only


class Event(models.Model):
    """One link of a chain. It has no foreign keys, so it outlives whatever it speaks of."""

    chain = models.CharField(max_length=64)
    sequence = models.PositiveBigIntegerField()
    time = models.DateTimeField()
    actor = models.TextField()
    action = models.CharField(max_length=64)
    # The payload: the link covers only its salted hash, so it can be erased by law without breaking the chain.
    summary = models.TextField()
    before = ExactJSONField(default=dict)
    after = ExactJSONField(default=dict)
    reason = models.TextField(blank=True)
    salt = models.CharField(max_length=32)
    payload_hash = models.CharField(max_length=64)
    # The content hash of each record that the event stored or changed, or null for one that it removed.
    records = ExactJSONField(default=dict)
    previous_hash = models.CharField(max_length=64, blank=True)
    hash = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chain", "sequence"], name="one_event_per_link")]
        triggers = append_only()

    def __str__(self) -> str:
        return f"event {self.sequence} ({self.summary})"

    def hash_of_payload(self) -> str:
        return digest([self.salt, self.summary, self.before, self.after, self.reason])

    def hash_of_link(self) -> str:
        covered = self.chain, self.sequence, self.time, self.actor, self.action, self.payload_hash
        return digest([*covered, digest(self.records), self.previous_hash])

    @property
    def changes(self) -> list[tuple[str, Any, Any]]:
        """(what, old value, new value), for reading."""
        return [
            (name.replace("_", " "), self.before.get(name), self.after.get(name)) for name in self.before | self.after
        ]
