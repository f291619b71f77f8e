"""Times a kind's computation, as the worker calls it, beside pROC and rms on the same simulated data.

OPENBLAS_NUM_THREADS=1 .venv/bin/python -m benchmarks.against_r    # needs Rscript, with pROC and rms
"""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from analysis.kinds import KINDS
from analysis.kinds.shared.dataset import Column, Dataset
from analysis.stats.resampling import Context

REPEATS = 3
CURVE = "roc(d$y, d$m0, levels = 0:1, direction = '<')"
# Work, kind, subjects, markers, parameters, and the peer's call.
TRIALS = [
    ("AUC with DeLong interval", "roc", 1_000_000, 1, {}, f"ci.auc({CURVE})"),
    (
        "AUC of each marker",
        "roc",
        1_000,
        1_000,
        {},
        "for (x in d[-1]) ci.auc(roc(d$y, x, levels = 0:1, direction = '<'))",
    ),
    (
        "Youden cut-off, 2,000 draws",
        "cutoff",
        1_000,
        1,
        {"resamples": 2000},
        f"ci.coords({CURVE}, 'best', ret = 'threshold', best.policy = 'random', boot.n = 2000)",
    ),
    (
        "Optimism bootstrap, 1,000 draws",
        "validation",
        1_000,
        10,
        {"resamples": 1000},
        "validate(lrm(y ~ ., d, x = TRUE, y = TRUE), B = 1000)",
    ),
]


def ours(key: str, is_case: np.ndarray, values: np.ndarray, given: dict[str, int]) -> float:
    kind, nobody = KINDS[key], np.zeros(len(is_case), dtype=bool)
    names = [f"m{index}" for index in range(values.shape[1])]
    parameters = kind.parameters.model_validate({"outcome": "y", "positive": "case", "markers": names, **given})
    times = []
    for _ in range(REPEATS):
        columns = {name: Column(name, nobody, column.copy()) for name, column in zip(names, values.T, strict=True)}
        columns["y"] = Column("y", nobody, labels=np.array(["control", "case"], dtype=object)[is_case * 1])
        dataset, start = Dataset(np.arange(len(is_case)), nobody, nobody, columns), time.perf_counter()
        kind.present(kind.compute(parameters.select(dataset), parameters, Context(1)), parameters)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def theirs(call: str, is_case: np.ndarray, values: np.ndarray) -> float:
    with tempfile.TemporaryDirectory() as folder:
        header = ",".join(["y", *(f"m{index}" for index in range(values.shape[1]))])
        np.savetxt(Path(folder, "d.csv"), np.column_stack([is_case, values]), delimiter=",", header=header, comments="")
        script = f"""
            suppressMessages({{ library(pROC); library(rms) }}); d <- read.csv('d.csv')
            cat(median(replicate({REPEATS}, system.time({call})[['elapsed']])))
        """
        return float(subprocess.run(["Rscript", "-e", script], cwd=folder, capture_output=True, check=True).stdout)


def main() -> None:
    print("| Work | Subjects × markers | Phasemark | R | Ratio |\n| --- | --- | ---: | ---: | ---: |")
    for work, key, n_subjects, n_markers, given, call in TRIALS:
        generator = np.random.default_rng(1)
        is_case = generator.random(n_subjects) < 0.3
        values = generator.normal(size=(n_subjects, n_markers)) + 0.4 * is_case[:, None]
        here, there = ours(key, is_case, values, given), theirs(call, is_case, values)
        print(f"| {work} | {n_subjects:,} × {n_markers:,} | {here:.2f} | {there:.2f} | {there / here:.1f} |")


if __name__ == "__main__":
    main()
