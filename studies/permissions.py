"""Who may do what in a study. Every member may read all of it; to anyone else it does not exist."""

from enum import Enum

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from accounts.models import User
from studies.models import Role, Study


class Permission(Enum):
    IMPORT = "import data"
    AMEND = "correct or exclude data"
    ANALYSE = "run analyses"
    MANAGE = "change the study or its members"


GRANTED: dict[str, frozenset[Permission]] = {
    Role.OWNER: frozenset(Permission),
    Role.ANALYST: frozenset({Permission.IMPORT, Permission.AMEND, Permission.ANALYSE}),
    Role.LAB: frozenset({Permission.IMPORT, Permission.AMEND}),
    Role.REVIEWER: frozenset(),
    Role.VIEWER: frozenset(),
}


def study_of(user: User, study_id: int) -> Study:
    """A study that the user does not belong to is a 404, as if there were none."""
    return get_object_or_404(Study.objects.visible_to(user), pk=study_id)


def require_permission(actor: User, permission: Permission, study: Study) -> None:
    """Asks the database each time, so that under the study's lock a role just taken away counts as gone."""
    role = study.memberships.filter(user=actor, user__is_active=True).values_list("role", flat=True).first()
    if role is None:
        raise PermissionDenied(f"{actor.email} is not a member of this study.")
    if permission not in GRANTED[role]:
        raise PermissionDenied(f"The role “{role}” may not {permission.value}. An owner of the study can change it.")
