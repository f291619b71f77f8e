import pytest

from studies.readers.table import Scale
from tests.analysis.kinds.running import marker


@pytest.mark.parametrize(
    ("cells", "options", "substituted"),
    [
        (["<0.8", 2, ">60"], {}, [0.4, 2, 60]),
        (["<", 2, 5, ">"], {}, [1, 2, 5, 5]),
        (["<", "U", 2, ">"], {"limits": (1, 9)}, [0.5, 0.5, 2, 9]),
        (["<3", 5], {"scale": Scale.LOG2}, [2, 5]),
        (["U", 31], {"scale": Scale.CQ}, [40, 31]),
        (["U", 38], {"scale": Scale.CQ, "limits": (None, 35)}, [38, 38]),
    ],
)
def test_models_get_the_stated_substitute(cells, options, substituted):
    assert marker(cells, **options).numbers.tolist() == substituted


def test_results_beyond_a_limit_tie_outside_every_measured_value():
    below, also_below, lowest, highest, above = marker(["<0.5", "<10", 0.2, 60, ">60"]).ranked()
    assert below == also_below < lowest < highest < above


def test_with_nothing_measured_the_two_sides_keep_their_order():
    below, above = marker(["<5", ">2"]).ranked()
    assert below < above


def test_a_limit_among_measured_values_earns_a_caution():
    assert marker(["<0.5", 0.5, 7]).cautions == ()
    [caution] = marker(["<0.5", "<10", 2, 7, 12]).cautions
    assert "only known to be below 10, and 2 others had a measured value below that" in caution


def test_replicates_are_averaged_and_are_beyond_a_limit_only_if_all_are():
    column = marker([0.1, 0.2, "<1", 1.5, "<1", "<1", None, 3], samples=[0, 0, 1, 1, 2, 2, 3, 3])
    assert column.numbers.tolist() == [0.15, 1, 0.5, 3]
    assert column.beyond.tolist() == [0, 0, -1, 0]
    assert "averaged in 3 samples" in column.notes[0]
    assert "In 1 sample, some replicates" in column.notes[1]
