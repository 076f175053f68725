import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=50, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """A folder of real tables and reference answers that cannot be redistributed."""
    if "SEEDBOOK_SHARED" not in os.environ:
        pytest.skip("SEEDBOOK_SHARED is not set")
    return Path(os.environ["SEEDBOOK_SHARED"])
