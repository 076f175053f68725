"""Makes one name for each column from the rows of a header."""

import re
from collections import Counter
from collections.abc import Sequence

Row = list[str]


def names_from_many(rows: list[Row]) -> tuple[int, tuple[str, ...]]:
    """Which row gives the names, and those. The other rows tell repeated names apart."""
    width = max(map(len, rows))
    rows = [[*row, *[""] * (width - len(row))] for row in rows]
    # The fullest and most varied row. Of equals the shortest, since the others are descriptions.
    ranks = [(sum(map(bool, row)), len({*row} - {""}), -len("".join(row))) for row in rows]
    main = ranks.index(max(ranks))
    names = rows[main]
    for at, left in enumerate(_spread(names)):
        # A merged cell leaves blanks to its right, or below it.
        if not names[at] and any(row[at] for row in rows[main:]):
            names[at] = left
        names[at] = names[at] or next((row[at] for row in reversed(rows) if row[at]), "")
    for row in rows[main + 1 :]:
        names = _told_apart(names, row, "{name} {part}")
    for row in reversed(rows[:main]):
        names = _told_apart(names, _spread(row), "{part} {name}")
    return main, tuple(names)


def _spread(row: Row) -> Row:
    left = ""
    return [left := cell or left for cell in row]


def _told_apart(names: Row, parts: Row, form: str) -> Row:
    """Joins its part to each name that is repeated, if the parts differ."""
    variants = Counter(name for name, _ in set(zip(names, parts, strict=True)))
    return [
        form.format(name=name, part=part).strip() if variants[name] > 1 or not name else name
        for name, part in zip(names, parts, strict=True)
    ]


def names_from_two(row: Row, groups: Row) -> tuple[str, ...]:
    """A blank takes the name above it, and a repeated name is joined to its group's."""
    repeats = Counter(row)
    names, group = [], ""
    for at in range(max(len(row), len(groups))):
        name = row[at] if at < len(row) else ""
        above = groups[at] if at < len(groups) else ""
        group = above or group
        names.append(f"{group} {name}".strip() if name and repeats[name] > 1 else name or above)
    return tuple(names)


def distinct(names: Sequence[str]) -> list[str]:
    """Every column gets a name of its own. Names are not translated: fingerprints hold them."""
    lines = [re.sub(r"\s*\n\s*", " ", name) for name in names]
    given = [name or f"column_{at}" for at, name in enumerate(lines, 1)]
    taken, seen = set(given), Counter[str]()
    result = []
    for name in given:
        seen[name] += 1
        if seen[name] > 1:
            while (numbered := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            taken.add(name := numbered)
        result.append(name)
    return result
