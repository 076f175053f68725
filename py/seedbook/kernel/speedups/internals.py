"""Where NumPy and CPython keep the C function pointers that we replace, and an array's fields.

Neither has a Python API for this. The positions come from their public C headers, counted in the
4-byte words of a 32-bit build, after the two words that start every object.
"""

import ctypes

import numpy as np

from seedbook.kernel.speedups.wasm import Function, Int, Module

Slot = ctypes.c_uint32

C_CONTIGUOUS, OWNS_DATA, WRITEABLE, WARNS_ON_WRITE = 0x1, 0x4, 0x400, 1 << 31


def _word(address: int, index: int) -> Slot:
    return Slot.from_address(address + 4 * index)


def loop_slot(ufunc: np.ufunc, char: str) -> Slot:
    """The entry of `PyUFuncObject.functions` for one type, which NumPy reads on every call."""
    index = ufunc.types.index(f"{char * ufunc.nin}->{char}")
    return _word(_word(id(ufunc), 6).value, index)


def setitem_slot() -> Slot:
    """`tp_as_mapping->mp_ass_subscript` of ndarray."""
    return _word(_word(id(np.ndarray), 14).value, 2)


def dot_slots() -> tuple[Slot, Slot]:
    """`PyMethodDef.ml_meth` of `np.dot` and of `ndarray.dot`."""
    builtins = np.dot.__wrapped__, np.empty(0).dot  # type: ignore[attr-defined]
    function, method = (_word(_word(id(builtin), 2).value, 1) for builtin in builtins)
    return function, method


def matmul_operator() -> int:
    """`tp_as_number->nb_matrix_multiply` of ndarray."""
    return _word(_word(id(np.ndarray), 12).value, 34).value


def replacement(module: Module, slot: Slot, arity: int, *, returns: bool = False) -> Function:
    """A function to go in the slot. It is exported under the slot's address."""
    return module.function(arity, export=str(ctypes.addressof(slot)), returns=returns)


class Array:
    """Code that reads a `PyArrayObject`. Nothing else is valid unless `is_plain` holds."""

    def __init__(self, pointer: Int) -> None:
        self.is_plain = pointer.word(1).equals(id(np.ndarray))
        self.data, self.ndim, self.shape = pointer.word(2), pointer.word(3), pointer.word(4)
        self._dtype, self._flags = pointer.word(7), pointer.word(8)

    def holds(self, char: str) -> Int:
        """One word of a dtype has its kind, code and byte order, also after unpickling."""
        return self._dtype.word(3).equals(_word(id(np.dtype(char)), 3).value)

    def has(self, flags: int, *, without: int = 0) -> Int:
        return (self._flags & (flags | without)).equals(flags)

    def length(self, axis: Int) -> Int:
        return (self.shape + axis * 4).word(0)
