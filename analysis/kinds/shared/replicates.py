"""From a marker's readings to one value for each sample."""

import numpy as np

from analysis.kinds.shared.dataset import Column
from analysis.kinds.shared.wording import count, exact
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
    innermost, cautions = None, []
    if side.any():
        undetected = qualifiers == Qualifier.NOT_DETECTED
        values = _at_their_limits(values, side, undetected, scale, limits)
        innermost = float(values[side < 0].max(initial=-np.inf)), float(values[side > 0].min(initial=np.inf))
        cautions = _overlap_cautions(name, values[~undetected], side[~undetected])
        below = {Scale.LINEAR: np.where(values > 0, values / 2, values), Scale.LOG2: values - 1, Scale.CQ: values}
        values = np.where(side < 0, below[scale], values)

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
    return Column(
        name,
        has_excluded & (replicates == 0),
        numbers,
        beyond,
        innermost,
        unit=unit,
        scale=scale,
        notes=tuple(notes),
        cautions=tuple(cautions),
    )


def _at_their_limits(
    values: Floats, side: Integers, undetected: Flags, scale: Scale, limits: tuple[float | None, float | None]
) -> Floats:
    """A result that states no limit takes the marker's, or else the outermost number that the marker has shown."""
    numbers = values[~np.isnan(values)]
    lowest, highest = (numbers.min(), numbers.max()) if len(numbers) else (1.0, 1.0)
    lower, upper = limits
    if upper is None:
        upper = max(highest, USUAL_LAST_CYCLE) if scale == Scale.CQ else highest
    # A well that never amplified is later than every one that did, whatever the marker's limit.
    limit = np.where(side < 0, lowest if lower is None else lower, np.where(undetected, max(upper, highest), upper))
    return np.where(np.isnan(values), limit, values)


def _overlap_cautions(name: str, values: Floats, side: Integers) -> list[str]:
    """Where limits differ between samples, "<10" may well be more than a measured 2."""
    cautions = []
    for sign, word in ((-1, "below"), (1, "above")):
        limit = (sign * values[side == sign]).min(initial=np.inf)
        if passed := int((sign * values[side == 0] > limit).sum()):
            cautions.append(
                f"Some results of {name} are only known to be {word} {exact(sign * limit)}, and "
                f"{count(passed, 'other')} had a measured value {word} that. Their true order is unknown, so the "
                "result depends on how those beyond the limit were ranked or substituted."
            )
    return cautions
