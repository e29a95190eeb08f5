"""Kernels that work on LANES source words at once.

A block is a [target words, LANES] array with a lane a source word. A sparse matrix times a block reads each
stored value once for all lanes, in a loop that vectorises.
"""

from typing import NamedTuple

import numpy as np

from adika.align.ttable import Table
from adika.support.jit import Array, inner, kernel

LANES = 64
# Smaller values add nothing in float32, and their products would be denormal, which is slow.
_NEGLIGIBLE = 1e-20


class Matrix(NamedTuple):
    """A Table in float32, as kernels take it: value[r, c] = CSR entry + rows[r] columns[c]."""

    starts: Array
    indices: Array
    values: Array
    rows: Array
    columns: Array


def as_matrix(table: Table) -> Matrix:
    sparse = table.sparse
    floats = (np.where(part < _NEGLIGIBLE, 0, part).astype(np.float32) for part in (sparse.data, *table[1:]))
    return Matrix(sparse.indptr.astype(np.int64), sparse.indices.astype(np.uint32), *floats)


@inner
def _project(weights: Array, block: Array, out: Array) -> None:
    """out[lane] = Σ_c weights[c] block[c, lane]"""
    out[:] = 0
    for c in range(len(weights)):
        weight = weights[c]
        for lane in range(LANES):
            out[lane] += weight * block[c, lane]


@inner
def _row_times(matrix: Matrix, row: int, block: Array, projected: Array, out: Array) -> None:
    """out[lane] += Σ_c matrix[row, c] block[c, lane], given `projected` = matrix.columns · block."""
    floor = matrix.rows[row]
    for lane in range(LANES):
        out[lane] += floor * projected[lane]
    at, stop = matrix.starts[row], matrix.starts[row + 1]
    indices, values = matrix.indices, matrix.values
    while at + 4 <= stop:
        a, b, c, d = (block[indices[at]], block[indices[at + 1]], block[indices[at + 2]], block[indices[at + 3]])
        u, v, w, x = values[at], values[at + 1], values[at + 2], values[at + 3]
        for lane in range(LANES):
            out[lane] += (u * a[lane] + v * b[lane]) + (w * c[lane] + x * d[lane])
        at += 4
    for rest in range(at, stop):
        a, u = block[indices[rest]], values[rest]
        for lane in range(LANES):
            out[lane] += u * a[lane]


@kernel
def add_product(matrix: Matrix, block: Array, out: Array) -> None:
    """out += matrix @ block"""
    projected = np.empty(LANES, np.float32)
    _project(matrix.columns, block, projected)
    for row in range(len(matrix.rows)):
        _row_times(matrix, row, block, projected, out[row])


@kernel
def dense_rows(table: Matrix, first: int) -> Array:
    """block[e, lane] = T[first + lane, e], and 0 in lanes past the last row."""
    lanes = min(LANES, len(table.rows) - first)
    block = np.zeros((len(table.columns), LANES), np.float32)
    floors = table.rows[first:]
    for e in range(len(table.columns)):
        for lane in range(lanes):
            block[e, lane] = floors[lane] * table.columns[e]
    for lane in range(lanes):
        for at in range(table.starts[first + lane], table.starts[first + lane + 1]):
            block[table.indices[at], lane] += table.values[at]
    return block


@kernel
def pair_probabilities(table: Matrix, context: Array, pairs: Matrix, first: int, out: Array) -> None:
    """out[entry] = Z[f1, f2] = Σ_e T[f2, e] context[e, f1 - first], for the block's entries of `pairs`."""
    projected = np.empty(LANES, np.float32)
    _project(table.columns, context, projected)
    z = np.empty((len(table.rows), LANES), np.float32)
    ready = np.zeros(len(table.rows), np.bool_)
    for f1 in range(first, min(first + LANES, len(pairs.rows))):
        for at in range(pairs.starts[f1], pairs.starts[f1 + 1]):
            f2 = pairs.indices[at]
            if not ready[f2]:
                z[f2, :] = 0
                _row_times(table, f2, context, projected, z[f2])
                ready[f2] = True
            out[at] = z[f2, f1 - first]


@kernel
def neighbour_sums(table: Matrix, ratios: Matrix, first: int) -> Array:
    """block[e, f1 - first] = Σ_f2 R[f1, f2] T[f2, e]"""
    start, stop = ratios.starts[first], ratios.starts[min(first + LANES, len(ratios.rows))]
    place = np.full(len(table.rows), -1, np.int64)
    weights = np.zeros((min(stop - start, len(table.rows)), LANES), np.float32)
    used, lane = 0, 0
    for at in range(start, stop):
        while at >= ratios.starts[first + lane + 1]:
            lane += 1
        f2 = ratios.indices[at]
        if place[f2] < 0:
            place[f2] = used
            used += 1
        weights[place[f2], lane] = ratios.values[at]
    block = np.zeros((len(table.columns), LANES), np.float32)
    floor = np.zeros(LANES, np.float32)
    for f2 in range(len(table.rows)):
        if place[f2] >= 0:
            _scatter_row(table, f2, weights[place[f2]], block, floor)
    for e in range(len(table.columns)):
        column = table.columns[e]
        for lane in range(LANES):
            block[e, lane] += column * floor[lane]
    return block


@inner
def _scatter_row(table: Matrix, row: int, weights: Array, block: Array, floor: Array) -> None:
    share = table.rows[row]
    for lane in range(LANES):
        floor[lane] += share * weights[lane]
    for at in range(table.starts[row], table.starts[row + 1]):
        into, value = block[table.indices[at]], table.values[at]
        for lane in range(LANES):
            into[lane] += value * weights[lane]
