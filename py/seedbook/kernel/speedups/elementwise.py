"""Loops for arithmetic on contiguous arrays and scalars: an optimiser's steps, and ReLU.

Other strides go to the stock loop, and so do reductions, whose order decides their rounding.
WebAssembly has no floating-point flags, so there are no warnings to keep.
"""

import operator
from collections.abc import Callable

import numpy as np

from seedbook.kernel.speedups.internals import loop_slot, replacement
from seedbook.kernel.speedups.vectors import BYTES, Vector
from seedbook.kernel.speedups.wasm import Module

# On a tie, such as 0.0 with -0.0, NumPy's maximum and minimum keep the first. NaN always wins.
FORMULAS: dict[np.ufunc, Callable[..., Vector]] = {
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


def define(module: Module, vector: type[Vector], scratch: int) -> None:
    for ufunc in FORMULAS:
        _loop(module, ufunc, vector, scratch)


def _loop(module: Module, ufunc: np.ufunc, vector: type[Vector], scratch: int) -> None:
    slot = loop_slot(ufunc, vector.CHAR)
    f = replacement(module, slot, 4)
    pointers, sizes, strides, _ = f.parameters
    with f.when(strides.word(ufunc.nin).differs(vector.SIZE)):
        f.hand_over(slot.value)

    out, length = f.let(pointers.word(ufunc.nin)), f.let(sizes.word(0) * vector.SIZE)
    inputs = [(f.let(pointers.word(i)), f.let(strides.word(i))) for i in range(ufunc.nin)]
    for i, (source, stride) in enumerate(inputs):
        # An input that earlier outputs overwrite, as in `accumulate`, must be read one by one.
        contiguous = stride.equals(vector.SIZE) & (out - source - 1 >= length - 1)
        scalar = stride.equals(0) & (source - out >= length)
        with f.when((contiguous | scalar).equals(0)):
            f.hand_over(slot.value)
        # A scalar becomes a short array that the loop never moves along.
        with f.when(stride.equals(0)):
            copies = f.let(vector.splat(source))
            f.set(source, scratch + i * STEP_BYTES)
            for offset in range(0, STEP_BYTES, BYTES):
                f.do(copies.store(source, offset))

    formula = FORMULAS[ufunc]
    end, steps_end = f.let(out + length), f.let(out + (length & -STEP_BYTES))
    with f.count(out, steps_end, STEP_BYTES):
        for offset in range(0, STEP_BYTES, BYTES):
            result = formula(*(f.let(vector.load(source, offset)) for source, _ in inputs))
            f.do(result.store(out, offset))
        for source, stride in inputs:
            f.advance(source, stride * (STEP_BYTES // vector.SIZE))
    with f.count(out, end, vector.SIZE):
        f.do(formula(*(f.let(vector.splat(source)) for source, _ in inputs)).store_lane(0, out))
        for source, stride in inputs:
            f.advance(source, stride)
