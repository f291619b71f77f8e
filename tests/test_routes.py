"""Checks over every route, found from the URL patterns so that a new one cannot be forgotten."""

import re

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper
from django.test import Client as Browser
from django.urls import get_resolver

from audit.models import Event
from studies import models
from studies.services.uploads import stage_upload
from tests.support.member import CANCER, PATIENTS, Member

MARKUP = "<i>'\"{{ 7 }}"
OPEN_TO_ALL = {"/sign-in/", "/healthz", "/api/v1/schema/"}


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


def furnished(member):
    """A study with one of everything, each name holding markup. Returns its ids by the word before them in a route."""
    study = member.new_study(MARKUP)
    table = PATIENTS
    for name in ("P01", "first", "age", "crp", "healthy"):
        table = table.replace(name, '"' + f"{name}{MARKUP}".replace('"', '""') + '"')
    imported = study.upload(table, name="<i>.csv", columns={f"age{MARKUP}": {"role": "clinical"}}, lot=MARKUP)
    parameters = CANCER | {"negative": ["benign", f"healthy{MARKUP}"], "markers": [f"crp{MARKUP}"]}
    first = study.analyse("cutoff", **parameters)
    amendment = study.post("corrections/", sample=f"P01{MARKUP}", column=f"crp{MARKUP}", value="2.5", reason=MARKUP)
    second = study.analyse("cutoff", **parameters)
    study.post("members/", email="new@example.org", role="lab")
    record = models.Study.objects.get(pk=study.id)
    upload = stage_upload(actor=member.user, study=record, file=ContentFile(table.encode(), "<i>.csv"))
    listed = ("cohorts", "subjects", "samples", "markers", "runs", "measurements", "members", "invitations")
    ids = {name: study.get(f"{name}/")["results"][0]["id"] for name in listed}
    ids |= {"variables": record.variables.get(name__startswith="age").pk, "readings": amendment["reading"]}
    ids |= {"studies": study.id, "imports": imported["id"], "uploads": upload.pk, "amendments": amendment["id"]}
    return ids | {"analyses": first["id"], "compare": second["id"], "people": ids["members"], "new": "logistic"}


def addresses(ids, keep=lambda route: True):
    """Every route that has to do with a study."""
    for route in routes():
        if "<" in route and "token" not in route and keep(route):
            yield re.sub(r"(\w+)/<[^>]+>", lambda match: f"{match[1]}/{ids[match[1]]}", route)


def answers(member, address):
    if address.startswith("/api/"):
        methods = ("get", "post", "patch", "delete")
        return {
            getattr(member.http, method)(address, content_type="application/json").status_code for method in methods
        }
    return {member.portal.get(address).status_code, member.portal.post(address).status_code}


@pytest.fixture
def ids(owner):
    return furnished(owner)


def test_a_member_can_open_everything_and_markup_stays_text(owner, ids):
    opened = 0
    for address in [*addresses(ids), "/"]:
        response = (owner.http if address.startswith("/api/") else owner.portal).get(address, follow=True)
        assert response.status_code in (200, 405), address
        if "html" in response.get("Content-Type", "") and response.status_code == 200:
            opened += 1
            assert "<i>" not in response.text, address
            assert "&amp;lt;" not in response.text, address
            assert "&lt;i&gt;" in response.text, address
    assert opened > 35


def test_to_a_stranger_nothing_of_a_study_exists(ids):
    stranger = Member("stranger@example.org")
    events = Event.objects.count()
    for address in addresses(ids):
        assert answers(stranger, address) <= {404, 405}, address
    assert stranger.ok("GET", "studies/")["count"] == 0
    assert "No studies yet" in stranger.portal.get("/").text
    assert Event.objects.count() == events


def test_another_studys_records_cannot_be_reached_through_ones_own(ids):
    neighbour = Member("neighbour@example.org")
    mixed = ids | {"studies": furnished(neighbour)["studies"]}
    events = Event.objects.count()
    for address in addresses(mixed, lambda route: route.count("<int") > 1 and "uploads" not in route):
        assert answers(neighbour, address) <= {400, 404, 405}, address
    assert "crp" not in neighbour.portal.get(f"/studies/{mixed['studies']}/uploads/{ids['uploads']}/", follow=True).text
    assert Event.objects.count() == events


def test_a_viewer_changes_nothing_by_any_route(owner, ids):
    viewer = Member("viewer@example.org")
    owner.ok("POST", f"studies/{ids['studies']}/members/", body={"email": "viewer@example.org", "role": "viewer"})
    events = Event.objects.count()
    for address in addresses(ids):
        assert max(answers(viewer, address)) < 500, address
    assert Event.objects.count() == events


def test_without_signing_in_only_the_sign_in_page_opens(ids):
    plain = [route for route in routes() if "<" not in route and route not in OPEN_TO_ALL]
    for address in [*addresses(ids), *plain]:
        response = Browser().get(address)
        if address.startswith("/api/"):
            assert (response.status_code, response["Content-Type"]) == (401, "application/problem+json"), address
        else:
            assert response.url.startswith("/sign-in/"), address


def test_a_post_that_lacks_its_slash_stays_a_post(owner):
    response = owner.http.post("/api/v1/studies", {"name": "A study"}, content_type="application/json", follow=True)
    assert response.status_code == 201


def test_a_database_that_is_away_is_said_in_words(owner, monkeypatch):
    def refuse(*_):
        raise OperationalError

    owner.http.raise_request_exception = owner.portal.raise_request_exception = False
    with monkeypatch.context() as patch:
        patch.setattr(CursorWrapper, "execute", refuse)
        responses = [owner.http.get("/api/v1/studies/"), owner.portal.get("/")]
    assert [(response.status_code, "does not answer" in response.text) for response in responses] == [(503, True)] * 2


def test_pages_forbid_foreign_scripts_and_are_not_cached(owner):
    response = owner.portal.get("/")
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response["Cache-Control"] == "no-store"


def test_the_openapi_document_is_valid_and_complete(owner, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    documented = {re.sub(r"{\w+}", "", path) for path in owner.ok("GET", "schema/")["paths"]}
    assert documented == {re.sub(r"<[^>]+>", "", route) for route in routes() if route.startswith("/api/")}


def test_the_migrations_match_the_models(database):
    call_command("makemigrations", "--check", "--dry-run")
