"""A fixed share of the hunt in support/fuzzing.py. Any error but a SeedbookError fails it."""

import pytest

from support import fuzzing

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("attempt", [fuzzing.try_record, fuzzing.try_model])
def test_damaged_files_are_used_or_refused(attempt):
    assert {attempt(seed) for seed in range(150)} == {"used", "refused"}
