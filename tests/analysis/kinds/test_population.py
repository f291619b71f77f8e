import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.refusal import Refusal
from tests.analysis.kinds.running import dataset, run

rows = st.tuples(
    st.sampled_from(["case", "control", "unclear", None]),
    st.sampled_from([1, 2, None]),
    st.sampled_from("ab"),
    st.booleans(),
)


@given(st.lists(rows, max_size=20))
def test_every_sample_is_counted_once(drawn):
    drawn = [("case", 2, "a", False), ("control", 1, "a", False), *drawn]
    status, values, sites, excluded = zip(*drawn, strict=True)
    data = dataset(status, labels={"site": sites}, excluded=excluded, marker=values)
    counts = run("roc", data, negative="control", subset={"site": "a"}).result.markers[0].participants
    usable = [level for level, value, site, out in drawn if value and site == "a" and not out]
    assert (counts.n_positive, counts.n_negative) == (usable.count("case"), usable.count("control"))
    assert counts.n_positive + sum(item.cases for item in counts.left_out) == status.count("case")
    assert counts.n + sum(item.cases + item.controls + item.others for item in counts.left_out) == len(drawn)


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({}, "more than two levels: “case” .1., “control” .1., “unclear” .1."),
        ({"positive": "cancer"}, "no level “cancer”"),
        ({"negative": "CASE"}, "both a case and a control"),
    ],
)
def test_unclear_groups_are_refused(parameters, words):
    with pytest.raises(Refusal, match=words):
        run("roc", dataset(["case", "control", "unclear"], marker=[1, 2, 3]), **parameters)


def test_an_empty_level_keeps_the_controls_that_have_no_stage():
    data = dataset(["case", "case", "control"], labels={"stage": ["I", "IV", None]}, marker=[2, 0, 1])
    assert run("roc", data, subset={"stage": ["I", ""]}).result.markers[0].auc.estimate == 1
