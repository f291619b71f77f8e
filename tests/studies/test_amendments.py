import pytest

from studies.models import Amendment
from tests.support.forms import submitted_as_shown
from tests.support.member import CANCER, PATIENTS

REPLICATES = "id,replicate,status,crp\nA,1,case,5\nA,2,case,50\nB,1,control,6\nB,2,control,8\n"


def crp(study):
    [marker] = study.result("roc", **CANCER, markers=["crp"])["markers"]
    return marker


def opened(study, code):
    [sample] = study.get("samples/", search=code)["results"]
    return study.get(f"samples/{sample['id']}/") | {"values": study.get(f"samples/{sample['id']}/values/")["results"]}


def test_the_last_correction_wins_and_the_original_stays(study):
    for value in ("40", "<0.5"):
        study.post("corrections/", sample="P06", column="crp", value=value, reason="Source check")
    result = opened(study, "P06")["values"][0]
    assert (result["value"], result["qualifier"], result["corrected"]) == (0.5, "below_limit", True)
    assert crp(study)["auc"]["estimate"] == 14 / 20  # P06 now outranks no control
    assert study.get(f"runs/{result['run']}/original/") == PATIENTS.encode()


def test_a_corrected_diagnosis_moves_the_sample_to_its_group(study):
    study.post("corrections/", sample="P05", column="diagnosis", value="Cancer", reason="Biopsy")
    assert (crp(study)["participants"]["n_positive"], crp(study)["auc"]["estimate"]) == (5, 19 / 20)


def test_a_diagnosis_corrected_to_a_gap_is_not_a_control(study):
    study.post("corrections/", sample="P05", column="diagnosis", value=None, reason="Lost to follow-up")
    assert crp(study)["participants"]["n_negative"] == 4


@pytest.mark.parametrize("target", [{"sample": "P05"}, {"subject": "P05"}, {"sample": "P05", "marker": "crp"}])
def test_an_exclusion_is_counted_and_can_be_undone(study, target):
    study.post("exclusions/", **target, reason="Haemolysed")
    marker = crp(study)
    assert marker["auc"]["estimate"] == 15 / 16
    assert "xcluded" in marker["participants"]["left_out"][-1]["reason"]
    assert "already excluded" in study.refusal("exclusions/", **target, reason="Again")["detail"]
    study.post("exclusions/", **target, excluded=False, reason="It was another tube")
    assert crp(study)["auc"]["estimate"] == 0.85


def test_one_replicate_is_excluded_by_its_reading(owner):
    study = owner.study_with(REPLICATES)
    problem = study.refusal("exclusions/", sample="A", marker="crp", reason="Bubble")
    assert "line 3 of table.csv" in problem["detail"]
    wild = study.get(f"samples/{study.get('samples/')['results'][0]['id']}/values/")["results"][1]
    study.post("exclusions/", sample="A", marker="crp", reading=wild["reading"], reason="Bubble")
    assert study.result("roc", outcome="status", positive="case")["markers"][0]["auc"]["estimate"] == 0


def test_a_subjects_value_is_corrected_in_all_of_their_samples(owner):
    study = owner.study_with("id,subject,status,crp\nA1,A,case,1.5\nA2,A,case,2.5\nB1,B,control,0.5\n")
    study.post("corrections/", sample="A1", column="status", value="control", reason="Biopsy")
    assert opened(study, "A2")["clinical"]["status"] == "control"


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"reason": " "}, "reason"),
        ({"value": "high"}, "value"),
        ({"value": "1,234"}, "value"),
        ({"value": "1"}, "value"),
        ({"value": "inf"}, "value"),
        ({"column": "age", "value": "old"}, "value"),
        ({"column": "age", "value": "51.0"}, "value"),
        ({"column": "age", "value": "52", "reading": 1}, "reading"),
        ({"column": "diagnosis", "value": "bengin"}, "value"),
        ({"column": "cohort", "value": "second"}, "column"),
        ({"column": "tnf"}, "column"),
        ({"sample": "P99"}, "sample"),
        ({"reading": 10**12}, "reading"),
        ({"unit": "mg/L"}, "unit"),
    ],
)
def test_a_bad_correction_names_its_field_and_stores_nothing(study, changes, field):
    correction = {"sample": "P01", "column": "crp", "value": "2.5", "reason": "Source check"}
    assert study.refusal("corrections/", **correction | changes)["errors"][0]["field"] == field
    assert not Amendment.objects.exists()


def test_a_variable_that_holds_words_cannot_be_made_numeric(study):
    [variable] = study.get("variables/", search="diagnosis")["results"]
    problem = study.refusal(f"variables/{variable['id']}/", "PATCH", type="continuous", reason="Try")
    assert "it holds “benign”" in problem["detail"]
    assert study.get(f"variables/{variable['id']}/") == variable


def test_a_new_level_of_an_outcome_is_accepted_when_it_is_meant(study):
    study.post("corrections/", sample="P01", column="diagnosis", value="unclear", new_level=True, reason="Review")
    assert opened(study, "P01")["clinical"]["diagnosis"] == "unclear"


def test_a_form_does_not_undo_what_someone_changed_while_it_was_open(study):
    marker = study.get("markers/")["results"][0]["id"]
    for page, path, mine, theirs in (
        ("settings/", "", {"specimen": "Urine"}, {"phase": "clinical_validation"}),
        (f"markers/{marker}/describe/", f"markers/{marker}/", {"unit": "mg/L"}, {"lower_limit": -0.0, "reason": "r"}),
    ):
        portal, address = study.client.portal, f"/studies/{study.id}/{page}"
        shown = submitted_as_shown(portal.get(address).text)
        saved = study.client.ok("PATCH", f"studies/{study.id}/{path}", body=theirs)
        assert study.get("verification/")["findings"] == []
        assert portal.post(address, shown | mine | {"reason": "Label"}).status_code == 302
        assert study.get(path) == saved | mine
