"""Data that the tests of the statistics share."""

import numpy as np
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

from analysis.stats.pipeline import Pipeline, Term
from analysis.stats.resampling import Context
from analysis.stats.roc import RocCurve

CONTEXT = Context(seed=1)

# Invented: 18 samples from 9 subjects, of whom 1, 3 and 6 are both case and control.
VALUES = np.array([3.1, 2.8, 4.0, 1.9, 2.2, 3.5, 3.6, 1.2, 2.8, 0.7, 1.5, 2.0, 2.4, 1.1, 3.0, 0.9, 1.9, 2.6])
IS_CASE = np.array([1, 1, 1, 1, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1], dtype=bool)
SUBJECTS = np.array([0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 7, 7, 7, 8])

grades = st.lists(st.integers(0, 6), min_size=1, max_size=12)


def joined(cases, controls):
    """(values, is_case, subjects), with one sample a subject."""
    subjects = np.arange(len(cases) + len(controls))
    return np.array([*cases, *controls], dtype=float), subjects < len(cases), subjects


def curve_of(cases, controls):
    return RocCurve(*joined(cases, controls))


def pipeline_of(is_case, subjects=None, **columns):
    """A column of text has its first level in order as the reference."""
    terms, values = [], []
    for name, column in columns.items():
        if isinstance(column[0], str):
            reference, *levels = sorted(set(column))
            terms.append(Term(name, reference=reference, levels=tuple(levels)))
        else:
            terms.append(Term(name))
        values.append(np.array(column, dtype=object if isinstance(column[0], str) else float))
    return Pipeline(terms, values, np.array(is_case, bool), np.arange(len(is_case)) if subjects is None else subjects)


def wisconsin():
    """Malignancy, and three features that do not separate it."""
    data = load_breast_cancer()
    return data.target == 0, {"texture": data.data[:, 1], "area": data.data[:, 3], "smoothness": data.data[:, 4]}
