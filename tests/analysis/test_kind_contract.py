"""What every kind owes. That it is right is for its own tests to show."""

import io
import json

import pytest
from pypdf import PdfReader

from analysis.kinds import KINDS
from reports.example import example_file
from tests.support.forms import submitted_as_shown
from tests.support.member import run_queued_jobs

every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


@pytest.fixture
def example(owner):
    return owner.study_with(example_file())


@every_kind
def test_its_example_reaches_api_page_and_pdf(kind, example):
    analysis = example.analyse(kind.key, **kind.example)
    assert analysis["status"] == "succeeded", analysis["error"]
    json.dumps(analysis, allow_nan=False)
    blocks = analysis["blocks"]
    assert (blocks[0]["type"], blocks[-1]["type"]) == ("headline", "methods")
    assert blocks[-1]["references"]
    assert all(figure["description"] for figure in blocks if figure["type"] == "figure")
    assert all(
        len(row) == len(table["columns"]) for table in blocks if table["type"] == "table" for row in table["rows"]
    )
    assert {"numpy", "statsmodels", "phasemark"} <= analysis["libraries"].keys()

    page = example.client.portal.get(f"/studies/{example.id}/analyses/{analysis['id']}/").text
    pdf = "".join(page.extract_text() for page in PdfReader(io.BytesIO(example.get("report/"))).pages)
    assert analysis["headline"] in page
    assert "".join(analysis["headline"].split()) in "".join(pdf.split())


@every_kind
def test_its_form_carries_its_parameters_and_the_same_seed_repeats_the_result(kind, example):
    first = example.analyse(kind.key, **kind.example, confidence=0.9, seed=7, subset={"cohort": "Main cohort"})
    address, portal = f"/studies/{example.id}/analyses/{first['id']}/revise/", example.client.portal
    response = portal.post(address, submitted_as_shown(portal.get(address).text))
    assert response.status_code == 302, response.text
    run_queued_jobs()
    second = example.get(f"analyses/{response.url.split('/')[-2]}/")
    assert (second["version"], second["analysis"]) == (2, first["analysis"])
    assert second["result"] == first["result"]


@every_kind
def test_unusable_data_fails_in_words(kind, owner):
    study = owner.study_with("id,status,marker\na,case,\nb,case,\nc,control,1.5\nd,control,2.5\ne,control,3.5\n")
    analysis = study.analyse(kind.key, outcome="status", positive="case")
    assert analysis["status"] == "failed"
    assert "No case has a usable value of marker" in analysis["error"]["detail"]


def test_kinds_are_listed_with_their_parameters(owner):
    kinds = owner.ok("GET", "kinds/")
    assert [kind["key"] for kind in kinds] == list(KINDS)
    assert all({"outcome", "positive"} == set(kind["parameters"]["required"]) for kind in kinds)
