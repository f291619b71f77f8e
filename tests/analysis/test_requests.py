import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.models import ModelRun
from tests.support.member import CANCER, run_queued_jobs

CRP = CANCER | {"markers": ["crp"]}


def auc(analysis):
    return analysis["result"]["markers"][0]["auc"]["estimate"]


def test_asking_again_adds_a_version_and_changes_none(study):
    first = study.analyse("roc", **CRP)
    second = study.analyse("roc", outcome="DIAGNOSIS", positive=["cancer"], negative="benign", markers="CRP", seed=1)
    other = study.analyse("roc", **CANCER, markers=["il6"])
    assert [run["version"] for run in (first, second, other)] == [1, 2, 1]
    assert first["analysis"] == second["analysis"] != other["analysis"]
    assert study.get(f"analyses/{first['id']}/") == first
    assert (first["parameters"]["seed"], first["parameters"]["direction"]) == (1, "higher")


def test_other_settings_can_be_a_version_of_the_same_analysis(study):
    first = study.analyse("roc", **CRP)
    revised = study.post("analyses/", kind="roc", parameters=CRP | {"confidence": 0.9}, revises=first["id"])
    assert (revised["version"], revised["analysis"]) == (2, first["analysis"])
    problem = study.refusal("analyses/", kind="cutoff", parameters=CRP, revises=first["id"])
    assert problem["errors"][0]["field"] == "revises"


def test_asking_for_settings_that_were_since_changed_displaces_nothing(study):
    first = study.analyse("roc", **CRP)
    study.post("analyses/", kind="roc", parameters=CANCER | {"markers": ["il6"]}, revises=first["id"])
    assert study.analyse("roc", **CRP)["analysis"] != first["analysis"]


def test_evaluating_again_with_a_prevalence_adds_versions(study):
    study.post("analyses/evaluate/", **CRP)
    assert [run["version"] for run in study.post("analyses/evaluate/", **CRP, prevalence=0.1)] == [2] * 4
    assert [run["version"] for run in study.post("analyses/evaluate/", **CANCER)] == [1] * 4


def test_too_many_markers_for_the_standard_set_start_nothing(owner):
    names, values = ",".join(f"m{index}" for index in range(101)), ",1.5" * 101
    study = owner.study_with(f"id,status,{names}\na,case{values}\nb,control{values}\n")
    assert "at most 100 columns" in study.refusal("analyses/evaluate/", outcome="status", positive="case")["detail"]
    assert not ModelRun.objects.exists()


def test_a_job_uses_the_data_of_the_moment_when_it_was_requested(study):
    queued = study.post("analyses/", kind="roc", parameters=CRP)
    study.post("corrections/", sample="P06", column="crp", value="40", reason="Mistyped")
    study.upload("sample_id,diagnosis,crp\nP13,cancer,0.1\n")
    analysis = study.get(f"analyses/{queued['id']}/")
    assert (auc(analysis), analysis["stale"]) == (0.85, True)


def test_the_snapshot_lists_the_records_used_and_no_others(study):
    hashes = {item["marker"]: item["hash"] for item in study.get("measurements/")["results"]}
    listed = study.analyse("roc", **CRP)["snapshot"]["manifest"]["records"].values()
    assert hashes["crp"] in listed
    assert hashes["il6"] not in listed


def test_evaluating_markers_runs_the_standard_set(study):
    started = study.post("analyses/evaluate/", **CRP, prevalence=0.1)
    run_queued_jobs()
    runs = [study.get(f"analyses/{item['id']}/") for item in started]
    assert [(run["kind"], run["status"]) for run in runs] == [
        (kind, "succeeded") for kind in ("roc", "cutoff", "logistic", "validation")
    ]
    assert runs[1]["parameters"]["prevalence"] == 0.1


def test_a_subset_can_keep_the_samples_that_have_no_value(study):
    study.upload("sample_id,stage\nP06,early\nP07,early\nP08,late\nP09,late\n")
    [marker] = study.result("roc", **CRP, subset={"stage": ["early", ""]})["markers"]
    assert (marker["participants"]["n_positive"], marker["participants"]["n_negative"]) == (2, 5)
    assert marker["auc"]["estimate"] == 0.7  # 3 + 4 of 10 pairs


def test_any_numeric_column_can_be_a_marker(study):
    # Cancers aged 66, 49, 73 and 61 are older than 4, 1, 5 and 3 of the five controls.
    assert auc(study.analyse("roc", **CANCER, markers=["age"])) == 13 / 20


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"outcome": "diagnose"}, "outcome", "no column “diagnose”. Its columns are diagnosis, age"),
        ({"positive": "tumour"}, "positive", "“benign” (5), “cancer” (4), “healthy” (3)"),
        ({"negative": None}, "negative", "more than two levels"),
        ({"positive": ["cancer", "benign"], "negative": None}, "negative", "more than two levels"),
        ({"negative": "cancer"}, "negative", "both a case and a control"),
        ({"markers": ["crpp"]}, "markers", "no column “crpp”"),
        ({"markers": []}, "markers", "at least one marker"),
        ({"markers": ["diagnosis"]}, "markers", "is the outcome"),
        ({"directions": {"il6": "lower"}}, "directions", "not among the columns"),
        ({"direction": "auto"}, "direction", "'higher' or 'lower'"),
        ({"subset": {"cohort": "third"}}, "subset", "no level “third”"),
        ({"confidence": 95}, "confidence", "less than or equal"),
        ({"marker": "crp"}, "marker", "no such key"),
    ],
)
def test_a_bad_request_names_its_field_and_starts_nothing(study, changes, field, words):
    problem = study.refusal("analyses/", kind="roc", parameters=CRP | changes)
    assert problem["errors"][0]["field"] == field
    assert words in problem["detail"]
    assert not ModelRun.objects.exists()


def test_the_pages_ask_no_more_of_the_database_as_analyses_pile_up(study):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for page in ("", "analyses/", "report/", "audit/"):
                assert study.client.portal.get(f"/studies/{study.id}/{page}").status_code == 200
            study.get("analyses/")
        return len(made)

    study.result("roc", **CRP)
    few = queries()
    for seed in range(2, 7):
        study.result("roc", **CRP, seed=seed)
    assert queries() == few
