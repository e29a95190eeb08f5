"""Asking the processor for a place in memory before it is needed. Random reads of a large table are slow without."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """array[place], of a contiguous array. It changes no result, and a place outside the array does no harm."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data, number = context.make_array(array)(context, builder, values[0]).data, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        # For reading, into every level of the cache, as data.
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(call, [address, number(0), number(3), number(1)])

    return types.void(array, types.int64), generate
