"""IPython's own shell, which lends cells its magics, `obj?` and `IPython.display`."""

import builtins
import contextlib
import sys
import tempfile
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.text import SList
from traitlets.config import Config

from seedbook.kernel import figures, outputs
from seedbook.kernel.execute import NAMESPACE, execute
from seedbook.kernel.jupyter import commands
from seedbook.kernel.jupyter.lines import INSTALLERS, SET_UP

#: The value itself, since the kernel chooses how to show it.
VALUE_MIME = "application/x-seedbook-value"


class _Bundle(dict[str, Any]):
    def _repr_mimebundle_(self) -> dict[str, Any]:
        return self

    def __repr__(self) -> str:
        return str(self.get("text/plain", ""))


class _Publisher(DisplayPublisher):  # type: ignore[misc]
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        outputs.display(data.get(VALUE_MIME, _Bundle(data)))

    def clear_output(self, wait: bool = False) -> None:
        outputs.emit("event", name="clear", data=None)


class Shell(InteractiveShell):  # type: ignore[misc]
    def system(self, command: str) -> None:
        commands.run(self.var_expand(command, depth=1))

    system_piped = system_raw = system

    def getoutput(self, command: str, *_: Any, **__: Any) -> SList:
        self.system(command)
        return SList()

    def run_cell(self, raw_cell: str, *_: Any, **__: Any) -> None:
        """For `%%capture`."""
        try:
            execute(raw_cell, name="%%capture").send(None)
        except StopIteration as finished:
            if finished.value is not None and not figures.are_open():
                display(finished.value)
        if figures.are_open():
            pyplot = sys.modules["matplotlib.pyplot"]
            display(*map(pyplot.figure, pyplot.get_fignums()))
            pyplot.close("all")

    def enable_gui(self, gui: object = None) -> None:
        """pyplot calls this."""

    def enable_matplotlib(self, gui: object = None) -> tuple[None, str]:
        return None, "inline"


def _start() -> Shell:
    config = Config(HistoryManager={"enabled": False}, InteractiveShell={"colors": "nocolor"})
    config.InteractiveShell.display_pub_class = _Publisher
    before = dict(NAMESPACE)
    shell: Shell = Shell.instance(
        config=config, user_module=sys.modules["__main__"], ipython_dir=tempfile.mkdtemp()
    )
    # IPython's `In`, `Out` and `exit` are not the student's variables, and `open` is not its own.
    for name in NAMESPACE.keys() - before.keys() - {"_dh"}:
        del NAMESPACE[name]
    NAMESPACE.update(before)
    vars(builtins)["get_ipython"] = shell.get_ipython
    shell.display_formatter.format = lambda value, *_, **__: ({VALUE_MIME: value}, {})
    shell.set_hook("show_in_pager", _page)

    def register(kind: str, name: str, function: Any) -> None:
        with contextlib.suppress(KeyError):
            del shell.magics_manager.lazy_magics[name]
        shell.register_magic_function(function, kind, name)

    for name in SET_UP:
        register("line", name, lambda _: None)
    for name in INSTALLERS:
        register("line", name, lambda line, name=name: commands.run(f"{name} {line}"))
    for name in ("bash", "sh", "script", "sx", "system", "javascript", "js"):
        register("cell", name, lambda *_, name=name: commands.refuse(f"%%{name}"))
    return shell


def _page(_: Shell, data: dict[str, str] | str, **__: object) -> None:
    outputs.display(_Bundle(data if isinstance(data, dict) else {"text/plain": data}))


SHELL = _start()
