"""Running a kind as the worker does, on columns written as a user would write them."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from analysis.kinds import KINDS
from analysis.kinds.shared.dataset import Column, Dataset
from analysis.kinds.shared.replicates import combine_readings
from analysis.stats.resampling import Context
from studies.readers.table import Qualifier, Scale

QUALIFIERS = {"<": Qualifier.BELOW_LIMIT, ">": Qualifier.ABOVE_LIMIT, "U": Qualifier.NOT_DETECTED}


def marker(cells, *, name="marker", scale=Scale.LINEAR, limits=(None, None), samples=None):
    """A cell is a number, None for a gap, "<0.5", ">60", a bare "<" or ">", or "U" for undetermined."""

    def read(cell):
        if isinstance(cell, str):
            return float(cell[1:] or "nan"), QUALIFIERS[cell[0]]
        return (np.nan, Qualifier.MISSING) if cell is None else (float(cell), Qualifier.MEASURED)

    values, qualifiers = map(np.array, zip(*map(read, cells), strict=True))
    samples = np.arange(len(values)) if samples is None else np.array(samples)
    return combine_readings(
        name=name,
        unit="",
        scale=scale,
        limits=limits,
        n_samples=samples.max() + 1,
        samples=samples,
        values=values,
        qualifiers=qualifiers,
        excluded=np.zeros(len(values), dtype=bool),
    )


def dataset(status, *, subjects=None, labels=None, consecutive=False, excluded=None, **markers):
    nobody = np.zeros(len(status), dtype=bool)
    columns = {
        name: cells if isinstance(cells, Column) else marker(cells, name=name) for name, cells in markers.items()
    }
    for name, texts in {"status": status, **(labels or {})}.items():
        columns[name] = Column(name, nobody, labels=np.array(list(texts), dtype=object))
    return Dataset(
        subjects=np.arange(len(status)) if subjects is None else np.array(subjects),
        excluded=nobody if excluded is None else np.array(excluded),
        consecutive=nobody | consecutive,
        columns=columns,
    )


def groups(cases, controls):
    return ["case"] * cases + ["control"] * controls


@dataclass
class Run:
    result: Any
    blocks: list[dict]

    def of(self, block_type):
        return [block for block in self.blocks if block["type"] == block_type]

    def said(self, block_type):
        return " ".join(block["text"] for block in self.of(block_type))

    def table(self, caption):
        return next(table["rows"] for table in self.of("table") if table["caption"].startswith(caption))


def run(key, data, **given):
    kind = KINDS[key]
    measured = [name for name, column in data.columns.items() if column.labels is None]
    parameters = kind.parameters(**{"outcome": "status", "positive": "case", **given})
    parameters = parameters.resolve(lambda name, field: name, measured)
    result = kind.compute(parameters.select(data), parameters, Context(parameters.seed))
    blocks = to_jsonable_python(kind.present(result, parameters))
    json.dumps([blocks, to_jsonable_python(result)], allow_nan=False)
    return Run(result, blocks)
