from typing import Any

from django.db import transaction

from accounts.models import User
from audit import trail
from audit.storage import Attested, attest
from studies.models import Membership, Role, Study
from studies.permissions import Permission, require_permission


@transaction.atomic
def create_study(*, actor: User, **fields: Any) -> Study:
    study = Study(**fields)
    study.full_clean()
    study.save()
    owner = Membership.objects.create(study=study, user=actor, role=Role.OWNER)
    trail.record(
        study.chain,
        actor=actor,
        action="study.created",
        summary=f"Created the study “{study}”, and became its owner",
        after={name: value for name in Study.editable_fields if (value := getattr(study, name))},
        records=attest(study, owner),
    )
    return study


@transaction.atomic
def update_study(*, actor: User, study: Study, **changes: Any) -> Study:
    trail.lock(study.chain)
    require_permission(actor, Permission.MANAGE, study)
    before, after = apply_changes(study, changes)
    if after:
        summary = f"Changed the study's {describe_fields(after)}"
        trail.record(
            study.chain,
            actor=actor,
            action="study.changed",
            summary=summary,
            before=before,
            after=after,
            records=attest(study),
        )
    return study


def apply_changes(record: Attested, changes: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Save what differs from the stored record, and return its old and new values. Call it under the lock."""
    record.refresh_from_db()
    after = {name: value for name, value in changes.items() if getattr(record, name) != value}
    before = {name: getattr(record, name) for name in after}
    for name, value in after.items():
        setattr(record, name, value)
    record.full_clean()
    record.save(update_fields=list(after))
    record.refresh_from_db()  # its hash must be that of what the database holds, which has no negative zero
    return before, after


def describe_fields(changed: dict[str, Any]) -> str:
    return ", ".join(name.replace("_", " ") for name in changed)
