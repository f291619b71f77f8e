from typing import cast

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from accounts import services
from accounts.models import CHAIN, User
from audit import trail


def signed_in(request: HttpRequest) -> User:
    """The user of a view that requires sign-in, as every view does unless it says otherwise."""
    return cast(User, request.user)


def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    # Shown in this response alone: a redirect would have to store it in the session.
    new_token = services.create_token(user, actor=user) if request.method == "POST" else None
    tokens = AuthToken.objects.filter(user=user).order_by("-created")
    # Every event of the accounts chain that someone else caused ends with whom it concerns.
    events = trail.events(CHAIN).filter(Q(actor=str(user)) | Q(summary__endswith=f" {user}"))
    page = Paginator(events, 20).get_page(request.GET.get("page"))
    return render(request, "account/account.html", {"tokens": tokens, "new_token": new_token, "page": page})


@require_POST
def revoke_token(request: HttpRequest, token_key: str) -> HttpResponse:
    services.revoke_token(actor=signed_in(request), token_key=token_key)
    messages.success(request, "The token no longer works.")
    return redirect("account")
