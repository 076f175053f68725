from contextlib import ExitStack

from seedbook.kernel.execute import execute
from seedbook.kernel.outputs import display_result


async def run(code: str, name: str, chosen: dict[str, str] | None = None) -> None:
    """The scratch workbook gives `chosen`: its student's answers about which file a path means."""
    with ExitStack() as stack:
        if chosen is not None:
            from seedbook.kernel.jupyter.workbook import helping

            stack.enter_context(helping(code, chosen))
        display_result(await execute(code, name=name, dedent=chosen is not None))
