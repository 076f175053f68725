"""`array[mask] = 0`, which is how scikit-learn takes the derivative of ReLU.

NumPy finds each run of the mask and copies into it. On a mask that looks random, the processor
guesses most of those branches wrong. This loop branches once for sixteen numbers.
"""

from seedbook.kernel.speedups.internals import (
    C_CONTIGUOUS,
    OWNS_DATA,
    Array,
    replacement,
    setitem_slot,
)
from seedbook.kernel.speedups.vectors import BYTES, VECTORS
from seedbook.kernel.speedups.wasm import Module, constant


def define(module: Module) -> None:
    slot = setitem_slot()
    f = replacement(module, slot, 3, returns=True)
    target, index, value = f.parameters
    array, mask = Array(target), Array(index)
    # CPython has a single 0, so its address identifies it.
    with f.when((value.equals(id(0)) & array.is_plain & mask.is_plain).equals(0)):
        f.hand_over(slot.value)

    # A mask that owns its data is too small for the array to be a view of it.
    suitable = f.let(
        array.is_writeable
        & array.has(C_CONTIGUOUS)
        & mask.has(C_CONTIGUOUS | OWNS_DATA)
        & mask.holds("?")
        & mask.ndim.equals(array.ndim)
    )
    size = mask.size_as_tail_of(f, array)
    for vector in VECTORS:
        with f.when(suitable & (size > 0) & array.holds(vector.CHAR)):
            numbers, flags = f.let(array.data), f.let(mask.data)
            end, groups_end = f.let(flags + size), f.let(flags + (size & -BYTES))
            with f.count(flags, groups_end, BYTES):
                with f.when(vector.load(flags).any_bit()):
                    for i in range(vector.SIZE):
                        keep = vector.where_false(flags, i * vector.LANES)
                        f.do((vector.load(numbers, i * BYTES) & keep).store(numbers, i * BYTES))
                f.advance(numbers, BYTES * vector.SIZE)
            with f.count(flags, end):
                with f.when(flags.byte()):
                    f.do(vector.zero().store_lane(0, numbers))
                f.advance(numbers, vector.SIZE)
            f.give(constant(0))
    f.hand_over(slot.value)
