"""Sparse matrices times blocks, which are dense arrays with LANES columns. Each value is read once for all of them."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from scipy.sparse import csr_array

from adika.support.arrays import aligned
from adika.support.jit import Array, inner, kernel
from adika.support.threads import spans

LANES = 64
# Smaller values add nothing in float32, and their products would be denormal, which is slow.
_NEGLIGIBLE = 1e-20


class Matrix(NamedTuple):
    """A CSR matrix in float32, as kernels take it."""

    starts: Array
    indices: Array
    values: Array


def narrowed(values: Array) -> Array:
    return np.where(values < _NEGLIGIBLE, 0, values).astype(np.float32)


def as_matrix(sparse: csr_array) -> Matrix:
    return Matrix(sparse.indptr.astype(np.int64), sparse.indices.astype(np.uint32), narrowed(sparse.data))


def new_block(rows: int) -> Array:
    return aligned((rows, LANES), np.float32)


def _row_loop(outward: bool) -> Any:
    """For each entry: `own` += value × block[index], or if `outward`, block[index] += value × `own`.

    `own` stays in registers, which the compiler would not see to.
    """

    def loop(_: Any, indices: Any, values: Any, block: Any, own: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
            places, factors, rows, row = (
                context.make_array(kind)(context, builder, given[at]) for at, kind in enumerate(signature.args)
            )
            vector, number = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
            first, home = (builder.bitcast(array.data, vector.as_pointer()) for array in (rows, row))
            held = cgutils.alloca_once_value(builder, builder.load(home, align=1))
            with cgutils.for_range(builder, places.nitems) as entry:
                index, value = (builder.load(builder.gep(array.data, [entry.index])) for array in (places, factors))
                other = builder.gep(first, [builder.zext(index, ir.IntType(64))])
                read, written = (held, other) if outward else (other, held)
                spread = builder.insert_element(ir.Constant(vector, None), value, number(0))
                spread = builder.shuffle_vector(spread, spread, ir.Constant(ir.VectorType(number, LANES), None))
                term = builder.fmul(spread, builder.load(read, align=1), flags=["contract"])
                builder.store(builder.fadd(builder.load(written, align=1), term, flags=["contract"]), written, align=1)
            builder.store(builder.load(held), home, align=1)

        return types.void(indices, values, block, own), generate

    return intrinsic(loop)


_inward, _outward = _row_loop(False), _row_loop(True)


@inner
def gather(matrix: Matrix, row: int, block: Array, sums: Array) -> None:
    """sums += matrix[row] @ block"""
    start, stop = matrix.starts[row], matrix.starts[row + 1]
    _inward(matrix.indices[start:stop], matrix.values[start:stop], block, sums)


@inner
def scatter(matrix: Matrix, row: int, block: Array, weights: Array) -> None:
    """block += outer(matrix[row], weights)"""
    start, stop = matrix.starts[row], matrix.starts[row + 1]
    _outward(matrix.indices[start:stop], matrix.values[start:stop], block, weights)


@inner
def entries_of(matrix: Matrix, row: int) -> range:
    return range(np.uint64(matrix.starts[row]), np.uint64(matrix.starts[row + 1]))


@kernel
def add_product(matrix: Matrix, block: Array, out: Array) -> None:
    """out += matrix @ block"""
    for row in range(len(matrix.starts) - 1):
        gather(matrix, row, block, out[row])


def product(matrix: Matrix, dense: Array) -> Array:
    """matrix @ dense"""
    block, sums = new_block(len(dense)), new_block(len(matrix.starts) - 1)
    found = np.empty((len(sums), dense.shape[1]), np.float32)
    for start, stop in spans(dense.shape[1], LANES):
        block[:, : stop - start], sums[:] = dense[:, start:stop], 0
        add_product(matrix, block, sums)
        found[:, start:stop] = sums[:, : stop - start]
    return found
