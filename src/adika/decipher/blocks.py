"""Kernels that work on LANES source words at once.

A block is a [target words, LANES] array with a lane a source word. A sparse matrix times a block reads each
stored value once for all lanes.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from scipy.sparse import csr_array

from adika.support.arrays import aligned
from adika.support.jit import Array, inner, kernel

LANES = 64
# A word that so few lanes need is worked on lane by lane, which reads less of a block.
_FEW = 2
# Smaller values add nothing in float32, and their products would be denormal, which is slow.
_NEGLIGIBLE = 1e-20
_TILE = 64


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


def _row_loop(scatter: bool) -> Any:
    """For each entry: `own` += value × block[index], or if `scatter`, block[index] += value × `own`.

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
                read, written = (held, other) if scatter else (other, held)
                spread = builder.insert_element(ir.Constant(vector, None), value, number(0))
                spread = builder.shuffle_vector(spread, spread, ir.Constant(ir.VectorType(number, LANES), None))
                term = builder.fmul(spread, builder.load(read, align=1), flags=["contract"])
                builder.store(builder.fadd(builder.load(written, align=1), term, flags=["contract"]), written, align=1)
            builder.store(builder.load(held), home, align=1)

        return types.void(indices, values, block, own), generate

    return intrinsic(loop)


_gather, _scatter = _row_loop(False), _row_loop(True)


@inner
def _row(matrix: Matrix, row: int) -> tuple[Array, Array]:
    start, stop = matrix.starts[row], matrix.starts[row + 1]
    return matrix.indices[start:stop], matrix.values[start:stop]


@kernel
def add_product(matrix: Matrix, block: Array, out: Array) -> None:
    """out += matrix @ block"""
    for row in range(len(matrix.starts) - 1):
        indices, values = _row(matrix, row)
        _gather(indices, values, block, out[row])


@kernel
def add_rows(matrix: Matrix, first: int, block: Array) -> None:
    """block[e, lane] += matrix[first + lane, e]"""
    for lane in range(min(LANES, len(matrix.starts) - 1 - first)):
        indices, values = _row(matrix, first + lane)
        for at in range(len(indices)):
            block[indices[at], lane] += values[at]


@kernel
def _by_column(pairs: Matrix, first: int) -> tuple[Array, Array, Array]:
    """The entries of the block's rows, in the order of their columns; each one's lane; and where each column starts."""
    start, stop = pairs.starts[first], pairs.starts[min(first + LANES, len(pairs.starts) - 1)]
    starts = np.zeros(len(pairs.starts) + 1, np.int64)
    for at in range(start, stop):
        starts[pairs.indices[at] + 2] += 1
    for column in range(2, len(starts)):
        starts[column] += starts[column - 1]
    entries, lanes, lane = np.empty(stop - start, np.int64), np.empty(stop - start, np.int64), 0
    for at in range(start, stop):
        while at >= pairs.starts[first + lane + 1]:
            lane += 1
        place = starts[pairs.indices[at] + 1]
        entries[place], lanes[place], starts[pairs.indices[at] + 1] = at, lane, place + 1
    return entries, lanes, starts


@kernel
def pair_products(table: Matrix, block: Array, pairs: Matrix, first: int, out: Array) -> None:
    """out[entry] = Σ_e table[f2, e] block[e, f1 - first], for each entry f1, f2 in the block's rows of `pairs`."""
    (entries, lanes, starts), sums = _by_column(pairs, first), np.empty(LANES, np.float32)
    for f2 in range(len(table.starts) - 1):
        indices, values = _row(table, f2)
        if many := starts[f2 + 1] - starts[f2] > _FEW:
            sums[:] = 0
            _gather(indices, values, block, sums)
        for place in range(starts[f2], starts[f2 + 1]):
            lane = np.uint64(lanes[place])
            total = sums[lane] if many else np.float32(0)
            for at in range(0 if many else len(indices)):
                total += values[at] * block[indices[at], lane]
            out[entries[place]] = total


@kernel
def neighbour_sums(table: Matrix, ratios: Matrix, first: int, block: Array) -> None:
    """block[e, f1 - first] += Σ_f2 ratios[f1, f2] table[f2, e]"""
    (entries, lanes, starts), weights = _by_column(ratios, first), np.zeros(LANES, np.float32)
    for f2 in range(len(table.starts) - 1):
        (indices, values), many = _row(table, f2), starts[f2 + 1] - starts[f2] > _FEW
        for place in range(starts[f2], starts[f2 + 1]):
            lane, weight = np.uint64(lanes[place]), ratios.values[entries[place]]
            weights[lane] = weight * np.float32(many)
            for at in range(0 if many else len(indices)):
                block[indices[at], lane] += weight * values[at]
        if many:
            _scatter(indices, values, block, weights)
            weights[:] = 0


@kernel
def turned_product(block: Array, table: Matrix, rows: Array, columns: Array, first: int, out: Array) -> None:
    """out[lane, e] = block[e, lane] (table[f, e] + rows[f] columns[e]), where f = first + lane."""
    for start in range(0, len(columns), _TILE):
        for lane in range(len(out)):
            into, floor = out[lane], rows[first + lane]
            for e in range(np.uint64(start), np.uint64(min(start + _TILE, len(columns)))):
                into[e] = block[e, lane] * (floor * columns[e])
    for lane in range(len(out)):
        indices, values = _row(table, first + lane)
        for at in range(len(indices)):
            out[lane, indices[at]] += block[indices[at], lane] * values[at]
