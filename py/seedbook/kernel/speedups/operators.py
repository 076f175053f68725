"""Takes `+ - * /` on plain float64 arrays straight to their loops.

A small network spends longer choosing loops and setting up iterators than in the loops. The
choice is plain for a C-ordered array with a float, an array of its shape, or a row to repeat.
"""

import numpy as np

from seedbook.kernel.speedups.elementwise import SCRATCH_BYTES
from seedbook.kernel.speedups.internals import (
    C_CONTIGUOUS,
    FLOAT_VALUE_OFFSET,
    Array,
    Slot,
    is_float,
    new_reference,
    number_slot,
    replacement,
)
from seedbook.kernel.speedups.vectors import Float64
from seedbook.kernel.speedups.wasm import WORD, Function, Int, Module, constant

# The positions of each operator and of its in-place form in CPython's `PyNumberMethods`.
POSITIONS = {np.add: (0, 19), np.subtract: (1, 20), np.multiply: (2, 21), np.divide: (30, 32)}
SIZE = Float64.SIZE


def define(module: Module, loops: dict[np.ufunc, Function], scratch: int) -> None:
    row_length = _row_length(module)
    for ufunc, (position, in_place_position) in POSITIONS.items():
        run = _run(module, loops[ufunc], scratch + SCRATCH_BYTES)
        _operator(module, number_slot(position), row_length, run)
        _in_place_operator(module, number_slot(in_place_position), row_length, run)


def _operator(module: Module, slot: Slot, row_length: Function, run: Function) -> None:
    f = replacement(module, slot, 2, returns=True)
    left, right = f.parameters
    reflected = f.let(is_float(left))
    whole = f.let(reflected.choose(right, left))
    length = f.let(row_length(whole, reflected.choose(left, right)))
    with f.when(length):
        result = f.let(Array(whole).empty_like())
        with f.when(result):
            f.call(run, left, right, Array(result).data, row_length(whole, whole), length)
        f.give(result)
    f.hand_over(slot.value)


def _in_place_operator(module: Module, slot: Slot, row_length: Function, run: Function) -> None:
    f = replacement(module, slot, 2, returns=True)
    left, right = f.parameters
    length = f.let(row_length(left, right))
    with f.when(length):
        out, other, size = Array(left).data, f.let(_data(right)), f.let(row_length(left, left))
        apart = (out - other >= length * SIZE) & (other - out >= size * SIZE)
        with f.when(Array(left).is_writeable & (is_float(right) | apart)):
            f.call(run, left, right, out, size, length)
            f.give(new_reference(f, left))
    f.hand_over(slot.value)


def _data(operand: Int) -> Int:
    return is_float(operand).choose(operand + FLOAT_VALUE_OFFSET, Array(operand).data)


def _row_length(module: Module) -> Function:
    """How many numbers of an array one pass over the other operand covers, or 0 if unsuitable."""
    f = module.function(2, returns=True)
    whole, other = f.parameters
    # A float covers as much as the array itself does.
    array, row = Array(whole), Array(f.let(is_float(other).choose(whole, other)))
    with f.when(array.is_plain & row.is_plain):
        usable = [each.holds(Float64.CHAR) & each.has(C_CONTIGUOUS) for each in (array, row)]
        with f.when(usable[0] & usable[1]):
            length = row.size_as_tail_of(f, array)
            # NumPy treats a single number as a scalar, which beats a call for each row.
            f.give((length > 1).choose(length, 0))
    f.give(constant(0))
    return f


def _run(module: Module, loop: Function, frame: int) -> Function:
    """Calls the loop for each row, with its pointers, count and strides written at `frame`."""
    f = module.function(5)
    left, right, out, size, length = f.parameters
    source, other = f.let(_data(left)), f.let(_data(right))
    strides = [is_float(operand).choose(0, SIZE) for operand in (left, right)]
    counts = frame + 3 * WORD
    f.store(constant(counts), length, *strides, SIZE)
    with f.count(out, f.let(out + size * SIZE), length * SIZE):
        f.store(constant(frame), source, other, out)
        f.call(loop, frame, counts, counts + WORD, 0)
        f.advance(source, length * SIZE)
    return f
