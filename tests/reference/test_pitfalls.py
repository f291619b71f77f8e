"""Files that catch plausible wrong answers. The right ones are from the pitfalls' README, by pROC."""

import csv

import pytest

from tests.support.api import said

CASE = {"outcome": "status", "positive": "case"}


@pytest.fixture
def pitfall(shared, site):
    class Pitfall:
        @staticmethod
        def path(prefix):
            [path] = (shared / "pitfalls").glob(f"{prefix}*")
            return path

        def __call__(self, prefix):
            return site.user.study_with(self.path(prefix).read_bytes())

    return Pitfall()


def area(marker):
    """(AUC, cases, controls)"""
    sizes = marker["participants"]
    return pytest.approx(marker["auc"]["estimate"], abs=1e-6), sizes["n_positive"], sizes["n_negative"]


def symmetric(marker):
    return pytest.approx((marker["auc_symmetric"]["lower"], marker["auc_symmetric"]["upper"]), abs=5e-5)


def youden(study, **parameters):
    """(cut-off, cases found, controls cleared) of each optimum."""
    [marker] = study.result("cutoff", **parameters)["markers"]
    return [
        (item["cutoff"], item["apparent"]["table"]["tp"], item["apparent"]["table"]["tn"])
        for item in marker["optima"]["youden"]
    ]


def test_01_direction_is_never_taken_from_the_data(pitfall):
    study = pitfall("01")
    [lower] = study.result("roc", **CASE, direction="lower")["markers"]
    higher = study.analyse("roc", **CASE)
    assert area(lower) == (0.729167, 12, 16)
    assert symmetric(lower) == (0.5137, 0.9446)
    assert youden(study, **CASE, direction="lower") == [(27.25, 9, 12)]
    assert area(higher["result"]["markers"][0]) == (0.270833, 12, 16)
    assert "below 0.5" in said(higher, "caution")


@pytest.mark.parametrize(("outcome", "positive"), [("diagnosis", "cancer"), ("diagnosis_code", 1)])
def test_03_the_named_level_is_the_case_wherever_it_sorts(pitfall, outcome, positive):
    study, groups = pitfall("03"), {"outcome": outcome, "positive": positive, "markers": ["antigen"]}
    assert area(study.result("roc", **groups)["markers"][0]) == (0.833333, 9, 21)
    assert youden(study, **groups) == [(10.75, 8, 17)]


def test_04_an_untidy_outcome_is_shown_and_nothing_unnamed_becomes_a_control(pitfall):
    study = pitfall("04")
    problem = study.refusal("analyses/", kind="roc", parameters={"outcome": "status", "positive": "Case"})
    assert "“Case” (11), “Control” (15), “Indeterminate” (2)" in problem["detail"]
    analysis = study.analyse("roc", outcome="status", positive="Case", negative="Control")
    [marker] = analysis["result"]["markers"]
    assert area(marker) == (0.727273, 11, 15)
    assert [(item["reason"], item["others"]) for item in marker["participants"]["left_out"]] == [
        ("No status recorded", 2),
        ("Another level of status", 2),
    ]
    assert "Spellings of status were merged" in said(analysis, "methods")


def test_05_tied_scores_give_both_optima_in_any_row_order(pitfall, site):
    header, *rows = pitfall.path("05").read_text().splitlines()
    for study in (pitfall("05"), site.user.study_with("\n".join([header, *rows[::-1]]))):
        assert area(study.result("roc", **CASE)["markers"][0]) == (0.82, 10, 10)
        assert youden(study, **CASE) == [(2, 8, 7), (3, 6, 9)]
    analysis = study.analyse("cutoff", **CASE)
    assert "≥ 2 and ≥ 3" in said(analysis, "caution")
    assert "a value equal to it is positive" in said(analysis, "methods")


def test_06_tiny_and_adjacent_values_keep_every_digit(pitfall):
    study = pitfall("06")
    tiny, risk = study.result("roc", **CASE, markers=["conc_mol_l", "risk"])["markers"]
    assert (area(tiny), area(risk)) == ((0.828125, 8, 8), (0.921875, 8, 8))
    analysis = study.analyse("cutoff", **CASE, markers=["risk"])
    [optimum] = analysis["result"]["markers"][0]["optima"]["youden"]
    printed = float(said(analysis, "headline").split("≥ ")[1].split()[0])
    rows = list(csv.DictReader(pitfall.path("06").read_text().splitlines()))
    for cutoff in (optimum["cutoff"], printed):
        assert [row["status"] for row in rows if float(row["risk"]) >= cutoff] == ["case"] * 7


@pytest.mark.parametrize("predictor", ["enzyme", "mutation"])
def test_07_separation_is_named(pitfall, predictor):
    analysis = pitfall("07").analyse("logistic", **CASE, markers=[predictor], covariates=["age"])
    assert (analysis["status"], analysis["result"]) == ("failed", None)
    assert analysis["error"]["detail"].startswith(f"Separation: {predictor} separates")
    assert "no ordinary estimate exists" in analysis["error"]["detail"]


def test_07_an_interval_of_zero_width_gets_a_warning(pitfall):
    analysis = pitfall("07").analyse("roc", **CASE, markers=["enzyme"])
    assert area(analysis["result"]["markers"][0]) == (1, 10, 14)
    assert "zero width" in said(analysis, "caution")


def test_08_two_files_join_by_id_as_text(pitfall):
    study = pitfall("08_ids_samples")
    assert study.upload(pitfall.path("08_ids_measurements").read_bytes())["status"] == "succeeded"
    assert study.get("samples/")["count"] == 16
    assert area(study.result("roc", **CASE, markers=["ferritin"])["markers"][0]) == (0.777778, 7, 9)


@pytest.mark.parametrize(
    ("prefix", "parameters", "expected", "interval"),
    [
        ("10", CASE, (0.873950, 14, 17), (0.7520, 0.9959)),
        ("11", CASE | {"direction": "lower"}, (0.942708, 12, 16), None),
        ("12", CASE, (0.671875, 8, 8), (0.3759, 0.9679)),
        ("14", {"outcome": "Befund", "positive": "erkrankt", "markers": ["D-Dimer (µg/l)"]}, (0.633333, 10, 12), None),
    ],
    ids=["limits", "undetermined", "replicates", "decimal commas"],
)
def test_results_that_are_not_plain_numbers_still_count(pitfall, prefix, parameters, expected, interval):
    [marker] = pitfall(prefix).result("roc", **parameters)["markers"]
    assert area(marker) == expected
    assert interval is None or symmetric(marker) == interval


def test_13_a_duplicate_id_is_refused_and_nothing_is_stored(pitfall, site):
    study = site.user.new_study()
    job = study.upload(pitfall.path("13").read_bytes())
    assert job["status"] == "failed"
    assert all(words in job["error"]["detail"] for words in ("DU-06", "line 7", "line 15"))
    assert [study.get(f"{records}/")["count"] for records in ("samples", "markers", "runs")] == [0, 0, 0]


def test_17_what_cannot_be_estimated_is_said_and_stops_nothing_else(pitfall):
    study = pitfall("17")
    analysis = study.analyse("roc", **CASE, markers=["marker_a", "marker_b", "marker_c"])
    one_case, constant = analysis["result"]["markers"]
    assert (area(one_case), one_case["auc"]["lower"]) == ((0.846154, 1, 13), None)
    assert area(constant) == (0.5, 1, 13)
    for words in ("No case has a usable value of marker_b", "at least two cases", "same value of marker_c"):
        assert words in said(analysis, "caution")
    assert study.analyse("roc", **CASE, markers=["marker_b"])["status"] == "failed"

    cutoffs = study.analyse("cutoff", **CASE, markers=["marker_a", "marker_b", "marker_c"])
    assert [marker["marker"] for marker in cutoffs["result"]["markers"]] == ["marker_a"]
    assert "marker_c has no result. Every sample has the same value" in said(cutoffs, "caution")
