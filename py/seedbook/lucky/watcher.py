"""Meets each call of the notebook, and decides what becomes of it."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from types import FrameType, ModuleType
from typing import Any

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.lucky import sites
from seedbook.lucky.chance import Seeder
from seedbook.lucky.scores import Scorer
from seedbook.lucky.scratch import Scratch
from seedbook.lucky.sites import Site, Sites
from seedbook.lucky.survey import Chance, Spot

DRAWING = frozenset(
    """altair bokeh folium graphviz IPython matplotlib missingno mpl_toolkits plotly pydot pydotplus
    pylab scikitplot seaborn wordcloud""".split()  # noqa: SIM905
)
_DRAWS = re.compile(
    r"^(plot|hist|boxplot|scatter_matrix|info|from_estimator|from_predictions)|_plot$"
)
#: A call into these leaves its arguments and its object as they were, unless its name says not.
_COMPUTING = frozenset(
    """builtins collections datetime glob itertools joblib json math numpy pandas pathlib posixpath
    pprint re scipy sklearn statistics tabulate time tqdm warnings""".split()  # noqa: SIM905
)
_CHANGES = re.compile(
    r"^(add|append|clear|copyto|delattr|discard|eval|exec|extend|fill|globals|insert|next|partial_fit"
    r"|pop|popitem|popleft|put|remove|resize|reverse|setattr|setdefault|shuffle|sort|update)$"
    r"|^(fit|set_|set[a-z]*err|__set)"
)
#: Calls that may hand a path to compiled code.
_WRITES_FILES = re.compile(
    r"^(save|dump$|export|imsave|imwrite|to_(parquet|hdf|feather)|tofile|write_)"
)
_READS_FILES = re.compile(r"^(load|read_|imread|genfromtxt|fromfile|DMatrix$|Booster$)")
_OPENS_FILES = ("connect", "File", "memmap")
_SHELL = ("system", "popen")


class Watcher:
    def __init__(self, known_sites: Sites, chances: Sequence[Chance], scratch: Scratch) -> None:
        self.sites, self.scratch = known_sites, scratch
        self.seeder = Seeder(chances, self.locate)
        self.scorer = Scorer(self.locate, self.trace, lambda: self.seeder.scored())
        #: The statement that is running, and whether a call of its may have changed an object.
        self.statement = 0
        self.has_changed = False
        self.turns: dict[str, int] = {}
        self._decided: dict[tuple[Any, ...], tuple[bool, list[Any]]] = {}

    @property
    def hooks(self) -> dict[str, Any]:
        def read(site: str, owner: Any, attribute: str) -> Any:
            return self.scorer.read(self.sites.by_id[site], owner, attribute)

        def equal(site: str, left: Any, right: Any) -> Any:
            return self.scorer.equal(self.sites.by_id[site], left, right)

        return dict(zip(sites.HOOKS, (self.seen, read, equal, self.turns, enumerate), strict=True))

    def seen(self, site: str, function: Any) -> Any:
        """What to call in place of `function`."""
        if type(function) is partial:
            return partial(self.seen(site, function.func), *function.args, **function.keywords)
        owner = getattr(function, "__self__", None)
        kind = site, type(owner), type(function), getattr(function, "__qualname__", None)
        if (decided := self._decided.get(kind)) is None:
            decided = self._decided[kind] = self._decide(self.sites.by_id[site], function, owner)
        self.has_changed |= decided[0]
        for handler in decided[1]:
            function = _Handled(handler, function)
        return function

    def _decide(self, site: Site, function: Any, owner: Any) -> tuple[bool, list[Any]]:
        """Whether the call may change an object, and its handlers, the innermost first."""
        name = str(getattr(function, "__name__", ""))
        module = _home(function, owner)
        package = module.partition(".")[0]
        is_own = module == "__main__" or hasattr(sys.modules.get(module), sites.SEEN)
        draws = package in DRAWING or module.startswith("pandas.plotting")
        if not is_own and site.is_discarded and (draws or _DRAWS.search(name)):
            return False, [_nothing]
        if function is print:
            return False, [_print]
        if package == "subprocess" or (package in ("posix", "nt", "os") and name in _SHELL):
            return False, [_refuse_shell]
        handlers = [
            self.scorer.handler(owner, name, module),
            None if draws else self.seeder.handler(function, owner, name, module),
        ]
        if not is_own and (
            _WRITES_FILES.match(name) or _READS_FILES.match(name) or name in _OPENS_FILES
        ):
            handlers.append(self._with_paths)
        # What the notebook's own functions do is known from their text and their calls.
        is_known = draws or package in _COMPUTING or module == "__main__"
        changes = site.writes_in_place or not is_known or (not draws and _CHANGES.search(name))
        draws_numbers = "random" in module
        return bool(changes or draws_numbers), [partial(h, site) for h in handlers if h]

    def _with_paths(self, site: Site, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        name, scratch = function.__name__, self.scratch

        def moved(value: Any) -> Any:
            if not isinstance(value, str | os.PathLike) or not re.search(r"\.\w+$", str(value)):
                return value
            if not _READS_FILES.match(name):
                return scratch.to_write(value, keeps_content=name in _OPENS_FILES)
            if not os.path.isfile(value):  # noqa: PTH113
                return value
            scratch.read.add(scratch.real(value))
            return scratch.to_read(value)

        named = {k: moved(v) if re.search("path|file|name", k) else v for k, v in kwargs.items()}
        return function(*map(moved, args), **named)

    def locate(self, site: Site) -> tuple[Spot, int]:
        home = site.id.rsplit(":", 2)[0]
        for frame in self._frames():
            if cell := re.fullmatch(r"<cell (\d+)>", frame.f_code.co_filename):
                if home.startswith("<cell"):
                    return Spot(int(cell[1]), site.line), self.statement
                return Spot(int(cell[1]), frame.f_lineno, f"{home}:{site.line}"), self.statement
        return Spot(0, site.line), self.statement

    def trace(self, site: Site) -> tuple[str, str]:
        """The lines that led to a site, and the turns of the loops around them."""
        # A comprehension has a frame of its own only in older Pythons.
        lines = dict.fromkeys(
            (frame.f_globals.get(sites.FILE) or frame.f_code.co_filename, frame.f_lineno)
            for frame in self._frames()
            if not frame.f_code.co_name.endswith("comp>")
        )
        loops = (loop for line in lines for loop in self.sites.loops_around(*line))
        callers = [f"{file}:{line}" for file, line in lines][1:]
        return " ".join([site.id, *callers]), ",".join(str(self.turns.get(loop)) for loop in loops)

    def _frames(self) -> list[FrameType]:
        """Those of the notebook and its modules, the innermost first."""
        frames, frame = [], sys._getframe().f_back
        while frame is not None:
            frames += [frame] if frame.f_globals.get(sites.TURNS) is self.turns else []
            frame = frame.f_back
        return frames


class _Handled:
    """A function inside a handler. It passes for the function with the handler around it."""

    def __init__(self, handler: Callable[..., Any], function: Any) -> None:
        self._handler, self.__wrapped__ = handler, function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._handler(self.__wrapped__, *args, **kwargs)

    def __getattribute__(self, name: str) -> Any:
        own = name in ("_handler", "__wrapped__", "__call__", "__class__", "__signature__")
        return object.__getattribute__(self, name) if own else getattr(self.__wrapped__, name)


def _home(function: Any, owner: Any) -> str:
    if owner is not None and not isinstance(owner, ModuleType | type):
        # An inherited method is its base class's code.
        return getattr(function, "__module__", None) or type(owner).__module__
    return getattr(function, "__module__", None) or type(function).__module__


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


def _print(function: Any, /, *args: Any, **kwargs: Any) -> None:
    """Laying out a table that nobody sees takes longer than many a fit."""
    if kwargs.get("file"):
        function(*args, **kwargs)


def _refuse_shell(*args: Any, **kwargs: Any) -> None:
    raise SeedbookError(t("lucky.error.shell"))
