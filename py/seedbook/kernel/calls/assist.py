"""Completion, signatures and documentation, in a Python of their own. Code is read, never run."""

import re
from typing import Any, TypedDict

import jedi
from parso.utils import split_lines

MOST_NAMES = 1000
DOCUMENTATION_CHARACTERS = 4000
PARAGRAPH_END = re.compile(r"\n\s*\n")

# Else Jedi searches every file for the callers of a function.
jedi.settings.dynamic_params = False
jedi.settings.case_insensitive_completion = False


class Place(TypedDict):
    """Mirrors `Place` in `site/src/protocol/assist.ts`."""

    earlier: str
    head: str
    tail: str
    variables: list[dict[str, str]]


def complete(place: Place) -> list[str]:
    """The names that may follow. Private ones come once an underscore is typed."""
    wants_private = re.search(r"(?<!\w)_\w*$", place["head"][-100:]) is not None
    names = [each.name for each in _ask(place, "complete")[1]]
    wanted = [name for name in names if wants_private or not name.startswith("_")]
    return sorted(wanted, key=lambda name: not name.endswith("="))[:MOST_NAMES]


def documentation(place: Place, name: str) -> str:
    if name.endswith("="):
        script, calls = _ask(place, "get_signatures")
        return _about_parameter(_docstring(script, calls[0]), name[:-1]) if calls else ""
    found = [each for each in _ask(place, "complete")[1] if each.name == name]
    return str(found[0].docstring(raw=True, fast=False))[:DOCUMENTATION_CHARACTERS] if found else ""


def signature(place: Place) -> dict[str, Any] | None:
    """The call that the cursor is in, with what its documentation says of the current argument."""
    script, calls = _ask(place, "get_signatures")
    if not calls:
        return None
    call = max(calls, key=lambda each: (each.index is not None, len(each.params)))
    docstring = _docstring(script, call)
    current = "" if call.index is None else call.params[call.index].name
    about = [_summary(docstring, call.name), _about_parameter(docstring, current)]
    return {
        "name": call.name,
        # Annotations would fill the screen, and the documentation says the same in words.
        "parameters": [
            re.sub(r":.*?(?==|$)", "", each.to_string(), count=1) for each in call.params
        ],
        "current": call.index,
        "about": "\n".join(filter(None, about))[:DOCUMENTATION_CHARACTERS],
    }


def _ask(place: Place, question: str) -> tuple[Any, list[Any]]:
    """Reads the cell. Where that tells nothing, reads the line with the variables as they are."""
    for head, tail in _readings(place):
        lines = split_lines(head)
        script = jedi.Script(head + tail, environment=jedi.InterpreterEnvironment())
        if answers := getattr(script, question)(len(lines), len(lines[-1])):
            break
    return script, answers


def _readings(place: Place) -> list[tuple[str, str]]:
    start = f"{place['earlier']}\n{_declarations(place)}\n"
    cell, _, line = place["head"].rpartition("\n")
    readings = [(start + place["head"], place["tail"])]
    if cell and place["variables"]:
        alone = f"{place['earlier']}\n{cell}\n{_declarations(place)}\n{line.lstrip()}"
        readings.append((alone, ""))
    return readings


def _declarations(place: Place) -> str:
    """What the cells' own Python holds, which reading alone often cannot work out."""
    used = set(re.findall(r"\w+", place["head"]))
    return "\n".join(
        f"from {each['module']} import {each['type']} as _type{at}\n{each['name']}: _type{at}"
        for at, each in enumerate(place["variables"])
        if each["name"] in used and each["module"] != "__main__" and each["type"] != "NoneType"
    )


def _docstring(script: Any, call: Any) -> str:
    """An overloaded function's is not with its signatures."""
    named = [call, *script.infer(*call.bracket_start)]
    return next(filter(None, (str(each.docstring(raw=True)) for each in named)), "")


def _summary(docstring: str, name: str) -> str:
    """A compiled function's docstring starts with its signature."""
    paragraphs = PARAGRAPH_END.split(docstring)
    prose = (each for each in paragraphs if not re.match(rf"(\w+\.)?{re.escape(name)}\(", each))
    return " ".join(next(prose, "").split())


def _about_parameter(docstring: str, name: str) -> str:
    """Its entry under Parameters, in the style that NumPy, pandas and scikit-learn share."""
    entry = re.search(rf"^(\**{re.escape(name)} ?:.*)((?:\n +.+)*)", docstring, re.MULTILINE)
    return "\n".join(" ".join(part.split()) for part in entry.groups()) if name and entry else ""
