"""What models use to be tamper-evident: triggers against change, and a hash of their content."""

import json
from operator import attrgetter
from typing import Any, ClassVar

import pgtrigger
from django.db import models

from audit.hashing import digest


def append_only() -> list[pgtrigger.Trigger]:
    """For `Meta.triggers`. It fires once a statement, which is the only level that covers TRUNCATE."""
    return [
        pgtrigger.Trigger(
            name="append_only",
            level=pgtrigger.Statement,
            when=pgtrigger.Before,
            operation=pgtrigger.Update | pgtrigger.Delete | pgtrigger.Truncate,
            func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
        )
    ]


class ExactJSONField(models.Field):
    """JSON kept as text. jsonb would reorder keys and respell numbers, and so change the hash."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value, allow_nan=False, separators=(",", ":"))

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        try:
            return value and json.loads(value)
        except ValueError:
            return value  # damaged: its hash no longer matches, which verification reports


class Attested(models.Model):
    """A record whose content hash goes into the audit event that stores or changes it."""

    # Listed one by one, so that adding a field to a model does not change the hash of its old records.
    attested_fields: ClassVar[tuple[str, ...]]

    class Meta:
        abstract = True

    @classmethod
    def key_of(cls, pk: int) -> str:
        return f"{cls._meta.model_name} {pk}"

    def content_hash(self) -> str:
        return digest([attrgetter(name)(self) for name in self.attested_fields])


def attest(*records: Attested) -> dict[str, str | None]:
    return {record.key_of(record.pk): record.content_hash() for record in records}
