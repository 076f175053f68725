"""A WebAssembly module that stands in for a snapshot's native libraries until they are called.

It fills each of their function-table slots with a function of the right type. That function has
the page link the library, which overwrites the slot, and then calls the slot again.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from seedbook.publish.errors import BuildError
from seedbook.wasm_encoding import HEADER, name, section, signed, unsigned, vector

T = TypeVar("T")
TYPES, IMPORTS, FUNCTIONS, EXPORTS, ELEMENTS, CODE = 1, 2, 3, 7, 9, 10
FUNCTION, TABLE, MEMORY, GLOBAL, TAG = range(5)
CONST, CALL, LOCAL, CALL_INDIRECT, END = b"\x41", b"\x10", b"\x20", b"\x11", b"\x0b"
#: Parameter types and result types, one byte each.
Signature = tuple[bytes, bytes]


def build_trampolines(libraries: list[dict[str, Any]], read: Callable[[str], bytes]) -> bytes:
    """`libraries` are the `NativeLibrary` entries of a snapshot's layout."""
    slots = sorted(
        (slot, index, signature)
        for index, library in enumerate(libraries)
        for slot, signature in _slots(library, read(library["path"]))
    )
    link: Signature = (b"\x7f", b"")
    types = {s: i for i, s in enumerate(dict.fromkeys([link, *(s for _, _, s in slots)]))}
    bodies = []
    runs: dict[int, list[bytes]] = {}
    for number, (slot, library, signature) in enumerate(slots, start=1):
        arguments = b"".join(LOCAL + unsigned(i) for i in range(len(signature[0])))
        call_again = CONST + signed(slot) + CALL_INDIRECT + unsigned(types[signature]) + b"\0"
        body = b"\0" + CONST + signed(library) + CALL + b"\0" + arguments + call_again + END
        bodies.append(unsigned(len(body)) + body)
        runs.setdefault(slot - number, []).append(unsigned(number))

    segments, number = [], 1
    for shift, functions in runs.items():
        segments.append(b"\0" + CONST + signed(shift + number) + END + vector(functions))
        number += len(functions)
    imports = [name("env") + name("link") + b"\0\0", name("env") + name("table") + b"\1\x70\0\0"]
    return (
        HEADER
        + section(TYPES, [b"\x60" + b"".join(unsigned(len(s)) + s for s in pair) for pair in types])
        + section(IMPORTS, imports)
        + section(FUNCTIONS, [unsigned(types[signature]) for _, _, signature in slots])
        + section(ELEMENTS, segments)
        + section(CODE, bodies)
    )


def _slots(library: dict[str, Any], binary: bytes) -> Iterator[tuple[int, Signature]]:
    """Each table slot that holds one of the library's functions, and that function's type."""
    sections = _Reader(binary, len(HEADER)).sections()

    def entries(identifier: int, read: Callable[["_Reader"], T]) -> list[T]:
        return sections[identifier].vector(read) if identifier in sections else []

    types = entries(TYPES, _Reader.signature)
    imported = [index for index in entries(IMPORTS, _Reader.imported_type) if index is not None]
    signatures = [types[index] for index in imported + entries(FUNCTIONS, _Reader.number)]
    exports = dict(entries(EXPORTS, _Reader.export))
    segments = entries(ELEMENTS, _Reader.segment)
    if len(segments) > 1:
        raise BuildError(f"{Path(library['path']).name} has a table layout that is not supported.")
    for offset, function in enumerate(segments[0] if segments else []):
        yield library["tableBase"] + offset, signatures[function]
    for slot, export in library["slots"].items():
        yield int(slot), signatures[exports[export]]


class _Reader:
    """Reads as much of WebAssembly's binary format as Emscripten's side modules need."""

    def __init__(self, binary: bytes, position: int) -> None:
        self.binary, self.position = binary, position

    def number(self) -> int:
        value = shift = 0
        while True:
            (byte,) = self.take(1)
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value

    def take(self, count: int) -> bytes:
        self.position += count
        return self.binary[self.position - count : self.position]

    def sized(self) -> bytes:
        return self.take(self.number())

    def vector(self, read: Callable[["_Reader"], T]) -> list[T]:
        return [read(self) for _ in range(self.number())]

    def sections(self) -> dict[int, "_Reader"]:
        found = {}
        while self.position < len(self.binary):
            identifier = self.number()
            found[identifier] = _Reader(self.sized(), 0)
        return found

    def signature(self) -> Signature:
        self.take(1)
        return self.sized(), self.sized()

    def imported_type(self) -> int | None:
        """The type of an imported function, or None for any other import."""
        self.sized(), self.sized()
        kind = self.number()
        if kind == FUNCTION:
            return self.number()
        if kind == TABLE:
            self.take(1)
        flags = self.number()
        self.number()
        if kind in (TABLE, MEMORY) and flags & 1:
            self.number()  # The maximum size.
        return None

    def export(self) -> tuple[str, int]:
        label = self.sized().decode()
        self.take(1)
        return label, self.number()

    def segment(self) -> list[int]:
        self.take(2), self.number(), self.take(1)  # Its start: `global.get __table_base`.
        return self.vector(_Reader.number)
