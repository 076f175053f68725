"""Sends `np.dot` and `ndarray.dot` of float matrices to `@`.

Without BLAS the two add the same products in the same order, but `dot` makes one call for each
entry of its result, so it has no loop that could be replaced.
"""

from seedbook.kernel.speedups.internals import Array, Slot, dot_slots, number_slot, replacement
from seedbook.kernel.speedups.matmul import worth_tiling
from seedbook.kernel.speedups.vectors import Float32, Float64
from seedbook.kernel.speedups.wasm import Module, call_pointer, constant

# Below this many multiplications, `dot` is done before `@` has read its arguments.
FEWEST_PRODUCTS = 4096
# Of `@`, in CPython's `PyNumberMethods`.
MATMUL_POSITION = 34


def define(module: Module) -> None:
    function, method = dot_slots()
    _redirect(module, function, is_method=False)
    _redirect(module, method, is_method=True)


def _redirect(module: Module, slot: Slot, *, is_method: bool) -> None:
    f = replacement(module, slot, 4, returns=True)
    owner, arguments, count, keywords = f.parameters
    with f.when(count.differs(1 if is_method else 2) | keywords):
        f.hand_over(slot.value)

    first, second = arguments.word(0), arguments.word(1)
    operands = (owner, first) if is_method else (first, second)
    a, b = map(Array, operands)
    with f.when(a.is_plain & b.is_plain), f.when((a.ndim - 1 < 2) & (b.ndim - 1 < 2)):
        singles, doubles = (a.holds(v.CHAR) & b.holds(v.CHAR) for v in (Float32, Float64))
        n = f.let(a.length(a.ndim - 1))
        m = a.ndim.equals(2).choose(a.length(constant(0)), 1)
        p = b.ndim.equals(2).choose(b.length(b.ndim - 1), 1)
        fitting = n.equals(b.length(constant(0)))
        with f.when((singles | doubles) & fitting & worth_tiling(m, n, p, FEWEST_PRODUCTS)):
            f.give(call_pointer(number_slot(MATMUL_POSITION).value, *operands))
    f.hand_over(slot.value)
