"""What the kernel needs from its surroundings. `browser` supplies it; desktop tests can too."""

from collections.abc import Awaitable
from typing import Any


class Host:
    """With no page: output goes nowhere, and nothing can be waited for."""

    #: How many Pythons may work at once, this one included.
    workers = 1

    def send(self, message: str, *arguments: object) -> Any:
        """Call a function of `host` in `site/src/worker/main.ts`."""

    def ask(self, message: str, *arguments: object) -> Any:
        """Call one that answers later, and wait for it. Only where `can_wait()`."""
        raise NotImplementedError

    def can_wait(self) -> bool:
        return False

    def wait(self, work: Awaitable[object]) -> None:
        """Only where `can_wait()`."""
        raise NotImplementedError

    def download(self, url: str) -> bytes:
        """For a cell that asks for an address. Raises `OSError`."""
        raise ConnectionError(url)


current = Host()
