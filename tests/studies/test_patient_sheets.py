"""A clinical sheet with one row for each patient, beside a file with several samples of each."""

import pytest

SAMPLES = (
    "sample_id,patient_id,visit,crp\nA1,A,V1,5.5\nA2,A,V2,6.5\nB1,B,V1,1.5\nB2,B,V2,2.5\nC1,C,V1,6.1\nC2,C,V2,0.5\n"
)
PATIENTS = "patient_id,diagnosis,age\nA,cancer,61\nB,benign,50\nC,benign,70\n"
GROUPS = {"outcome": "diagnosis", "positive": "cancer"}


@pytest.mark.parametrize(("first", "second"), [(SAMPLES, PATIENTS), (PATIENTS, SAMPLES)])
def test_they_join_in_either_order_and_no_sample_is_invented(owner, first, second):
    study = owner.study_with(first)
    assert study.upload(second)["status"] == "succeeded"
    [marker] = study.result("roc", **GROUPS, markers=["crp"])["markers"]
    assert marker["auc"]["estimate"] == 7 / 8  # only 5.5 against 6.1 is out of order
    assert (marker["participants"]["total"], marker["participants"]["left_out"]) == (6, [])
    assert study.get("samples/")["count"] == 6
    assert [
        item["code"] for item in study.get(f"subjects/{study.get('subjects/')['results'][0]['id']}/")["samples"]
    ] == ["A1", "A2"]
    assert study.get("verification/")["findings"] == []


def test_a_sheet_alone_can_be_analysed_and_goes_stale_when_its_samples_arrive(owner):
    study = owner.study_with(PATIENTS)
    analysis = study.analyse("roc", **GROUPS, markers=["age"])
    assert analysis["result"]["markers"][0]["auc"]["estimate"] == 0.5
    study.upload(SAMPLES)
    assert study.get(f"analyses/{analysis['id']}/")["stale"]


def test_results_keyed_by_patient_join_the_sheet(owner):
    study = owner.study_with(PATIENTS)
    study.upload("patient_id,afp\nA,9.5\nB,1.5\nC,2.5\n")
    study.upload(SAMPLES)
    assert study.result("roc", **GROUPS, markers=["afp"])["markers"][0]["participants"]["n"] == 3


def test_a_result_that_could_be_of_any_of_a_patients_samples_is_refused(owner):
    error = owner.study_with(SAMPLES).upload("patient_id,diagnosis,afp\nA,cancer,9.5\nB,benign,1.5\n")["error"]
    assert "does not say to which of them afp belongs" in error["detail"]


def test_a_subjects_value_that_arrives_on_another_sample_makes_a_result_stale(owner):
    study = owner.study_with(SAMPLES)
    study.upload(PATIENTS.replace("70", ""))
    analysis = study.analyse("roc", **GROUPS, markers=["age"], subset={"visit": "V1"})
    assert study.upload("sample_id,age\nC2,70\n")["status"] == "succeeded"
    assert study.get(f"analyses/{analysis['id']}/")["stale"]


def test_a_samples_variable_can_become_the_subjects_only_if_their_samples_agree(owner):
    study = owner.study_with(SAMPLES)
    study.upload("sample_id,diagnosis\nA1,cancer\nB1,benign\nC1,benign\n")
    paths = {item["name"]: f"variables/{item['id']}/" for item in study.get("variables/")["results"]}
    change = {"belongs_to": "subject", "reason": "It does not change"}
    assert "both “V1” and “V2”" in study.refusal(paths["visit"], "PATCH", **change)["detail"]
    owner.ok("PATCH", f"studies/{study.id}/{paths['diagnosis']}", body=change)
    assert study.result("roc", **GROUPS, markers=["crp"])["markers"][0]["participants"]["n"] == 6
    assert (
        study.refusal(paths["diagnosis"], "PATCH", **change | {"belongs_to": "sample"})["errors"][0]["field"]
        == "belongs_to"
    )
