from seedbook.kernel.execute import execute
from seedbook.kernel.outputs import display_result


async def run(code: str, name: str) -> None:
    display_result(await execute(code, name=name))
