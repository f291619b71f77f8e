"""A new user's first hour, in a real browser against a real server."""

import re

from playwright.sync_api import expect
from pypdf import PdfReader

from reports.example import example_file
from tests.support.member import CANCER, PATIENTS


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def name_groups(page, **groups):
    for level, group in groups.items():
        page.get_by_role("radiogroup", name=level, exact=True).get_by_label(group).check()


def tick_only(page, markers):
    press(page, "None")
    for marker in markers:
        page.get_by_role("group", name="Markers", exact=True).get_by_label(marker, exact=True).check()


def new_study_from(page, file):
    follow(page, "New study")
    page.get_by_label("Name").fill("A first study")
    press(page, "Create the study")
    page.get_by_label("Choose a CSV or Excel file").set_input_files(file)


def text_file(content):
    return {"name": "table.csv", "mimeType": "text/csv", "buffer": content.encode()}


def test_from_the_pancreatic_file_to_the_pdf(page, shared):
    """The figures are those of pROC, glm and rms in the reference cases."""
    new_study_from(page, shared / "reference" / "data" / "pancreatic_urine.csv")
    press(page, "Import")  # the first click after choosing the file
    name_groups(page, pdac="Case", benign="Control")  # the second and third
    press(page, "Evaluate these markers")  # the fourth
    headline = page.locator(".headline")
    expect(headline).to_contain_text(re.compile(r"ca19_9.*0\.890.*150 cases and 108 controls"))
    expect(page.locator("figure svg .mark-line path")).to_have_count(7)  # six markers, and the diagonal
    expect(page.get_by_role("row", name="ca19_9 Good")).to_contain_text("0.848 to 0.932")

    def start(kind, markers):
        follow(page, "Analyses")
        page.get_by_role("complementary").get_by_role("link", name=kind).click()
        name_groups(page, pdac="Case", benign="Control", control="Control")
        tick_only(page, markers)

    def start_panel(kind):
        start(kind, ["creatinine", "lyve1", "reg1b", "tff1"])
        page.get_by_role("group", name="Adjust for").get_by_label("age", exact=True).check()
        press(page, "log2")

    start("Cut-off", ["ca19_9"])
    press(page, "Run the analysis")
    expect(page.locator(".caution").first).to_contain_text("≥ 32.65 and ≥ 53.8")

    start_panel("Logistic regression")
    press(page, "Run the analysis")
    expect(page.get_by_role("row", name="lyve1 per doubling")).to_contain_text(re.compile(r"1\.71\s*1\.44 to 2\.02"))
    expect(page.get_by_role("row", name="Hosmer-Lemeshow")).to_contain_text("34.08")

    start_panel("Validation")
    page.get_by_role("combobox", name="Method").select_option(label="Train on one cohort, test on another")
    page.get_by_role("group", name="Test on").get_by_label("cohort2").check()
    press(page, "Run the analysis")
    expect(headline).to_contain_text("AUC of 0.915")
    expect(page.get_by_role("row", name="Observed over expected")).to_contain_text("0.533")

    follow(page, "Report")
    with page.expect_download() as download:
        follow(page, "Download PDF")
    text = " ".join(" ".join(sheet.extract_text() for sheet in PdfReader(download.value.path()).pages).split())
    assert all(figure in text for figure in ("AUC of 0.890", "32.65", "1.44 to 2.02", "AUC of 0.915"))


def test_the_preview_can_be_changed_before_the_import(page, site):
    new_study_from(page, text_file(PATIENTS.replace("P07,first,cancer,49,6,2", "P07,first,cancer,49,6,two")))
    expect(page.get_by_role("alert")).to_contain_text("F8")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("cannot be imported yet")
    page.get_by_label("Read il6 as").select_option("skip")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Read age as").select_option("marker")
    page.get_by_label("Unit of age").fill("years")
    press(page, "Import")
    expect(page.get_by_role("heading", name="Evaluate these markers")).to_be_visible()
    markers = site.user.ok("GET", f"studies/{page.url.split('/')[4]}/markers/")["results"]
    assert [(marker["name"], marker["unit"]) for marker in markers] == [("age", "years"), ("crp", "")]


def test_a_form_that_lacks_the_controls_says_so_and_keeps_its_choices(page, site):
    page.goto(f"/studies/{site.user.study_with(PATIENTS).id}/analyses/new/roc/")
    name_groups(page, cancer="Case")
    page.get_by_label("il6", exact=True).first.uncheck()
    press(page, "Run the analysis")
    expect(page.locator(".field-error:visible")).to_contain_text("Say which are the controls")
    name_groups(page, benign="Control")
    press(page, "Run the analysis")
    expect(page.locator(".headline")).to_contain_text("crp had an AUC of 0.850")


def test_the_slider_moves_the_cutoff_along_the_curve_and_the_distributions(page, site):
    study = site.user.study_with(PATIENTS)
    page.goto(f"/studies/{study.id}/analyses/{study.analyse('cutoff', **CANCER, markers=['crp'])['id']}/")
    readout = page.locator(".readout dd")
    expect(readout).to_have_text(["≥ 4", "100.0%", "60.0%", "0 of 4", "2 of 5"])
    marks = [page.locator(".panel .mark-symbol path"), page.locator(".panel .mark-rule.role-mark line")]
    before = [mark.get_attribute("transform") for mark in marks]
    page.get_by_role("slider").press("ArrowRight")
    expect(readout).to_have_text(["≥ 5", "75.0%", "60.0%", "1 of 4", "2 of 5"])
    for mark, position in zip(marks, before, strict=True):
        expect(mark).not_to_have_attribute("transform", position)


def test_a_correction_makes_a_result_stale_and_one_click_reruns_it(page, site):
    study = site.user.study_with(PATIENTS)
    study.result("roc", **CANCER, markers=["crp"])
    page.goto(f"/studies/{study.id}/samples/")
    page.keyboard.press("/")
    page.keyboard.type("P06\n")
    expect(page.locator("tbody tr")).to_have_count(1)
    follow(page, "P06")
    follow(page, "Correct crp of P06")
    page.get_by_label("Correct value").fill("40")
    page.get_by_label("Reason").fill("Checked against the printout")
    press(page, "Save the correction")
    follow(page, "Overview")
    press(page, "Rerun what is stale")
    expect(page.locator("#entries")).to_contain_text("AUC of 0.950")
    page.locator("#entries a").click()
    follow(page, "Compare with version 1")
    expect(page.locator("mark").first).to_be_visible()
    follow(page, "Audit trail")
    expect(page.get_by_role("table")).to_contain_text("Reason: Checked against the printout")
    press(page, "Verify the study")
    expect(page.get_by_role("status")).to_contain_text("all intact")


def test_a_long_job_shows_its_progress_and_can_be_cancelled(page, site):
    study = site.user.study_with(example_file())
    parameters = {"outcome": "diagnosis", "positive": "malignant", "resamples": 100_000}
    job = study.post("analyses/", kind="cutoff", parameters=parameters)
    page.goto(f"/studies/{study.id}/analyses/{job['id']}/")
    expect(page.locator("#progress")).to_contain_text(re.compile(r"Running: [1-9]"))
    press(page, "Cancel")
    expect(page.get_by_text("This run was cancelled.")).to_be_visible()


def test_no_page_is_wider_than_a_phone(page, site):
    study = site.user.study_with(PATIENTS)
    runs = [site.user.finished(f"analyses/{run['id']}/") for run in study.post("analyses/evaluate/", **CANCER)]
    page.set_viewport_size({"width": 360, "height": 740})
    pages = ["", "samples/", "runs/", "analyses/", "analyses/evaluate/", "report/", "audit/", "people/"]
    for address in [*pages, *(f"analyses/{run['id']}/" for run in runs)]:
        page.goto(f"/studies/{study.id}/{address}")
        expect(page.locator("figure[data-figure]:not([data-drawn])")).to_have_count(0)
        assert page.locator("html").evaluate("page => page.scrollWidth") <= 360, address
