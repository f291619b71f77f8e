import numpy as np
import pytest

from studies.readers.table import Scale
from tests.analysis.kinds.running import dataset, groups, marker, run


def test_the_direction_is_the_users():
    # Cases win 2 of the 9 pairs.
    data = dataset(groups(3, 3), marker=[1, 2, 5, 3, 4, 6])
    higher, lower = run("roc", data), run("roc", data, directions={"marker": "lower"})
    assert [item.result.markers[0].auc.estimate for item in (higher, lower)] == pytest.approx([2 / 9, 7 / 9])
    assert "below 0.5 for marker" in higher.said("caution")
    assert "Lower values were taken to indicate a case" in lower.said("methods")


def test_undetermined_ranks_after_the_latest_cycle():
    # 25 beats all three controls, 41 beats the two undetermined, and the undetermined case ties with those two.
    data = dataset(groups(3, 3), ct=marker([25, 41, "U", 30, "U", "U"], name="ct", scale=Scale.CQ))
    found = run("roc", data, direction="lower")
    assert found.result.markers[0].auc.estimate == pytest.approx(6 / 9)
    assert "3 results beyond a limit" in found.said("methods")


def test_each_marker_that_gives_no_interval_is_told_why():
    data = dataset(
        groups(2, 2),
        apart=[3, 4, 1, 2],
        censored=["<1", "<2", "<1", "<"],
        lone=[3, None, 1, 4],
        empty=[None, None, 1, 2],
    )
    cautions = run("roc", data).said("caution")
    for words in ("overlap at all on apart", "same value of censored", "p-value for lone", "empty has no result"):
        assert words in cautions


def test_subjects_that_rank_alike_are_not_said_to_be_separated():
    found = run("roc", dataset(groups(3, 3), subjects=[0, 1, 2] * 2, marker=[1, 2, 3] * 2))
    assert "rank alike" in found.said("caution")
    assert "overlap" not in found.said("caution")
    assert "3 case and 3 control samples from 3 subjects" in found.said("headline")


def test_the_best_of_many_markers_comes_with_a_warning():
    columns = {f"m{index}": row for index, row in enumerate(np.random.default_rng(1).normal(size=(60, 20)))}
    found = run("roc", dataset(groups(10, 10), **columns))
    assert "best of 60 markers looks better than it will" in found.said("caution")
    assert sum(item.curve is not None for item in found.result.markers) == 50


def test_overlapping_limits_reach_the_page():
    assert "true order is unknown" in run("roc", dataset(groups(2, 2), marker=["<10", 12, 2, 3])).said("caution")
