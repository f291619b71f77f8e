"""The one resampling engine. A resample is a row of weights over the samples, so nothing is copied."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from analysis.stats.estimate import Flags, Floats, Integers

CELLS_PER_BLOCK = 60_000  # keeps a block's matrices near the processor's cache


@dataclass(frozen=True)
class Context:
    """What a computation may know of the job that runs it. `progress` raises once the job is cancelled."""

    seed: int
    progress: Callable[[float], None] = lambda share: None

    def generator(self, block: int) -> np.random.Generator:
        """Seeded by the block's index, so blocks can run in any order and on any worker."""
        return np.random.default_rng([self.seed, block])

    def part(self, index: int, count: int) -> "Context":
        """The context for one of several equal steps. The seed stays, so a step does not depend on its siblings."""
        return replace(self, progress=lambda share: self.progress((index + share) / count))


def subject_strata(subjects: Integers, is_case: Flags) -> tuple[Integers, list[Integers]]:
    """Each sample's subject numbered from zero; and the subjects that are only cases, both, and only controls."""
    _, subject_of = np.unique(subjects, return_inverse=True)
    case, control = np.bincount(subject_of, is_case) > 0, np.bincount(subject_of, ~is_case) > 0
    return subject_of, [np.flatnonzero(stratum) for stratum in (~control, case & control, ~case)]


def rows_per_block(n_samples: int) -> int:
    return int(np.clip(CELLS_PER_BLOCK // n_samples, 1, 250))


def bootstrap_weights(
    subjects: Integers, is_case: Flags, *, resamples: int, stratified: bool, context: Context
) -> Iterator[Floats]:
    """Blocks of draws of whole subjects, with replacement. A draw that lacks cases or controls is left out."""
    subject_of, strata = subject_strata(subjects, is_case)
    n_subjects, per_block = sum(map(len, strata)), rows_per_block(len(subjects))
    if not stratified:
        strata = [np.arange(n_subjects)]
    for block, first in enumerate(range(0, resamples, per_block)):
        context.progress(first / resamples)
        draws, generator = min(per_block, resamples - first), context.generator(block)
        drawn = np.hstack([generator.choice(stratum, (draws, len(stratum))) for stratum in strata if len(stratum)])
        drawn += np.arange(draws)[:, None] * n_subjects
        counts = np.bincount(drawn.ravel(), minlength=draws * n_subjects).reshape(draws, n_subjects)
        weights = counts.take(subject_of, axis=1).astype(float)
        weights = weights[(weights @ is_case > 0) & (weights @ ~is_case > 0)]
        if len(weights):
            yield weights


def assign_folds(subjects: Integers, is_case: Flags, folds: int, generator: np.random.Generator) -> Integers:
    """Each sample's fold. Subjects are dealt out like cards, stratum by stratum, so folds share the case mix."""
    subject_of, strata = subject_strata(subjects, is_case)
    dealt = np.concatenate([generator.permutation(stratum) for stratum in strata])
    fold_of = np.empty(len(dealt), dtype=np.int64)
    fold_of[dealt] = np.arange(len(dealt)) % folds
    return fold_of[subject_of]


def hold_out(subjects: Integers, is_case: Flags, share: float, generator: np.random.Generator) -> Flags:
    """Which samples to set aside: that share of the subjects in each stratum."""
    subject_of, strata = subject_strata(subjects, is_case)
    held = [generator.permutation(stratum)[: round(share * len(stratum))] for stratum in strata]
    return np.isin(subject_of, np.concatenate(held))
