import io
import json
from functools import partial

import numpy as np
import openpyxl
import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jobs.attempt import run_job
from reports.verification import verify_everything
from studies.intake import storing
from studies.models import Marker, Reading, Run, Sample, Study, Upload, UploadChunk
from studies.services import uploads
from tests.support.concurrency import side_by_side
from tests.support.member import CANCER, PATIENTS, run_queued_jobs

PLATE = """\
sample_id,subject,sample_type,replicate,well,status,il6 (pg/mL)
A-1,A,sample,1,A1,case,10
A-1,A,sample,2,A2,case,14
A-2,A,sample,1,A3,case,>60
B-1,B,sample,1,A4,control,<0.5
C-1,C,sample,1,A5,control,ND
D-1,D,sample,1,A6,control,failed
Blank,,blank,1,H1,,0.1
QC,,qc,1,H2,,25
"""


def stored():
    return [model.objects.count() for model in (Run, Sample, Marker, Reading, Upload, UploadChunk)]


def results(study, marker):
    found = study.get("measurements/", search=marker)["results"]
    return [item for measurement in found for item in study.get(f"measurements/{measurement['id']}/values/")["results"]]


def test_a_table_becomes_cohorts_subjects_samples_markers_and_a_run(study):
    assert [(item["name"], item["n_subjects"]) for item in study.get("cohorts/")["results"]] == [
        ("first", 7),
        ("second", 5),
    ]
    assert [(item["name"], item["n_values"]) for item in study.get("markers/")["results"]] == [("crp", 12), ("il6", 11)]
    [sample] = study.get("samples/", search="p06")["results"]
    assert study.get(f"samples/{sample['id']}/")["clinical"] == {"diagnosis": "cancer", "age": "66", "cohort": "first"}
    [run] = study.get("runs/")["results"]
    assert study.get(f"runs/{run['id']}/original/") == PATIENTS.encode()
    assert not Upload.objects.exists()


def test_qualifiers_replicates_and_controls_without_a_subject_are_kept(owner):
    study = owner.study_with(PLATE)
    assert [(item["sample"], item["well"], item["value"], item["qualifier"]) for item in results(study, "il6")] == [
        ("A-1", "A1", 10, "measured"),
        ("A-1", "A2", 14, "measured"),
        ("A-2", "A3", 60, "above_limit"),
        ("B-1", "A4", 0.5, "below_limit"),
        ("C-1", "A5", None, "not_detected"),
        ("D-1", "A6", None, "failed"),
        ("Blank", "H1", 0.1, "measured"),
        ("QC", "H2", 25, "measured"),
    ]
    assert [(item["type"], item["subject"]) for item in study.get("samples/")["results"][-2:]] == [
        ("blank", None),
        ("quality_control", None),
    ]
    participants = study.result("roc", outcome="status", positive="case")["markers"][0]["participants"]
    assert [participants[name] for name in ("total", "n", "n_subjects", "n_dropped_missing")] == [5, 4, 3, 1]


def test_the_sql_view_gives_a_row_for_each_value(owner):
    owner.study_with(PLATE)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT sample, value, unit, qualifier FROM imported_values ORDER BY reading_id OFFSET 3 LIMIT 2"
        )
        assert cursor.fetchall() == [("B-1", 0.5, "pg/mL", "below_limit"), ("C-1", None, "pg/mL", "not_detected")]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(values=st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=20))
def test_every_double_comes_back_bit_for_bit(owner, values):
    rows = "".join(f"S{index},{value:.17e}\n" for index, value in enumerate(values))
    study = owner.study_with(f"id,marker\n{rows}", columns={"marker": {"role": "marker"}})
    assert np.array([item["value"] for item in results(study, "marker")]).tobytes() == np.array(values).tobytes()


def test_a_workbook_gives_the_same_result_as_its_csv(owner):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Pilot study"])
    for line in PATIENTS.splitlines():
        workbook.active.append([float(cell) if cell.isdigit() else cell for cell in line.split(",")])
    workbook.save(content)
    as_workbook, as_text = (owner.study_with(file).result("roc", **CANCER) for file in (content.getvalue(), PATIENTS))
    assert as_workbook == as_text


def test_a_bad_cell_is_named_and_nothing_is_stored(owner):
    job = owner.new_study().upload(PATIENTS.replace("P07,first,cancer,49,6", "P07,first,cancer,49,six"))
    [problem] = job["error"]["errors"]
    assert (job["status"], problem["line"], problem["cell"], problem["column"]) == ("failed", 8, "E8", "crp")
    assert stored() == [0] * 6


def test_a_crash_halfway_through_stores_nothing(owner, monkeypatch):
    monkeypatch.setattr(storing, "write_measurements", None)
    assert owner.new_study().upload(PATIENTS)["status"] == "failed"
    assert stored() == [0] * 6


def test_a_cancelled_import_stores_nothing(owner):
    study = owner.new_study()
    job = owner.ok("POST", f"studies/{study.id}/imports/", file=("table.csv", PATIENTS.encode()))
    owner.ok("POST", f"imports/{job['id']}/cancel/")
    assert owner.finished(f"imports/{job['id']}/")["status"] == "cancelled"
    assert stored() == [0] * 6


@pytest.mark.parametrize(
    ("content", "mapping", "words"),
    [
        (PATIENTS, {}, "This file was imported before"),
        ("sample_id,crp\nP01,1.5\n", {}, "Line 2, cell B2: the study already has a result of crp for P01"),
        ("sample_id,diagnosis\nP01,cancer\n", {}, "cell B2: diagnosis of P01 is “cancer”, but the study has “benign”"),
        ("sample_id,cohort,tnf\nP01,second,1.5\n", {}, "cohort of subject P01 is “second” here, but “first”"),
        ("sample_id,crp\nP01,1.5\n", {"cohort": "third", "remeasured": True}, "is “third” here, but “first”"),
        ("sample_id,subject,tnf\nP01,X,1.5\n", {}, "subject of sample P01 is “X” here, but “P01”"),
        ("sample_id,crp\nP13,1.5\n", {"columns": {"crp": {"unit": "mg/dL"}}}, "but in mg/dL in this file"),
        (
            "sample_id,age\nP13,50\n",
            {"columns": {"age": {"role": "marker"}}},
            "age is a clinical variable in this study",
        ),
        ("sample_id,crp\nP13,1.5\n", {"id_column": "barcode"}, "barcode"),
    ],
)
def test_an_import_never_overwrites_or_contradicts_the_study(study, content, mapping, words):
    before = stored()
    path, file = f"studies/{study.id}/imports/preview/", ("table.csv", content.encode())
    assert words in study.client.ok("POST", path, file=file, mapping=json.dumps(mapping))["problems"][0]["message"]
    assert words in study.upload(content, **mapping)["error"]["detail"]
    assert stored() == before


def test_a_later_file_fills_gaps_and_may_repeat_what_is_known(study):
    assert study.upload("Sample_ID,Diagnosis,IL6\nP11,HEALTHY,4.5\n")["status"] == "succeeded"
    assert [item["value"] for item in results(study, "il6") if item["sample"] == "P11"] == [None, 4.5]


def test_a_value_that_a_correction_emptied_is_not_imported_out_of_sight(study):
    study.post("corrections/", sample="P01", column="diagnosis", value=None, reason="Pending")
    assert "no value, after a correction" in study.upload("sample_id,diagnosis\nP01,cancer\n")["error"]["detail"]


def test_the_preview_says_which_ids_match_the_study(study):
    file = ("table.csv", b"sample_id,tnf\nP01,1.5\np02,2.5\n")
    notes = " ".join(study.client.ok("POST", f"studies/{study.id}/imports/preview/", file=file)["notes"])
    assert "match the study's samples: 1. New samples: 1." in notes
    assert "p02 and P02" in notes


def test_remeasured_samples_keep_both_results_and_analyses_average_them(study):
    assert study.upload("sample_id,crp\nP06,12\n", remeasured=True)["status"] == "succeeded"
    # P06 is now (4 + 12) / 2 = 8, above all five controls: 19 of 20 pairs.
    assert study.result("roc", **CANCER, markers=["crp"])["markers"][0]["auc"]["estimate"] == 0.95


def test_two_files_without_ids_are_not_joined_by_position(owner):
    study = owner.study_with("status,crp\ncase,1.5\ncontrol,2.5\n")
    assert study.upload("status,il6\ncase,3.5\ncontrol,4.5\n")["status"] == "succeeded"
    assert study.get("samples/")["count"] == 4


def test_a_subjects_value_holds_for_their_later_samples(owner):
    study = owner.study_with("id,subject,status,crp\nA1,A,case,1.5\nA2,A,case,2.5\nB1,B,control,0.5\n")
    study.upload("id,subject,crp\nB2,B,0.7\n")
    assert study.result("roc", outcome="status", positive="case")["markers"][0]["participants"]["n_negative"] == 2


def test_imports_at_the_same_moment_share_their_samples(owner):
    study = owner.new_study()
    files = [(f"{name}.csv", f"id,{name}\nS1,1.5\nS2,2.5\n".encode()) for name in ("crp", "il6", "tnf", "psa")]
    jobs = [owner.ok("POST", f"studies/{study.id}/imports/", file=file)["id"] for file in files]
    side_by_side([partial(run_job, job) for job in jobs])
    assert stored() == [4, 2, 4, 8, 0, 0]
    assert verify_everything().findings == []


def test_a_preview_stores_nothing_and_follows_the_mapping(owner):
    def roles(**fields):
        preview = owner.ok("POST", f"studies/{study.id}/imports/preview/", file=("t.csv", PATIENTS.encode()), **fields)
        return [column["role"] for column in preview["columns"]]

    study = owner.new_study()
    assert roles() == ["id", "cohort", "outcome", "clinical", "marker", "marker"]
    assert roles(mapping='{"cohort_column": null, "columns": {"il6": {"role": "skip"}}}')[1::4] == ["clinical", "skip"]
    assert stored() == [0] * 6


@pytest.mark.parametrize(
    ("mapping", "field"),
    [("{", "mapping"), ("[]", None), ('{"sheet": "\\u0000"}', None), ('{"id": "sample_id"}', "id")],
)
def test_a_bad_mapping_is_refused_at_once(owner, mapping, field):
    path = f"studies/{owner.new_study().id}/imports/"
    status, problem = owner.send("POST", path, file=("t.csv", PATIENTS.encode()), mapping=mapping)
    assert (status, problem["errors"][0].get("field")) == (400, field)
    assert stored() == [0] * 6


def test_an_oversized_upload_is_refused_by_its_stated_length(owner):
    response = owner.http.post(f"/api/v1/studies/{owner.new_study().id}/imports/", CONTENT_LENGTH=str(2**31))
    assert (response.status_code, "1,024 MiB" in response.json()["detail"]) == (413, True)


def test_an_upload_that_nobody_imports_is_discarded_after_a_day(owner):
    study = Study.objects.get(pk=owner.new_study().id)
    old, _ = (uploads.stage_upload(actor=owner.user, study=study, file=ContentFile(b"id", name)) for name in "ab")
    Upload.objects.filter(pk=old.pk).update(uploaded_at=timezone.now() - uploads.KEPT_FOR)
    uploads.discard_abandoned_uploads()
    run_queued_jobs()
    assert [upload.file_name for upload in Upload.objects.all()] == ["b"]
