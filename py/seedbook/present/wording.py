"""Numbers, names and lists as they appear in sentences and tables."""

import math
from collections.abc import Callable, Collection, Mapping
from itertools import islice

from seedbook.core.spread import Spread
from seedbook.i18n import grouped, t

#: Metrics with an entry in the catalogue. Others keep scikit-learn's name.
_WORDED_METRICS = frozenset(
    "accuracy average_precision balanced_accuracy f1 f1_macro log_loss mean_absolute_error "  # noqa: SIM905
    "mean_squared_error precision r2 recall roc_auc root_mean_squared_error score "
    "specificity".split()
)
_LIBRARY_NAMES = {"numpy": "NumPy", "scipy": "SciPy", "seedbook": "Seedbook", "python": "Python"}
_MOST_LISTED = 5


def number(value: float | None) -> str:
    """A score: 0.911, 45.32, 1,204,500, 0.00123."""
    return _rounded(value, small_digits=3)


def amount(value: float | None) -> str:
    """A spread or a gap, which deserves a digit less: 0.0082, 0.020."""
    return _rounded(value, small_digits=2)


def between(
    low: float | None, high: float | None, show: Callable[[float | None], str] = number
) -> str:
    if low is None or high is None:
        return t("report.no_interval")
    return t("report.range", low=show(low), high=show(high))


def mean_and_range(spread: Spread) -> str:
    if not spread.min < spread.max:
        return number(spread.mean)
    return t(
        "report.mean_and_range", mean=number(spread.mean), range=between(spread.min, spread.max)
    )


def percent(share: float) -> str:
    rounded = round(100 * share)
    if rounded == 0 and share > 0:
        return t("report.percent", value=f"{100 * share:.1g}")
    # "100%" would promise a certainty.
    return t("report.percent", value=min(rounded, 99) if share < 1 else rounded)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def some(values: Collection[object]) -> str:
    """The first few values, as a list in a sentence."""
    shown = [str(value) for value in islice(values, _MOST_LISTED)]
    return t("report.separator").join(shown + ["…"] * (len(values) > _MOST_LISTED))


def metric_name(name: str) -> str:
    return t(f"report.metric.{name}") if name in _WORDED_METRICS else name


def versions_used(versions: Mapping[str, str]) -> str:
    listed = (f"{_LIBRARY_NAMES.get(name, name)} {version}" for name, version in versions.items())
    return t("report.versions", versions=", ".join(listed)) if versions else ""


def _rounded(value: float | None, small_digits: int) -> str:
    if value is None or math.isnan(value):
        return t("report.undefined")
    size = abs(value)
    if size == 0:
        return "0.000"
    if not 1e-5 <= size < 1e15:
        return f"{value:.{small_digits}g}"
    if size >= 1e6:  # With two commas or more, nobody takes one for a decimal mark.
        return grouped(round(value))
    power = math.floor(math.log10(size))
    decimals = max(0, 3 - power) if size >= 1 else max(3, small_digits - 1 - power)
    return f"{value:.{decimals}f}"
