import re
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.test import Client as Browser
from django.utils import timezone
from knox.models import AuthToken

from accounts import services
from audit import trail
from tests.support.member import PASSWORD, Member


def sign_in(email, password):
    return Browser().post("/sign-in/", {"login": email, "password": password})


def last_event():
    return trail.events("accounts").first()


def test_signing_in_ignores_the_addresss_case_and_is_recorded(owner):
    assert sign_in("Owner@Example.org", PASSWORD).url == "/"
    assert (last_event().actor, last_event().action) == ("owner@example.org", "account.signed_in")


def test_guessing_is_recorded_and_then_throttled(database):
    Member("guessed@example.org")
    for _ in range(5):
        assert sign_in("guessed@example.org", "a wrong guess").status_code == 200
    assert last_event().summary == "Failed to sign in as guessed@example.org"
    assert "Too many failed" in sign_in("guessed@example.org", PASSWORD).text


def test_an_account_shows_its_own_trail_and_no_other(owner):
    Member("co-owner@example.org")
    for email in ("owner@example.org", "co-owner@example.org"):
        sign_in(email, "a wrong guess")
    page = owner.portal.get("/account/").text
    assert "Failed to sign in as owner@example.org" in page
    assert "co-owner" not in page


def test_a_changed_password_is_recorded_and_replaces_the_old_one(owner):
    new = "quite another password"
    owner.portal.post("/account/password/", {"oldpassword": PASSWORD, "password1": new, "password2": new})
    assert last_event().action == "account.password_set"
    assert [sign_in(owner.user.email, password).status_code for password in (PASSWORD, new)] == [200, 302]


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(owner):
    [token] = re.findall(r'class="secret">(\w+)<', owner.portal.post("/account/").text)
    script = Browser(headers={"Authorization": f"Bearer {token}"})
    assert script.get("/api/v1/studies/").status_code == 200
    assert (
        token not in owner.portal.get("/account/").text + str(list(AuthToken.objects.values())) + last_event().summary
    )

    revoke = f"/account/tokens/{AuthToken.objects.latest('created').token_key}/revoke/"
    assert Member("other@example.org").portal.post(revoke).status_code == 404
    owner.portal.post(revoke)
    assert script.get("/api/v1/studies/").status_code == 401


def test_an_expired_token_is_refused(owner):
    AuthToken.objects.update(expiry=timezone.now() - timedelta(seconds=1))
    assert owner.send("GET", "studies/")[0] == 401


@pytest.mark.parametrize(
    ("email", "password"), [("OWNER@example.org", PASSWORD), ("not an address", PASSWORD), ("new@example.org", "short")]
)
def test_an_account_needs_a_free_address_and_a_sound_password(owner, email, password):
    with pytest.raises(ValidationError):
        services.create_user(email=email, password=password)
