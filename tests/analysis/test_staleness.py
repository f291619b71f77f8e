"""Stale when, and only when, a later record touches what the result used."""

import pytest

from tests.support.member import CANCER, run_queued_jobs

CRP = CANCER | {"markers": ["crp"]}
FIRST_COHORT = CRP | {"subset": {"cohort": "first"}}


def correct(sample, column, value):
    return lambda study: study.post("corrections/", sample=sample, column=column, value=value, reason="Checked")


def exclude(**target):
    return lambda study: study.post("exclusions/", reason="Checked", **target)


def upload(content, **mapping):
    def change(study):
        assert study.upload(content, **mapping)["status"] == "succeeded"

    return change


def describe(records, name, **changes):
    def change(study):
        [record] = study.get(f"{records}/", search=name)["results"]
        study.client.ok("PATCH", f"studies/{study.id}/{records}/{record['id']}/", body={"reason": "Checked", **changes})

    return change


CHANGES = {
    "its marker corrected": (CRP, correct("P01", "crp", "2.5"), True),
    "another marker corrected": (CRP, correct("P01", "il6", "2.5"), False),
    "an unused variable corrected": (CRP, correct("P01", "age", "52"), False),
    "its marker corrected in a group left out": (CRP, correct("P10", "crp", "2.5"), False),
    "a diagnosis corrected": (CRP, correct("P01", "diagnosis", "cancer"), True),
    "a diagnosis corrected into its groups": (CRP, correct("P10", "diagnosis", "benign"), True),
    "a diagnosis corrected in another cohort": (FIRST_COHORT, correct("P04", "diagnosis", "cancer"), False),
    "its sample excluded": (CRP, exclude(sample="P01"), True),
    "its subject excluded": (CRP, exclude(subject="P01"), True),
    "its result excluded": (CRP, exclude(sample="P01", marker="crp"), True),
    "another result excluded": (CRP, exclude(sample="P01", marker="il6"), False),
    "a sample left out excluded": (CRP, exclude(sample="P10"), False),
    "new patients": (CRP, upload("sample_id,diagnosis,crp\nP13,cancer,5.5\n"), True),
    "new patients in its cohort": (
        FIRST_COHORT,
        upload("sample_id,cohort,diagnosis,crp\nP13,first,cancer,5.5\n"),
        True,
    ),
    "a new cohort": (FIRST_COHORT, upload("sample_id,cohort,diagnosis,crp\nP13,third,cancer,5.5\n"), False),
    "a new marker, with the diagnoses again": (CRP, upload("sample_id,diagnosis,tnf\nP01,Benign,5.5\n"), False),
    "its marker measured again": (CRP, upload("sample_id,crp\nP01,1.5\n", remeasured=True), True),
    "its marker measured again in a group left out": (CRP, upload("sample_id,crp\nP10,1.5\n", remeasured=True), False),
    "its marker's unit": (CRP, describe("markers", "crp", unit="mg/L"), True),
    "its marker's analyte": (CRP, describe("markers", "crp", analyte="C-reactive protein"), False),
    "another marker's unit": (CRP, describe("markers", "il6", unit="pg/mL"), False),
    "its cohort's design": (FIRST_COHORT, describe("cohorts", "first", design="consecutive"), True),
    "another cohort's design": (FIRST_COHORT, describe("cohorts", "second", design="consecutive"), False),
}


@pytest.mark.parametrize(("parameters", "change", "stale"), CHANGES.values(), ids=CHANGES)
def test_staleness(study, parameters, change, stale):
    before = study.analyse("roc", **parameters)
    change(study)
    assert study.get(f"analyses/{before['id']}/")["stale"] is stale
    after = study.analyse("roc", **parameters)
    assert not after["stale"]
    if not stale:
        assert after["headline"] == before["headline"]


def test_one_call_reruns_what_is_stale_and_nothing_else(study):
    crp, _ = study.analyse("roc", **CRP), study.analyse("roc", **CANCER, markers=["il6"])
    correct("P06", "crp", "40")(study)
    assert study.get(f"analyses/{crp['id']}/")["stale_because"] == ["Corrected crp of sample P06 from 4 to 40"]
    [started] = study.post("analyses/rerun-stale/")["started"]
    assert (started["analysis"], started["version"]) == (crp["analysis"], 2)
    assert study.post("analyses/rerun-stale/")["started"] == []
    run_queued_jobs()

    page = study.client.portal.get(f"/studies/{study.id}/analyses/{crp['id']}/compare/{started['id']}/").text
    assert all(words in page for words in ("from 4 to 40", "<mark>0.850</mark>", "<mark>0.950</mark>"))
