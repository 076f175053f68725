"""Loops for arithmetic such as an optimiser's steps, ReLU and softmax.

WebAssembly has no floating-point flags, so NumPy's own loops give no warnings for these to keep.
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from seedbook.kernel.speedups.internals import loop_slot, replacement
from seedbook.kernel.speedups.vectors import BYTES, Vector
from seedbook.kernel.speedups.wasm import Function, Int, Module, constant

Formula = Callable[..., Vector]


class Operand(NamedTuple):
    address: Int
    stride: Int


# On a tie, such as 0.0 with -0.0, NumPy's maximum and minimum keep the first. NaN always wins.
FORMULAS: dict[np.ufunc, Formula] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.maximum: lambda a, b: ((a >= b) | a.is_nan()).choose(a, b),
    np.minimum: lambda a, b: ((b >= a) | a.is_nan()).choose(a, b),
    np.sqrt: lambda a: a.sqrt(),
    np.square: lambda a: a * a,
}
STEP_BYTES = 2 * BYTES
SCRATCH_BYTES = 2 * STEP_BYTES
EIGHT_WAY_UFUNCS = (np.add, np.maximum, np.minimum)
# NumPy sums a longer row in halves.
LONGEST_ROW = 128


def define(module: Module, vector: type[Vector], scratch: int) -> dict[np.ufunc, Function]:
    loops = {}
    for ufunc, formula in FORMULAS.items():
        slot = loop_slot(ufunc, vector.CHAR)
        f = loops[ufunc] = replacement(module, slot, 4)
        pointers, sizes, strides, _ = f.parameters
        count = f.let(sizes.word(0))
        operands = [
            Operand(f.let(pointers.word(i)), f.let(strides.word(i))) for i in range(ufunc.nargs)
        ]
        *inputs, out = operands

        # A reduction is called once for each row. On short rows, handing over would show.
        with f.when(out.stride.equals(0)):
            if ufunc.nin == 2:
                reducing = inputs[0].address.equals(out.address) & inputs[0].stride.equals(0)
                with f.when(reducing & (count - 1 < LONGEST_ROW)):
                    reduce = _reduce_eight_ways if ufunc in EIGHT_WAY_UFUNCS else _reduce
                    f.do(reduce(f, formula, vector, operands, count).store_lane(0, out.address))
                    f.leave()
            f.hand_over(slot.value)

        with f.when(count >= STEP_BYTES // vector.SIZE):
            with f.when(_vectorisable(vector, operands, count).equals(0)):
                f.hand_over(slot.value)
            _whole_steps(f, formula, vector, operands, count, scratch)
        with f.count(f.let(constant(0)), count):
            result = formula(*(_take(f, vector, source) for source in inputs))
            f.do(result.store_lane(0, out.address))
            f.advance(*out)
    return loops


def _take(f: Function, vector: type[Vector], source: Operand) -> Vector:
    number = f.let(vector.splat(source.address))
    f.advance(*source)
    return number


def _vectorisable(vector: type[Vector], operands: list[Operand], count: Int) -> Int:
    """Contiguous arrays and scalars are, unless an output is read later, as in `accumulate`."""
    *inputs, out = operands
    length = count * vector.SIZE
    suitable = out.stride.equals(vector.SIZE)
    for address, stride in inputs:
        contiguous = stride.equals(vector.SIZE) & (out.address - address - 1 >= length - 1)
        scalar = stride.equals(0) & (address - out.address >= length)
        suitable &= contiguous | scalar
    return suitable


def _whole_steps(
    f: Function,
    formula: Formula,
    vector: type[Vector],
    operands: list[Operand],
    count: Int,
    scratch: int,
) -> None:
    """Does all but the last few numbers, and leaves how many those are in `count`."""
    *inputs, out = operands
    offsets, step = range(0, STEP_BYTES, BYTES), STEP_BYTES // vector.SIZE
    for i, (address, stride) in enumerate(inputs):
        # A scalar becomes a short array that the loop never moves along.
        with f.when(stride.equals(0)):
            copies = f.let(vector.splat(address))
            f.set(address, scratch + i * STEP_BYTES)
            for offset in offsets:
                f.do(copies.store(address, offset))
    with f.count(out.address, f.let(out.address + (count & -step) * vector.SIZE), STEP_BYTES):
        for offset in offsets:
            result = formula(*(f.let(vector.load(address, offset)) for address, _ in inputs))
            f.do(result.store(out.address, offset))
        for address, stride in inputs:
            f.advance(address, stride * step)
    f.set(count, count & (step - 1))


def _reduce(
    f: Function, formula: Formula, vector: type[Vector], operands: list[Operand], count: Int
) -> Vector:
    start, row, _ = operands
    total = _take(f, vector, start)
    with f.count(f.let(constant(0)), count):
        f.set(total, formula(total, _take(f, vector, row)))
    return total


def _reduce_eight_ways(
    f: Function, formula: Formula, vector: type[Vector], operands: list[Operand], count: Int
) -> Vector:
    """The order of NumPy's `pairwise_sum` and `loops_minmax`, which decides rounding and ties."""
    start, row, _ = operands
    total, done = _take(f, vector, row), f.let(constant(1))
    with f.when(count >= 8):
        running = [total, *(_take(f, vector, row) for _ in range(7))]
        f.set(done, 8)
        with f.count(done, count & -8, 8):
            for partial in running:
                f.set(partial, formula(partial, _take(f, vector, row)))
        for gap in (1, 2, 4):
            for i in range(0, 8, 2 * gap):
                f.set(running[i], formula(running[i], running[i + gap]))
    with f.count(done, count):
        f.set(total, formula(total, _take(f, vector, row)))
    return formula(_take(f, vector, start), total)
