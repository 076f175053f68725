"""Finds the unseeded splits, estimators, samples and generators in code, without running it."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from seedbook.audits.findings import Audit, Cause, Finding
from seedbook.audits.handover import seeded_later
from seedbook.audits.names import Names, NotLiteralError, start
from seedbook.audits.parsing import parse
from seedbook.audits.rules import POSITIONAL, RULES, Draws
from seedbook.audits.unknown import unknown_in

_GENERATORS = {
    "random.Random",
    *(f"numpy.random.{name}" for name in ("default_rng", "RandomState", "SeedSequence")),
    *(f"numpy.random.{name}" for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")),
}
_GLOBALS: dict[str, Cause] = {"numpy.random": "numpy", "random": "python"}
_SEEDERS = ("seed", "set_state", "setstate")
_DRAW_NOTHING = ("get_state", "getstate", "get_bit_generator", "set_bit_generator")
_CLOCKS = ("time.time", "time.time_ns", "datetime.now", "datetime.datetime.now")
#: Too common as names to be taken for scikit-learn's without an import.
_AMBIGUOUS = ("shuffle", "resample")


def audit_source(source: str) -> Audit:
    """Lines that are not valid Python are passed over, so code may be half typed."""
    parsed = parse(source)
    code = _Code(parsed.tree)
    findings = [
        replace(
            finding,
            line=node.lineno,
            column=parsed.column(node.lineno, node.col_offset),
            end_line=node.end_lineno,
            end_column=parsed.column(node.end_lineno or 0, node.end_col_offset or 0),
        )
        for node, finding in sorted(code.unseeded(), key=lambda pair: start(pair[0]))
    ]
    unchecked = tuple(dict.fromkeys([*unknown_in(code.names), *code.doubtful]))
    return Audit("source", tuple(findings), parsed.skipped_lines, unchecked)


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


class _Code:
    def __init__(self, tree: ast.Module) -> None:
        self.names = Names(tree)
        self.calls = [node for node in self.names.nodes if isinstance(node, ast.Call)]
        #: Calls of which only running the code would tell. `unseeded` fills it.
        self.doubtful: list[str] = []
        self.seedings: dict[str, list[ast.Call]] = {module: [] for module in _GLOBALS}
        for call in self.calls:
            module, _, function = self.names.dotted(call.func).rpartition(".")
            if module in _GLOBALS and function in _SEEDERS and not self._generator_cause(call):
                self.seedings[module].append(call)

    def unseeded(self) -> Iterator[tuple[ast.expr, Finding]]:
        for call in self.calls:
            try:
                finding = self._generator(call) or self._library(call) or self._sample(call)
            except (NotLiteralError, TypeError):
                finding = None  # A doubtful alarm would nag. TypeError: an invalid argument.
                self.doubtful.append(f"{_called(call)}(…)")
            if finding:
                yield call, finding
            yield from self._passed_functions(call)

    def _generator(self, call: ast.Call) -> Finding | None:
        dotted = self.names.dotted(call.func)
        module, _, function = dotted.rpartition(".")
        if not module and function == "default_rng":
            dotted = "numpy.random.default_rng"
        cause: Cause | None = None
        if dotted in _GENERATORS or (module in _GLOBALS and function == "seed"):
            cause = self._generator_cause(call)
        elif module in _GLOBALS and function.islower():
            draws = function not in _SEEDERS + _DRAW_NOTHING and not self._pinned(call, module)
            cause = _GLOBALS[module] if draws else None
        if cause is None:
            return None
        return Finding(name=ast.unparse(call.func), role="generator", cause=cause)

    def _generator_cause(self, call: ast.Call) -> Cause | None:
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        return self._seed_cause(given[0] if given else None, "argument")

    def _library(self, call: ast.Call) -> Finding | None:
        function, positional = call.func, call.args
        if self.names.dotted(function) in ("partial", "functools.partial") and positional:
            function, positional = positional[0], positional[1:]
        name = self._rule_name(function)
        if name is None:
            return None
        rule = RULES[name]
        given = dict(zip(POSITIONAL.get(name, ()), positional, strict=False)) | self._keywords(call)
        if rule.seeded_by_default and "random_state" not in given:
            return None

        def get(parameter: str, default: Any) -> Any:
            try:
                return self.names.literal(given[parameter]) if parameter in given else default
            except NotLiteralError:
                if parameter == "n_components":
                    return 1  # A computed one is nearly always a count.
                raise

        cause = self._keyword_cause(call, given)
        # A function draws once. A class keeps the generator, and draws again at every use.
        if name[0].isupper() and self._is_seeded_generator(given.get("random_state")):
            cause = "stream"
        if cause is None or seeded_later(call, self.names):
            return None
        if (draws := rule.draws(get)) is Draws.NEVER:
            return None
        return Finding(name=name, role=rule.role, cause=cause, certain=draws is Draws.ALWAYS)

    def _is_seeded_generator(self, seed: ast.expr | None) -> bool:
        """One without a seed is a finding of its own."""
        made = seed and self.names.resolve(seed)
        return (
            isinstance(made, ast.Call)
            and self.names.dotted(made.func).rpartition(".")[2] in ("RandomState", "default_rng")
            and not self._generator_cause(made)
        )

    def _sample(self, call: ast.Call) -> Finding | None:
        """`table.sample(...)` of pandas, and `distribution.rvs(...)` of SciPy."""
        method = call.func
        if not (isinstance(method, ast.Attribute) and method.attr in ("sample", "rvs")):
            return None
        given = self._keywords(call)
        if method.attr == "sample":
            # `random.Random`, Polars and fitted mixtures have a `sample` too.
            foreign = len(call.args) > 1 or given.keys() & {"k", "n_samples", "seed", "fraction"}
            owner = self.names.resolve(method.value)
            while isinstance(owner, ast.Call) and getattr(owner.func, "attr", "") == "fit":
                owner = self.names.resolve(owner.func.value)  # type: ignore[attr-defined]
            if foreign or (isinstance(owner, ast.Call) and self._rule_name(owner.func)):
                return None
        cause = self._keyword_cause(call, given)
        return cause and Finding(name=method.attr, role="sample", cause=cause)

    def _passed_functions(self, call: ast.Call) -> Iterator[tuple[ast.expr, Finding]]:
        """Such as the one in `SelectKBest(mutual_info_classif)`."""
        if self.names.dotted(call.func) in ("partial", "functools.partial", "help"):
            return
        for node in [*call.args, *(keyword.value for keyword in call.keywords)]:
            name = self._rule_name(node) or ""
            if name.startswith("mutual_info_") and not (
                self._pinned(call, "numpy.random") or seeded_later(node, self.names)
            ):
                yield node, Finding(name=name, role="estimator", cause="function")

    def _rule_name(self, node: ast.AST) -> str | None:
        module, _, name = self.names.dotted(node).rpartition(".")
        if name not in RULES:
            return None
        if module.partition(".")[0] == "sklearn":
            return name
        if name in _AMBIGUOUS:
            return name if not module and "sklearn.utils" in self.names.star_imports else None
        # With no import in sight, an earlier cell will have had it.
        return name if "." not in module and module not in self._imported_roots() else None

    def _imported_roots(self) -> set[str]:
        return {path.partition(".")[0] for path in self.names.imports.values()}

    def _keywords(self, call: ast.Call) -> dict[str, ast.expr]:
        given = {}
        for keyword in call.keywords:
            given.update({keyword.arg: keyword.value} if keyword.arg else self._spread(keyword))
        return given

    def _spread(self, keyword: ast.keyword) -> dict[str, ast.expr]:
        """The entries of `**options`, if the dictionary is written out and only ever spread."""
        options = self.names.resolve(keyword.value)
        if options is not keyword.value:
            target = getattr(self.names.parent[options], "targets", [None])[0]
            if not isinstance(target, ast.Name) or not all(
                isinstance(self.names.parent[use], ast.keyword) for use in self.names.uses(target)
            ):
                raise NotLiteralError
        if isinstance(options, ast.Dict) and all(options.keys):
            keys = [self.names.literal(key) for key in options.keys if key]
            return dict(zip(keys, options.values, strict=True))
        if isinstance(options, ast.Call) and self.names.dotted(options.func) == "dict":
            entries = {entry.arg: entry.value for entry in options.keywords if entry.arg}
            if not options.args and len(entries) == len(options.keywords):
                return entries
        raise NotLiteralError

    def _keyword_cause(self, call: ast.Call, given: dict[str, ast.expr]) -> Cause | None:
        cause = self._seed_cause(given.get("random_state"), "keyword")
        # Without a seed of their own, these draw from NumPy's global generator.
        return None if cause == "keyword" and self._pinned(call, "numpy.random") else cause

    def _seed_cause(self, seed: ast.expr | None, if_missing: Cause) -> Cause | None:
        if seed is None:
            return if_missing
        try:
            return if_missing if self.names.literal(seed) is None else None
        except NotLiteralError:
            parts = ast.walk(self.names.resolve(seed))
            return "clock" if any(self.names.dotted(part) in _CLOCKS for part in parts) else None

    def _pinned(self, node: ast.expr, module: str) -> bool:
        """Whether the global generator gets a seed before `node` can draw from it."""
        scope = self.names.scope
        # An estimator draws when it is fitted, which may be lines later.
        deferred = isinstance(self.names.parent[node], ast.Assign) and self._draws_later(node)
        return any(
            deferred or scope[seeding] is not scope[node] or start(seeding) < start(node)
            for seeding in self.seedings[module]
        )

    def _draws_later(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Call) and (self._rule_name(node.func) or "x")[0].isupper()
