"""The limits of a table of runs, wherever it comes from."""

from numbers import Integral
from typing import Any

from seedbook.errors import SeedbookError
from seedbook.i18n import t

MAX_FITS = 100_000
MAX_SEED = 2**32 - 1
#: Only a model that diverged scores more, and the variance of its variance would overflow.
MAX_SCORE = 1e60
#: Splits times rows. Each position takes four bytes.
MAX_POSITIONS = 250_000_000
MAX_METRICS = 100
#: Every pair of a clustering's seeds is compared.
MAX_CLUSTER_SEEDS = 200


def is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_fit_count(count: int) -> None:
    if count > MAX_FITS:
        raise SeedbookError(t("sweep.error.too_many_fits", count=count, limit=MAX_FITS))
