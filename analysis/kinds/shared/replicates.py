"""From a marker's readings to one value for each sample."""

import numpy as np

from analysis.kinds.shared.dataset import Column
from analysis.kinds.shared.wording import count
from analysis.stats.estimate import Flags, Floats, Integers
from studies.readers.table import Qualifier, Scale

USUAL_LAST_CYCLE = 40.0


def combine_readings(
    *,
    name: str,
    unit: str,
    scale: Scale,
    limits: tuple[float | None, float | None],
    n_samples: int,
    samples: Integers,
    values: Floats,
    qualifiers: np.ndarray,
    excluded: Flags,
) -> Column:
    """Substitute for results beyond a limit, then average each sample's replicates.

    A sample counts as beyond a limit only when all of its replicates are.
    """
    has_excluded = np.bincount(samples[excluded], minlength=n_samples) > 0
    usable = ~excluded & (qualifiers != Qualifier.FAILED) & (qualifiers != Qualifier.MISSING)
    samples, values, qualifiers = samples[usable], values[usable], qualifiers[usable]
    side = np.zeros(len(values), dtype=np.int64)
    side[qualifiers == Qualifier.BELOW_LIMIT] = -1
    side[qualifiers == Qualifier.ABOVE_LIMIT] = 1
    side[qualifiers == Qualifier.NOT_DETECTED] = 1 if scale == Scale.CQ else -1
    if side.any():
        values = _substituted(values, side, scale, limits)

    replicates = np.bincount(samples, minlength=n_samples)
    sides = np.bincount(samples, side, n_samples).astype(np.int64)
    beyond = np.sign(sides) * (np.abs(sides) == replicates)
    numbers = np.full(n_samples, np.nan)
    numbers[samples] = values
    notes = []
    if (repeated := replicates > 1).any():
        means = np.bincount(samples, values, n_samples)[repeated] / replicates[repeated]
        # Rounding error of the sum is dropped, so that the mean of 0.1 and 0.2 ties with a measured 0.15.
        numbers[repeated] = [float(f"{mean:.14g}") for mean in means.tolist()]
        notes.append(f"Replicates of {name} were averaged in {count(int(repeated.sum()), 'sample')}.")
    if mixed := int(((np.bincount(samples, side != 0, n_samples) > 0) & (beyond == 0)).sum()):
        notes.append(
            f"In {count(mixed, 'sample')}, some replicates of {name} lay beyond a limit and were substituted "
            "before averaging."
        )
    return Column(name, has_excluded & (replicates == 0), numbers, beyond, unit=unit, scale=scale, notes=tuple(notes))


def _substituted(values: Floats, side: Integers, scale: Scale, limits: tuple[float | None, float | None]) -> Floats:
    """A result that states no limit takes the marker's, or else the outermost number that the marker has shown."""
    numbers = values[~np.isnan(values)]
    lowest, highest = (numbers.min(), numbers.max()) if len(numbers) else (1.0, 1.0)
    lower, upper = limits
    if upper is None:
        upper = max(highest, USUAL_LAST_CYCLE) if scale == Scale.CQ else highest
    limit = np.where(np.isnan(values), np.where(side < 0, lowest if lower is None else lower, upper), values)
    below = {Scale.LINEAR: np.where(limit > 0, limit / 2, limit), Scale.LOG2: limit - 1, Scale.CQ: limit}[scale]
    return np.where(side < 0, below, limit)
