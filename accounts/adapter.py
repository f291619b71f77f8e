from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from accounts import services
from accounts.models import User


class AccountAdapter(DefaultAccountAdapter):
    """Closes sign-up, and sends what allauth does to an account through the audit trail."""

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def set_password(self, user: User, password: str) -> None:
        services.set_password(user, password, actor=user)

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        services.record_sign_in(actor=user, action="account.signed_in", summary="Signed in")

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        # Only a known address is recorded, since people mistype their password into that field.
        user = User.objects.filter(email=credentials.get("email", "").lower()).first()
        summary = f"Failed to sign in as {user or 'an unknown account'}"
        services.record_sign_in(actor="Someone not signed in", action="account.sign_in_failed", summary=summary)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if "password" in message_template:  # signing in and out shows for itself
            super().add_message(request, level, message_template, *args, **kwargs)
