"""What the page asks of a pool worker. After an error, the page ends this one."""

from typing import Any

from seedbook.kernel.pool import outcomes, pickling, settings

_shared: list[object] = []
_settings: dict[str, Any] = {}


def prepare(shared: bytes) -> None:
    """Take a group's data and settings, and import what its tasks need."""
    _shared[:], carried, sample = pickling.loads(shared)
    _settings.update(carried)
    with settings.applied(_settings):
        pickling.loads(sample, _shared)


def run(task: bytes) -> bytes | None:
    """None hands the tasks back to the main Python."""
    batch = pickling.loads(task, _shared)
    with settings.applied(_settings):
        finished = outcomes.run_ahead(batch)
    try:
        return None if finished is None else pickling.dumps(finished, _shared)
    except pickling.NotPortable:
        return None


def forget() -> None:
    _shared.clear()
