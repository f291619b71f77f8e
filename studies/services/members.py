import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from accounts import services as accounts
from accounts.models import User
from audit import trail
from audit.hashing import digest
from audit.storage import attest
from jobs.refusal import Refusal
from studies.models import Invitation, Membership, Role, Study
from studies.permissions import Permission, require_permission

INVITATION_LIFETIME = timedelta(days=7)


@dataclass(frozen=True)
class Invited:
    """Either they are a member now, or the owner has a link to pass on."""

    membership: Membership | None = None
    link: str | None = None


@transaction.atomic
def invite(*, actor: User, study: Study, email: str, role: str) -> Invited:
    trail.lock(study.chain)
    require_permission(actor, Permission.MANAGE, study)
    email = email.strip().lower()
    if study.memberships.filter(user__email=email).exists():
        raise Refusal(f"{email} is already a member. Change their role instead.", field="email")
    for earlier in study.invitations.filter(email=email):
        _close(earlier, actor)
    if user := User.objects.filter(email=email, vouched=True).first():
        return Invited(membership=_add(study, user, role, actor=actor, summary=f"Added {user} as {role}"))
    token = secrets.token_urlsafe(32)
    invitation = Invitation(
        study=study,
        email=email,
        role=role,
        token_hash=digest(token),
        invited_by=actor,
        expires_at=timezone.now() + INVITATION_LIFETIME,
    )
    invitation.full_clean()
    invitation.save()
    trail.record(
        study.chain, actor=actor, action="member.invited", summary=f"Invited {invitation}", records=attest(invitation)
    )
    return Invited(link=reverse("invitation", args=[token]))


def open_invitation(token: str) -> Invitation:
    return get_object_or_404(Invitation, token_hash=digest(token), expires_at__gt=timezone.now())


@transaction.atomic
def accept_invitation(*, token: str, user: User | None, name: str = "", password: str = "") -> User:
    """As the signed-in `user`, or with a new account where the address has none."""
    trail.lock(open_invitation(token).study.chain)
    invitation = open_invitation(token)  # again, now that nobody else can be accepting it
    user = user or accounts.create_user(email=invitation.email, name=name, password=password, invited=True)
    if user.email != invitation.email:
        raise PermissionDenied(f"This invitation is for {invitation.email}. Sign out, and open the link again.")
    used = {Invitation.key_of(invitation.pk): None}
    _add(invitation.study, user, invitation.role, actor=user, summary=f"Joined as {invitation.role}", also=used)
    invitation.delete()
    return user


@transaction.atomic
def withdraw_invitation(*, actor: User, study: Study, invitation_id: int) -> None:
    trail.lock(study.chain)
    require_permission(actor, Permission.MANAGE, study)
    _close(get_object_or_404(study.invitations, pk=invitation_id), actor)


@transaction.atomic
def set_role(*, actor: User, study: Study, membership_id: int, role: str) -> Membership:
    membership = _member_to_change(actor, study, membership_id, stays_owner=role == Role.OWNER)
    if role != (before := membership.role):
        membership.role = role
        membership.full_clean()
        membership.save()
        trail.record(
            study.chain,
            actor=actor,
            action="member.role_changed",
            summary=f"Changed the role of {membership.user}",
            before={"role": before},
            after={"role": role},
            records=attest(membership),
        )
    return membership


@transaction.atomic
def remove_member(*, actor: User, study: Study, membership_id: int) -> None:
    membership = _member_to_change(actor, study, membership_id, stays_owner=False)
    trail.record(
        study.chain,
        actor=actor,
        action="member.removed",
        summary=f"Removed {membership.user}",
        before={"role": membership.role},
        records={Membership.key_of(membership.pk): None},
    )
    membership.delete()


def _member_to_change(actor: User, study: Study, membership_id: int, *, stays_owner: bool) -> Membership:
    trail.lock(study.chain)
    require_permission(actor, Permission.MANAGE, study)
    membership = get_object_or_404(study.memberships, pk=membership_id)
    if not stays_owner:
        if not study.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
            raise Refusal("A study needs an owner. Make someone else an owner first.", field="role")
        # Whoever holds such a link could otherwise let themselves back in.
        for invitation in study.invitations.filter(invited_by=membership.user):
            _close(invitation, actor)
    return membership


def _add(
    study: Study, user: User, role: str, *, actor: User, summary: str, also: dict[str, None] | None = None
) -> Membership:
    membership = Membership(study=study, user=user, role=role)
    membership.full_clean()
    membership.save()
    records = {**attest(membership), **(also or {})}
    trail.record(study.chain, actor=actor, action="member.added", summary=summary, records=records)
    return membership


def _close(invitation: Invitation, actor: User) -> None:
    trail.record(
        invitation.study.chain,
        actor=actor,
        action="member.invitation_withdrawn",
        summary=f"Withdrew the invitation of {invitation}",
        records={Invitation.key_of(invitation.pk): None},
    )
    invitation.delete()
