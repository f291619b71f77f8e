import io

from pypdf import PdfReader

from tests.support.member import CANCER, PATIENTS, run_queued_jobs

CRP = CANCER | {"markers": ["crp"]}


def html(study, **query):
    return study.get("report/", format="html", **query).decode()


def pdf_text(study, **query):
    pages = PdfReader(io.BytesIO(study.get("report/", format="pdf", **query))).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def test_an_empty_study_has_a_report_that_says_so(owner):
    assert "There are no results under discovery." in pdf_text(owner.new_study())


def test_results_stand_under_their_phase_and_the_default_is_the_current_one(study):
    study.result("roc", **CRP)
    study.post("analyses/", kind="cutoff", parameters=CRP, phase="clinical_validation")
    run_queued_jobs()
    assert "1.1 ROC analysis" in pdf_text(study)
    assert "Cut-off" not in pdf_text(study)
    study.client.ok("PATCH", f"studies/{study.id}/", body={"phase": "clinical_validation"})
    assert "3.1 Cut-off" in html(study)
    assert "ROC analysis" not in html(study)
    assert all(title in html(study, phase="all") for title in ("1.1 ROC analysis", "3.1 Cut-off"))


def test_the_report_shows_the_latest_version_unless_one_is_chosen(study):
    first = study.analyse("roc", **CRP)
    study.post("corrections/", sample="P06", column="crp", value="40", reason="Mistyped")
    assert "This result is stale" in pdf_text(study)
    study.result("roc", **CRP)  # P06 now outranks all five controls: 19 of 20 pairs
    assert "AUC of 0.950" in html(study)
    assert "stale" not in html(study)

    study.post(f"analyses/{first['id']}/report/", show="this")
    assert all(words in html(study) for words in ("AUC of 0.850", "Version 1 of 2", "This result is stale"))
    study.post(f"analyses/{first['id']}/report/", show="nothing")
    assert "AUC of" not in html(study)
    assert "1 left out by choice" in html(study)
    study.post(f"analyses/{first['id']}/report/", show="latest")
    assert "AUC of 0.950" in html(study)


def test_a_users_text_stays_text_in_the_pdf_and_the_html(owner):
    name, marker = '#panic("x") *bold* $x$ <script>alert(1)</script>', "<b>a.b[0]</b> & 'c' \\ µ"
    study = owner.new_study(name)
    study.upload(PATIENTS.replace("crp", marker))
    for kind in ("roc", "cutoff", "logistic"):
        study.result(kind, **CANCER, markers=[marker])
    assert name in pdf_text(study)
    assert f"{marker} had an AUC of 0.850" in pdf_text(study)
    assert "<script" not in html(study)
    assert "<b>" not in html(study)


def test_a_marker_may_have_a_name_that_javascript_also_uses(owner):
    study = owner.study_with(PATIENTS.replace("crp", "constructor"))
    study.post("analyses/evaluate/", **CANCER, markers=["constructor"])
    run_queued_jobs()
    assert "constructor had an AUC of 0.850" in pdf_text(study)


def test_an_unknown_format_is_refused_with_those_that_exist(study):
    status, problem = study.client.send("GET", f"studies/{study.id}/report/", query={"format": "odt"})
    assert (status, problem["detail"]) == (400, "format: The formats are pdf and html.")
