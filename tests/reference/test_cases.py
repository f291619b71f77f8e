"""Values computed with pROC, rms and R's glm, reached as a user reaches them: upload, request, worker, result."""

import json
import math

import pytest

# What a case may state that no kind gives yet. Everything else in a case must match.
NOT_OFFERED = {
    *("partial_auc_specificity_raw", "partial_auc_specificity_mcclish", "partial_auc_sensitivity_raw"),
    *("partial_auc_sensitivity_mcclish", "sensitivity_at_specificity"),
    *("max_dor", "min_sensitivity", "min_specificity", "cost_weighted"),
    *("odds_ratio_profile_ci", "aic", "bic", "r2_mcfadden", "r2_cox_snell", "r2_nagelkerke", "vif_design", "vif_model"),
}
CASES = [
    "roc--asah-s100b",
    "roc--asah-wfns-ordinal",
    "roc--endometrial-low-is-disease",
    "roc--pancreatic-ca19-9-missing",
    "roc--wdbc-below-half",
    "cutoff--asah-s100b",
    "cutoff--endometrial-low-is-disease",
    "cutoff--pancreatic-ca19-9-tied",
    "logistic--asah-factor-log2",
    "logistic--endocarditis",
    "logistic--pancreatic-panel",
    "validation--asah-optimism",
    "validation--pancreatic-cohorts",
    "validation--pima-external",
]
PASSED_ON = (
    *("outcome", "positive", "negative", "markers", "covariates", "direction", "reference_levels"),
    *("hosmer_lemeshow_groups", "train", "test"),
)


def parameters_of(case):
    given = case["input"]
    parameters = {name: given[name] for name in PASSED_ON if name in given}
    parameters.setdefault("markers", [])
    if case["data"] == "pancreatic_urine.csv":
        parameters.setdefault("negative", ["benign", "control"])
    if "transforms" in given:
        parameters["transforms"] = {name: how.removesuffix("(x)") for name, how in given["transforms"].items()}
    if given.get("method", "").startswith("bootstrap"):
        parameters |= {"method": "bootstrap", "resamples": 2000}
    return parameters


def limits(estimate):
    return [estimate["lower"], estimate["upper"]]


def from_roc(result):
    [marker] = result["markers"]
    return (
        marker
        | marker["participants"]
        | {
            "auc": marker["auc"]["estimate"],
            "delong_ci": limits(marker["auc_symmetric"]),
            "mann_whitney_p": marker["p_value"],
            "mann_whitney_log10_p": math.log10(marker["p_value"]),
        }
    )


def from_cutoff(result):
    def optimum(found):
        apparent = found["apparent"]
        return found | apparent["table"] | {name: apparent[name]["estimate"] for name in ("sensitivity", "specificity")}

    [marker] = result["markers"]
    return marker["participants"] | {name: list(map(optimum, tied)) for name, tied in marker["optima"].items()}


def from_logistic(result):
    return (
        result
        | result["participants"]
        | {
            "coefficients": [
                item | {"odds_ratio": item["odds_ratio"]["estimate"], "odds_ratio_wald_ci": limits(item["odds_ratio"])}
                for item in result["coefficients"]
            ],
            "term_lr_tests": [{"term": term, **test} for term, test in result["term_tests"].items()],
            "omnibus_lr_test": result["omnibus_test"],
            "apparent_auc": result["apparent_auc"]["estimate"],
            "brier": result["apparent_brier"]["estimate"],
        }
    )


def from_validation(result):
    validated = {
        name: value["estimate"] if isinstance(value, dict) else value for name, value in result["validated"].items()
    }
    symmetric = result["validated"]["auc_symmetric"]
    return (
        result
        | result["participants"]
        | validated
        | {
            "coefficients": [{"term": term, "estimate": value} for term, value in result["coefficients"].items()],
            "apparent_auc": result["apparent_auc"]["estimate"],
            "apparent_brier": result["apparent_brier"]["estimate"],
            "corrected_auc": validated["auc"],
            "corrected_brier": validated["brier"],
            "corrected_slope": validated["calibration_slope"],
            "corrected_intercept": validated["calibration_intercept"],
            "joint_calibration_intercept": validated["calibration_intercept"],
            "delong_ci": symmetric and limits(symmetric),
        }
    )


READERS = {"roc": from_roc, "cutoff": from_cutoff, "logistic": from_logistic, "validation": from_validation}


def assert_matches(found, expected, tolerances, tolerance, where):
    if isinstance(expected, dict):
        for name in expected.keys() - NOT_OFFERED:
            assert_matches(found[name], expected[name], tolerances, tolerances.get(name, tolerance), f"{where}.{name}")
    elif isinstance(expected, list):
        if isinstance(expected[0], dict) and "term" in expected[0]:
            found, expected = (sorted(terms, key=lambda item: item["term"]) for terms in (found, expected))
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_matches(*pair, tolerances, tolerance, f"{where}[{index}]")
    elif isinstance(expected, float):
        assert abs(found - expected) <= tolerance * max(1, abs(expected)), where
    else:
        assert found == expected, where


@pytest.mark.parametrize("name", CASES)
def test_result_agrees_with_r(name, shared, site):
    case = json.loads((shared / "reference" / "cases" / f"{name}.json").read_text())
    study = site.user.study_with((shared / "reference" / "data" / case["data"]).read_bytes())
    found = READERS[case["kind"]](study.result(case["kind"], **parameters_of(case)))
    assert_matches(found, case["expected"], case["tolerance"], case["tolerance"]["default"], name)
