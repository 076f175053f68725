"""The building blocks of WebAssembly's binary format."""

from collections.abc import Sequence

HEADER = b"\0asm\1\0\0\0"


def unsigned(value: int) -> bytes:
    low, rest = value & 0x7F, value >> 7
    return bytes([low | 0x80]) + unsigned(rest) if rest else bytes([low])


def signed(value: int) -> bytes:
    low, rest = value & 0x7F, value >> 7
    is_last = rest == (-1 if low & 0x40 else 0)
    return bytes([low]) if is_last else bytes([low | 0x80]) + signed(rest)


def name(text: str) -> bytes:
    return unsigned(len(text.encode())) + text.encode()


def vector(items: Sequence[bytes]) -> bytes:
    return unsigned(len(items)) + b"".join(items)


def section(identifier: int, items: Sequence[bytes]) -> bytes:
    content = vector(items)
    return bytes([identifier]) + unsigned(len(content)) + content
