"""Changes to accounts, each with its event in the accounts chain."""

import os
import pwd
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.crypto import get_random_string
from knox.models import AuthToken

from accounts.models import CHAIN, User
from audit import trail

TOKEN_LIFETIME = timedelta(days=365)


def command_line() -> str:
    """The actor of what is done on the server itself."""
    try:
        return f"{pwd.getpwuid(os.getuid()).pw_name}, on the server's command line"
    except KeyError:  # a container may run under a number that has no name
        return f"user {os.getuid()}, on the server's command line"


def random_password() -> str:
    return "-".join(get_random_string(5, "abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4))


@transaction.atomic
def create_user(*, email: str, name: str = "", password: str, invited: bool = False) -> User:
    trail.lock(CHAIN)
    user = User(email=email.strip().lower(), name=name.strip(), vouched=not invited)
    validate_password(password, user)
    user.set_password(password)
    user.full_clean()
    user.save()
    actor = user if invited else command_line()
    trail.record(CHAIN, actor=actor, action="account.created", summary=f"Created the account of {user}")
    return user


@transaction.atomic
def set_password(user: User, password: str, *, actor: object) -> None:
    trail.lock(CHAIN)
    user.set_password(password)
    user.save(update_fields=["password"])
    trail.record(CHAIN, actor=actor, action="account.password_set", summary=f"Set a new password for {user}")


def reset_password(user: User) -> str:
    password = random_password()
    set_password(user, password, actor=command_line())
    return password


@transaction.atomic
def create_token(user: User, *, actor: object) -> str:
    """Returns the token itself. Only its hash is stored."""
    trail.lock(CHAIN)
    stored, token = AuthToken.objects.create(user=user, expiry=TOKEN_LIFETIME)
    summary = f"Created the API token {stored.token_key[:8]}… for {user}"
    trail.record(CHAIN, actor=actor, action="token.created", summary=summary)
    return token


@transaction.atomic
def revoke_token(*, actor: User, token_key: str) -> None:
    trail.lock(CHAIN)
    get_object_or_404(AuthToken, user=actor, token_key=token_key).delete()
    trail.record(CHAIN, actor=actor, action="token.revoked", summary=f"Revoked the API token {token_key[:8]}…")


@transaction.atomic
def record_sign_in(*, actor: object, action: str, summary: str) -> None:
    trail.record(CHAIN, actor=actor, action=action, summary=summary)
