"""Numbers as a reader sees them. Rounding happens here and nowhere else."""

from collections.abc import Callable, Sequence

from analysis.stats.estimate import Estimate

NO_VALUE = "–"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(words: Sequence[str], most: int = 8) -> str:
    shown = list(words) if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def _signed(text: str) -> str:
    return text.lstrip("-") if not text.strip("-0.") else text.replace("-", "−", 1 if text[0] == "-" else 0)


def decimals(places: int) -> Callable[[float], str]:
    return lambda value: _signed(f"{value:,.{places}f}" if abs(value) < 1e7 else f"{value:.2e}")


def percent(value: float) -> str:
    """Never 0% or 100% unless it is exactly so."""
    if 0 < value < 0.0005 or 0.9995 <= value < 1:
        return "<0.1%" if value < 0.5 else ">99.9%"
    return f"{value:.1%}"


def share(value: float) -> str:
    """A share that the user stated, with no more digits than it has."""
    return f"{value * 100:.6g}%"


def significant(value: float) -> str:
    """Three significant digits, or whole numbers from 100."""
    return _signed(f"{value:,.0f}" if 99.95 <= abs(value) < 1e7 else f"{value:#.3g}")


def exact(value: float) -> str:
    """Every digit, for a cut-off that must give the same table when typed in again."""
    return _signed(repr(float(value)).removesuffix(".0"))


def p_value(value: float | None) -> str:
    if value is None:
        return NO_VALUE
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def level(confidence: float) -> str:
    return f"{share(confidence)} CI"


def limits(estimate: Estimate | None, show: Callable[[float], str]) -> str:
    if estimate is None or estimate.lower is None or estimate.upper is None:
        return NO_VALUE
    return f"{show(estimate.lower)} to {show(estimate.upper)}"


def cells(estimate: Estimate | None, show: Callable[[float], str]) -> list[str]:
    """An estimate and its interval, as two cells of a table."""
    return ["Not estimable" if estimate is None else show(estimate.estimate), limits(estimate, show)]


def with_interval(estimate: Estimate, show: Callable[[float], str], confidence: float) -> str:
    interval = "no interval" if estimate.lower is None else f"{level(confidence)} {limits(estimate, show)}"
    return f"{show(estimate.estimate)} ({interval})"


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit and unit not in name else name


def auc_reading(auc: float) -> str:
    """The usual reading. It goes by the three decimals shown, so that 0.800 is never called acceptable."""
    bands = ((0.9, "excellent"), (0.8, "good"), (0.7, "acceptable"), (0.6, "poor"), (0.5, "no value"))
    return next((word for lowest, word in bands if round(auc, 3) >= lowest), "below chance")


def auc_verdict(auc: Estimate) -> str:
    """A kind word must not hide an interval that reaches 0.5."""
    reading = auc_reading(auc.estimate)
    if reading == "no value":
        return "of no diagnostic value"
    return f"{reading} but could be chance" if auc.estimate > 0.5 and includes_chance(auc) else reading


def includes_chance(auc: Estimate) -> bool:
    return auc.lower is not None and auc.upper is not None and auc.lower <= 0.5 <= auc.upper


AUC_READINGS = "0.5 to 0.6 no value, 0.6 to 0.7 poor, 0.7 to 0.8 acceptable, 0.8 to 0.9 good, 0.9 to 1 excellent"
