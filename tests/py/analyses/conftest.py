import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def published():
    """Data sets with published analyses. Each names its source."""
    return json.loads(Path(__file__).with_name("published.json").read_bytes())
