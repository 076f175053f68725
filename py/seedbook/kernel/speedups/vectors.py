"""128-bit vectors of floats. Each lane rounds exactly as the scalar instruction does.

There is no fused multiply-add here on purpose: it rounds once where NumPy rounds twice.
"""

from typing import ClassVar, Self

from seedbook.kernel.speedups.wasm import Int, Value, simd, unsigned

BYTES = 16
_LOAD, _STORE = simd(0x00), simd(0x0B)


def _offset(offset: int) -> bytes:
    return b"\x00" + unsigned(offset)  # The zero promises no alignment.


class Vector(Value):
    TYPE = b"\x7b"
    CHAR: ClassVar[str]  # NumPy's code for the type of a lane.
    SIZE: ClassVar[int]
    LANES: ClassVar[int]
    OPCODES: ClassVar[dict[str, bytes]]

    @classmethod
    def zero(cls) -> Self:
        return cls(simd(0x0C) + bytes(BYTES))

    @classmethod
    def load(cls, address: Int, offset: int = 0) -> Self:
        return cls(address.code + _LOAD + _offset(offset))

    @classmethod
    def splat(cls, address: Int, offset: int = 0) -> Self:
        """One number from memory, in every lane."""
        return cls(address.code + cls.OPCODES["splat"] + _offset(offset))

    @classmethod
    def gather(cls, addresses: list[Int]) -> Self:
        """One number from each address."""
        code = cls.splat(addresses[0]).code
        for lane, address in enumerate(addresses[1:], start=1):
            code = address.code + code + cls.OPCODES["load_lane"] + _offset(0) + bytes([lane])
        return cls(code)

    def store(self, address: Int, offset: int = 0) -> bytes:
        return address.code + self.code + _STORE + _offset(offset)

    def store_lane(self, lane: int, address: Int) -> bytes:
        return address.code + self.code + self.OPCODES["store_lane"] + _offset(0) + bytes([lane])

    def _with(self, name: str, other: Self) -> Self:
        return type(self)(self.code + other.code + self.OPCODES[name])

    def __add__(self, other: Self) -> Self:
        return self._with("add", other)

    def __mul__(self, other: Self) -> Self:
        return self._with("mul", other)


def _opcodes(**opcodes: int) -> dict[str, bytes]:
    return {name: simd(opcode) for name, opcode in opcodes.items()}


class Float32(Vector):
    CHAR, SIZE, LANES = "f", 4, 4
    OPCODES = _opcodes(splat=0x09, load_lane=0x56, store_lane=0x5A, add=0xE4, mul=0xE6)


class Float64(Vector):
    CHAR, SIZE, LANES = "d", 8, 2
    OPCODES = _opcodes(splat=0x0A, load_lane=0x57, store_lane=0x5B, add=0xF0, mul=0xF2)
