"""Every place where chance enters an estimator or a splitter, and whether it is seeded."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from seedbook.audits.findings import Audit, Cause, Finding
from seedbook.audits.rules import RULES, SEED_THEIR_ESTIMATOR, Draws, Rule
from seedbook.core.limits import is_integer
from seedbook.estimators.seeding import search_grids, seed_owners, shuffles


def audit_estimator(subject: Any) -> Audit:
    if hasattr(subject, "get_params"):
        return Audit("estimator", tuple(_findings(subject)))
    finding = _own_finding(subject, "random_state") if shuffles(subject) else None
    return Audit("estimator", (finding,) if finding else ())


def _findings(estimator: Any) -> Iterator[Finding]:
    parameters = estimator.get_params(deep=True)
    grids = list(search_grids(parameters))
    owners = seed_owners(estimator)
    ensembles = [path for path in owners if _rule_name(owners[path]) in SEED_THEIR_ESTIMATOR]
    searched = {
        f"{prefix}estimator__{key}": name
        for name, prefix, grid in grids
        for key, candidates in grid.items()
        if not (isinstance(candidates, list | tuple) and any(c is None for c in candidates))
    }
    for path, owner in owners.items():
        if (finding := _own_finding(owner, path)) is None:
            continue
        around = [e for e in ensembles if path.startswith(e.replace("random_state", "estimator__"))]
        if around and "." not in path:
            # The outermost ensemble overwrites this seed. If it has none, that is the finding.
            if is_integer(parameters[outermost := min(around, key=len)]):
                yield replace(finding, cause=None, seed=outermost)
        elif path in searched:
            yield replace(finding, cause=None, seed=searched[path])
        else:
            yield finding
    for path, value in parameters.items():
        yield from _in_value(path, value)
    for name, _, grid in grids:
        for key, candidates in grid.items():
            for candidate in candidates if isinstance(candidates, list | tuple) else ():
                yield from _in_candidate(f"{name}[{key}]", candidate)


def _in_candidate(path: str, candidate: Any) -> Iterator[Finding]:
    if hasattr(candidate, "get_params") and not isinstance(candidate, type):
        yield from (replace(f, path=f"{path}__{f.path}") for f in _findings(candidate))
    else:
        yield from _in_value(path, candidate)


def _in_value(path: str, value: Any) -> Iterator[Finding]:
    """A function that draws, such as the one in `SelectKBest(mutual_info_classif)`."""
    function, keywords = (value.func, value.keywords) if isinstance(value, partial) else (value, {})
    name = getattr(function, "__name__", None)
    if isinstance(name, str) and name in RULES and function.__module__.startswith("sklearn."):
        rule = RULES[name]
        if rule.draws(keywords.get) is not Draws.NEVER:
            yield _finding(name, rule, path, keywords.get("random_state"), "function")


def _own_finding(owner: Any, path: str) -> Finding | None:
    # Another library's class is taken to use the seed that it asks for.
    unknown = Rule("split" if shuffles(owner) else "estimator")
    rule = RULES.get(_rule_name(owner), unknown)
    draws = rule.draws(lambda name, default: getattr(owner, name, default))
    if draws is Draws.NEVER:
        return None
    seed = getattr(owner, "random_state", None)
    finding = _finding(type(owner).__name__, rule, path, seed, "keyword")
    return replace(finding, certain=draws is Draws.ALWAYS)


def _finding(name: str, rule: Rule, path: str, seed: Any, if_missing: Cause) -> Finding:
    if is_integer(seed):
        return Finding(
            name=name, role=rule.role, cause=None, path=path, seed=f"random_state={seed}"
        )
    cause = if_missing if seed is None else "stream"
    return Finding(name=name, role=rule.role, cause=cause, path=path)


def _rule_name(owner: Any) -> str:
    kind = type(owner)
    return kind.__name__ if kind.__module__.startswith("sklearn.") else ""
