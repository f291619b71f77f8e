from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client as Browser
from django.utils import timezone

from reports.verification import verify_everything
from studies.models import Invitation
from tests.support.member import CANCER, PASSWORD, Member, run_queued_jobs


def roles(study):
    return {member["email"]: member["role"] for member in study.get("members/")["results"]}


def invitation(study, email, role="analyst"):
    return urlsplit(study.post("members/", email=email, role=role)["link"]).path


def accept(link):
    browser = Browser()
    assert browser.post(link, {"name": "New colleague", "password": PASSWORD}).status_code == 302
    return browser


def test_a_newcomer_joins_through_a_link_that_works_once(study):
    link = invitation(study, "New@Example.org")
    assert "too short" in Browser().post(link, {"name": "New colleague", "password": "short"}).text
    assert accept(link).get(f"/studies/{study.id}/").status_code == 200
    assert roles(study) == {"owner@example.org": "owner", "new@example.org": "analyst"}
    assert Browser().get(link).status_code == 404
    assert verify_everything().findings == []


def test_a_link_that_was_withdrawn_replaced_or_left_too_long_is_dead(study):
    replaced, withdrawn = invitation(study, "a@example.org"), invitation(study, "a@example.org")
    study.client.ok("DELETE", f"studies/{study.id}/invitations/{Invitation.objects.get().pk}/")
    expired = invitation(study, "b@example.org")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert [Browser().get(link).status_code for link in (replaced, withdrawn, expired)] == [404] * 3


def test_claiming_an_address_through_ones_own_invitation_opens_no_other_study(study):
    squatter = accept(invitation(Member("other@example.org").new_study(), "professor@example.org"))
    link = invitation(study, "professor@example.org")
    assert squatter.get(f"/studies/{study.id}/").status_code == 404
    assert Browser().post(link, {"name": "x", "password": PASSWORD}).url.startswith("/sign-in/")


def test_a_link_is_only_for_its_address(study):
    link = invitation(study, "new@example.org")
    assert Member("other@example.org").portal.post(link, {"join": ""}).status_code == 403


def test_a_study_always_keeps_an_owner(study):
    [me] = study.get("members/")["results"]
    assert "needs an owner" in study.refusal(f"members/{me['id']}/", "PATCH", role="viewer")["detail"]
    assert "needs an owner" in study.refusal(f"members/{me['id']}/", "DELETE")["detail"]


def test_a_removed_owner_loses_the_study_their_invitations_and_their_queued_jobs(study):
    theirs = Member("leaver@example.org").joining(study, "owner")
    link, job = invitation(theirs, "alias@example.org"), theirs.post("analyses/", kind="roc", parameters=CANCER)
    study.client.ok("DELETE", f"studies/{study.id}/members/{study.get('members/')['results'][1]['id']}/")
    run_queued_jobs()
    assert theirs.client.send("GET", f"studies/{study.id}/")[0] == 404
    assert Browser().get(link).status_code == 404
    assert "not a member" in study.get(f"analyses/{job['id']}/")["error"]["detail"]
    assert verify_everything().findings == []


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        ("owner", {"import", "amend", "analyse", "manage", "invite"}),
        ("analyst", {"import", "amend", "analyse"}),
        ("lab", {"import", "amend"}),
        ("reviewer", set()),
        ("viewer", set()),
    ],
)
def test_each_role_does_what_it_may_and_no_more(study, role, allowed):
    member, path = Member("member@example.org").joining(study, role).client, f"studies/{study.id}/"
    answers = {
        "import": member.send("POST", f"{path}imports/", file=("t.csv", b"id,tnf\nP01,1.5\n")),
        "amend": member.send("POST", f"{path}exclusions/", body={"sample": "P01", "reason": "Haemolysed"}),
        "analyse": member.send("POST", f"{path}analyses/", body={"kind": "roc", "parameters": CANCER}),
        "manage": member.send("PATCH", path, body={"name": "Renamed"}),
        "invite": member.send("POST", f"{path}members/", body={"email": "new@example.org", "role": "owner"}),
    }
    assert {action for action, (status, _) in answers.items() if status < 300} == allowed
    assert {status for action, (status, _) in answers.items() if action not in allowed} <= {403}
    assert member.send("GET", f"{path}audit/")[0] == 200
