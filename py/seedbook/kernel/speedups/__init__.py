"""Faster inner loops for Pyodide's NumPy that give the same bits as its own.

That NumPy is built without BLAS or SIMD. A ufunc looks its loop up in a table of C function
pointers on every call, so writing ours there speeds up scikit-learn without changing its code.
"""

import contextlib
import ctypes
from collections.abc import Callable, Iterator

import numpy as np

from seedbook.kernel.speedups import matmul
from seedbook.kernel.speedups.vectors import Float32, Float64
from seedbook.kernel.speedups.wasm import Module

_scratch = ctypes.create_string_buffer(matmul.SCRATCH_BYTES + 64)
# Each pointer that was replaced, with the stock function that it held.
_replaced: list[tuple[ctypes.c_size_t, int]] = []


def install(link: Callable[[bytes], dict[str, int]]) -> None:
    """`link` instantiates a module and gives a function pointer for each of its exports.

    If it raises, as it does in a browser without SIMD, NumPy stays as it was.
    """
    module = Module()
    scratch = (ctypes.addressof(_scratch) + 63) & -64
    slots = {}
    for vector in (Float32, Float64):
        name = f"matmul_{vector.CHAR}"
        slots[name] = _loop_slot(np.matmul, vector.CHAR)
        matmul.define(module, name, vector, slots[name].value, scratch)
    for name, pointer in link(module.encode()).items():
        _replaced.append((slots[name], slots[name].value))
        slots[name].value = pointer


@contextlib.contextmanager
def stock_loops() -> Iterator[None]:
    """Puts NumPy's own loops back for a while, to compare results or times."""
    ours = [(slot, slot.value) for slot, _ in _replaced]
    for slot, pointer in _replaced:
        slot.value = pointer
    try:
        yield
    finally:
        for slot, pointer in ours:
            slot.value = pointer


def _loop_slot(ufunc: np.ufunc, char: str) -> ctypes.c_size_t:
    """The entry of `PyUFuncObject.functions` (numpy/ufuncobject.h) for inputs of one type."""
    field = id(ufunc) + object.__basicsize__ + 4 * ctypes.sizeof(ctypes.c_int)
    functions = ctypes.c_size_t.from_address(field).value
    index = [types.partition("->")[0] for types in ufunc.types].index(char * ufunc.nin)
    return ctypes.c_size_t.from_address(functions + index * ctypes.sizeof(ctypes.c_size_t))
