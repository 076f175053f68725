"""How a comparison spends its fits."""

#: The chance of the splits then adds about a tenth to the variance that the rows leave.
PLANNED_SPLITS = 25
_PLANNED_FITS = 50
#: Two seeds on one split tell a seed's luck from the split's.
_FEWEST_SEEDS = 2
_MOST_SEEDS = 10


def planned_seeds(n_splits: int) -> int:
    """The fresh seeds on each split, for a model that has a seed."""
    return min(max(_PLANNED_FITS // n_splits, _FEWEST_SEEDS), _MOST_SEEDS)
