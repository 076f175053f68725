"""What a lesson page asks of Python."""

from dataclasses import asdict
from typing import Any

from seedbook.kernel.checks import Namespace, check_answer
from seedbook.kernel.execute import execute
from seedbook.kernel.outputs import display, emit


async def check(code: str, check: str, setup: list[str], name: str) -> dict[str, Any]:
    verdict = await check_answer(code, check=check, setup=setup, name=name, show=_execute_shown)
    return asdict(verdict)


async def _execute_shown(code: str, *, name: str, namespace: Namespace) -> Any:
    """The page drops the charts and progress of the set-up, the check and its reruns."""
    emit("event", name="shown", data=True)
    try:
        value = await execute(code, name=name, namespace=namespace)
        if value is not None:
            display(value)
        return value
    finally:
        emit("event", name="shown", data=False)
