import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.stats.estimate import NotEstimable
from tests.analysis.kinds.running import dataset, groups, run

values = st.lists(st.sampled_from([-3, 0, 1, 2, 0.7, 0.7000000000000001, 1e-12, 2e-12, 1000.21, 1000.25]), min_size=1)


@given(values, values, st.sampled_from(["higher", "lower"]))
def test_each_printed_cutoff_gives_its_printed_counts(cases, controls, direction):
    def positives(rule, group):
        side, cutoff = rule.replace("−", "-").split()
        return sum(value >= float(cutoff) if side == "≥" else value <= float(cutoff) for value in group)

    try:
        data = dataset(groups(len(cases), len(controls)), marker=cases + controls)
        found = run("cutoff", data, direction=direction, resamples=100)
    except NotEstimable:
        return
    rule = found.table("Every best cut-off")[0][2]
    assert rule in found.said("headline")
    assert found.table("Confusion matrix")[0][1:3] == [str(positives(rule, group)) for group in (cases, controls)]
    for rule, _, _, missed, alarms in found.of("figure")[0]["slider"]["readouts"]:
        assert missed == f"{len(cases) - positives(rule, cases)} of {len(cases)}"
        assert alarms == f"{positives(rule, controls)} of {len(controls)}"


@pytest.mark.parametrize(
    ("cells", "direction", "rule"),
    [
        (["<0.8", "<0.8", 0.9, 2.5], "lower", "≤ 0.85"),
        (["<0.5", "<0.8", 0.9, 2.5], "lower", "≤ 0.85"),
        ([0.9, 2.5, "<0.8", "<0.8"], "higher", "≥ 0.9"),
        ([">60", ">100", 50, 20], "higher", "≥ 55"),
    ],
)
def test_a_cutoff_next_to_a_limit_can_be_applied_to_the_results_as_written(cells, direction, rule):
    found = run("cutoff", dataset(groups(2, 2), marker=cells), direction=direction)
    assert f"marker {rule} had" in found.said("headline")
    assert "lies at a limit of measurement" in found.said("caution")


def test_tied_optima_are_all_named():
    # Both ≥ 2 (4 of 4 cases, 2 of 4 controls cleared) and ≥ 3 (2 and 4) have an index of one half.
    found = run("cutoff", dataset(groups(4, 4), marker=[2, 2, 3, 3, 1, 1, 2, 2]))
    assert "≥ 2 and ≥ 3" in found.said("caution")
    assert "apparent sensitivity of 100.0%" in found.said("headline")


def test_an_apparent_figure_never_takes_the_headline_from_a_validated_one():
    data = dataset(
        groups(6, 6), sparse=[9, 8, *[None] * 4, 1, 2, 3, 4, 5, 6], full=[4, 6, 8, 9, 10, 11, 1, 2, 3, 5, 7, 0]
    )
    found = run("cutoff", data)
    assert found.said("headline").startswith("In new subjects, full ≥")
    assert "cut-off of sparse cannot be validated" in found.said("caution")


@pytest.mark.parametrize(
    ("consecutive", "prevalence", "assumed", "value"),
    [
        (False, None, "if 50.0% are cases", "66.7%"),
        (True, None, "at a prevalence of 50.0%", "66.7%"),
        (False, 0.2, "at a prevalence of 20%", "33.3%"),  # 0.2 / (0.2 + 0.8 / 2)
    ],
)
def test_a_predictive_value_states_what_it_assumes(consecutive, prevalence, assumed, value):
    data = dataset(groups(4, 4), consecutive=consecutive, marker=[2, 2, 3, 3, 1, 1, 2, 2])
    rows = run("cutoff", data, prevalence=prevalence).table("Apparent performance")
    assert [f"Positive predictive value, {assumed}", value] in [row[:2] for row in rows]
