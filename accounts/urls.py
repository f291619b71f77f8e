"""Only these of allauth's pages exist: no sign-up, and no changing the address that studies know a member by."""

from allauth.account import views as allauth
from django.contrib.auth.decorators import login_not_required
from django.urls import path, reverse_lazy

from accounts import views

urlpatterns = [
    path("sign-in/", login_not_required(allauth.login), name="account_login"),
    path("sign-out/", allauth.logout, name="account_logout"),
    path("account/", views.account, name="account"),
    path(
        "account/password/",
        allauth.PasswordChangeView.as_view(success_url=reverse_lazy("account")),
        name="account_change_password",
    ),
    path("account/tokens/<slug:token_key>/revoke/", views.revoke_token, name="revoke-token"),
]
