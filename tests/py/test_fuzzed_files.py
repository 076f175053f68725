"""A fixed share of the hunt in support/fuzzing.py. Any error but a SeedbookError fails it."""

import json

import pytest

from seedbook.errors import SeedbookError
from seedbook.records import dump_sweep, parse_sweep
from support import fuzzing
from support.sweeps_to_record import swept

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("attempt", [fuzzing.try_record, fuzzing.try_model])
def test_damaged_files_are_used_or_refused(attempt):
    assert {attempt(seed) for seed in range(150)} == {"used", "refused"}


def test_a_score_whose_square_overflows_is_refused():
    record = json.loads(dump_sweep(swept("plain")[0]))
    record["scores"][0][0] = 1e300
    with pytest.raises(SeedbookError, match=r"damaged: .*scores"):
        parse_sweep(json.dumps(record))
