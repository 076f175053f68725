"""IPython's own shell, which lends cells its magics, `obj?` and `IPython.display`."""

import builtins
import sys
import tempfile
from functools import partial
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
NEED_PROCESSES = ("bash", "sh", "script", "sx", "system")


class _Bundle(dict[str, Any]):
    def _repr_mimebundle_(self) -> dict[str, Any]:
        return self

    def __repr__(self) -> str:
        return str(self.get("text/plain", ""))


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        outputs.display(data.get(VALUE_MIME, _Bundle(data)))

    def clear_output(self, wait: bool = False) -> None:
        outputs.emit("event", name="clear", data=None)


class Shell(InteractiveShell):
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
    before = dict(NAMESPACE)
    shell: Shell = Shell.instance(
        config=config, user_module=sys.modules["__main__"], ipython_dir=tempfile.mkdtemp()
    )
    # IPython's `In`, `Out` and `exit` are not the student's variables, and `open` is not its own.
    for name in NAMESPACE.keys() - before.keys() - {"_dh"}:
        del NAMESPACE[name]
    NAMESPACE.update(before)
    vars(builtins)["get_ipython"] = shell.get_ipython
    shell.display_pub = _Publisher(shell=shell)
    shell.display_formatter.format = lambda value, *_, **__: ({VALUE_MIME: value}, {})
    shell.set_hook("show_in_pager", _page)

    line, cell = (shell.magics_manager.magics[kind] for kind in ("line", "cell"))
    line.update({name: lambda _: None for name in SET_UP})
    line.update({name: lambda rest: commands.run(f"pip {rest}") for name in INSTALLERS})
    cell.update({name: partial(_refuse_cell, name) for name in NEED_PROCESSES})
    return shell


def _refuse_cell(name: str, *_: str) -> None:
    commands.refuse(f"%%{name}")


def _page(_: Shell, data: dict[str, str] | str, **__: object) -> None:
    outputs.display(_Bundle(data if isinstance(data, dict) else {"text/plain": data}))


SHELL = _start()
