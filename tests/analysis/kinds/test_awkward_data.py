"""Whatever the data, a kind gives strict JSON or says why it cannot."""

import json
import re

import numpy as np
import pytest

from analysis.kinds import KINDS
from analysis.stats.estimate import NotEstimable
from tests.analysis.kinds.running import dataset, groups, run

SHAPES = [
    lambda z: z,
    np.round,
    lambda z: (z > 0.5) * 1.0,
    lambda z: 10 ** (3 * z),
    lambda z: np.exp(z) * 1e-12,
    lambda z: np.exp(z) * 1e15,
    lambda z: z + 1e9,
    lambda z: [value if value > 1 else "<1" for value in np.exp(z)],
    lambda z: [None if value < -1 else ">2" if value > 2 else value for value in z],
    lambda z: ["U"] * len(z),
]


def awkward(generator):
    cases, controls = generator.choice([1, 3, 12, 25, 25, 40], 2)
    n = cases + controls
    signal = (np.arange(n) < cases) * generator.choice([0, 1, 1, 4])
    markers = {
        f"m{index}": SHAPES[generator.integers(len(SHAPES))](generator.normal(size=n) + signal)
        for index in range(generator.integers(1, 3))
    }
    subjects = generator.integers(0, n // 2, n) if generator.random() < 0.4 else None
    return dataset(groups(cases, controls), subjects=subjects, **markers)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("key", "parameters"),
    [
        ("roc", {}),
        ("cutoff", {"resamples": 100, "direction": "lower", "prevalence": 1e-6}),
        ("cutoff", {"resamples": 100}),
        ("logistic", {"resamples": 100, "prevalence": 0.01}),
        ("validation", {"resamples": 100}),
        ("validation", {"method": "cross_validation", "folds": 3, "repeats": 2}),
        ("validation", {"method": "split"}),
    ],
    ids=lambda value: value if value in list(KINDS) else "",
)
def test_a_result_or_a_reason(key, parameters):
    results = 0
    for seed in range(40):
        try:
            blocks = run(key, awkward(np.random.default_rng(seed)), **parameters).blocks
        except NotEstimable:
            continue
        results += 1
        assert not re.search(r"\b(nan|inf|None)\b", json.dumps(blocks))
    assert results >= 10
