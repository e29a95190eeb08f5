"""Sums of short rows, held in vector registers. The compiler's own vectoriser pays only on long ones."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from adika.support.jit import Array, inner

LANES = 16


@intrinsic  # type: ignore[untyped-decorator]
def _sum_rows(_: Any, out: Any, at: Any, weights: Any, data: Any, start: Any, step: Any) -> Any:
    """out[at : at + LANES] = Σ_n weights[n] data[start + n step :][:LANES]. Only `weights` may be strided."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        into, factors, rows = (
            context.make_array(signature.args[place])(context, builder, values[place]) for place in (0, 2, 3)
        )
        vector = ir.VectorType(context.get_value_type(out.dtype), LANES)
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)

        def lanes(array: Any, place: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [place]), vector.as_pointer())

        total = cgutils.alloca_once_value(builder, ir.Constant(vector, None))
        with cgutils.for_range(builder, factors.nitems) as loop:
            weight = builder.load(cgutils.get_item_pointer(context, builder, weights, factors, [loop.index]))
            spread = builder.insert_element(ir.Constant(vector, None), weight, ir.IntType(32)(0))
            row = builder.load(lanes(rows, builder.add(values[4], builder.mul(loop.index, values[5]))), align=1)
            term = builder.fmul(builder.shuffle_vector(spread, spread, first_lane), row, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        builder.store(builder.load(total), lanes(into, values[1]), align=1)

    return types.void(out, types.int64, weights, data, types.int64, types.int64), generate


@inner
def sum_rows(out: Array, count: int, weights: Array, data: Array, start: int, step: int) -> None:
    """out[k] = Σ_n weights[n] data[start + n step + k], for k below `count`.

    Up to LANES - 1 further places are read and written, so `out` and `data` need that much room to spare.
    """
    for at in range(0, count, LANES):
        _sum_rows(out, at, weights, data, start + at, step)
