"""The exact E-step's kernels. A block has a row for each target word, and a lane for each of some source words."""

import numpy as np

from adika.support.blocks import LANES, Matrix, entries_of, gather, scatter
from adika.support.jit import Array, kernel

# A word that so few lanes need is worked on lane by lane, which reads less of a block.
_FEW = 2
_TILE = 64


@kernel
def add_rows(matrix: Matrix, first: int, block: Array) -> None:
    """block[e, lane] += matrix[first + lane, e]"""
    for lane in range(min(LANES, len(matrix.starts) - 1 - first)):
        for at in entries_of(matrix, first + lane):
            block[matrix.indices[at], lane] += matrix.values[at]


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
        if starts[f2 + 1] - starts[f2] > _FEW:
            sums[:] = 0
            gather(table, f2, block, sums)
            for place in range(starts[f2], starts[f2 + 1]):
                out[entries[place]] = sums[lanes[place]]
            continue
        for place in range(starts[f2], starts[f2 + 1]):
            total, lane = np.float32(0), np.uint64(lanes[place])
            for at in entries_of(table, f2):
                total += table.values[at] * block[table.indices[at], lane]
            out[entries[place]] = total


@kernel
def neighbour_sums(table: Matrix, ratios: Matrix, first: int, block: Array) -> None:
    """block[e, f1 - first] += Σ_f2 ratios[f1, f2] table[f2, e]"""
    (entries, lanes, starts), weights = _by_column(ratios, first), np.zeros(LANES, np.float32)
    for f2 in range(len(table.starts) - 1):
        if starts[f2 + 1] - starts[f2] > _FEW:
            weights[:] = 0
            for place in range(starts[f2], starts[f2 + 1]):
                weights[lanes[place]] = ratios.values[entries[place]]
            scatter(table, f2, block, weights)
            continue
        for place in range(starts[f2], starts[f2 + 1]):
            weight, lane = ratios.values[entries[place]], np.uint64(lanes[place])
            for at in entries_of(table, f2):
                block[table.indices[at], lane] += weight * table.values[at]


@kernel
def turned_product(block: Array, table: Matrix, rows: Array, columns: Array, first: int, out: Array) -> None:
    """out[lane, e] = block[e, lane] (table[f, e] + rows[f] columns[e]), where f = first + lane."""
    for start in range(0, len(columns), _TILE):
        for lane in range(len(out)):
            into, floor = out[lane], rows[first + lane]
            for e in range(np.uint64(start), np.uint64(min(start + _TILE, len(columns)))):
                into[e] = block[e, lane] * (floor * columns[e])
    for lane in range(len(out)):
        for at in entries_of(table, first + lane):
            out[lane, table.indices[at]] += block[table.indices[at], lane] * table.values[at]


@kernel
def take_largest(counts: Array, least: Array, keep: Matrix, first: int) -> Matrix:
    """Move out of each row its counts of at least `least`, and those that `keep` has."""
    starts, wanted = np.zeros(len(counts) + 1, np.int64), np.zeros(counts.shape[1], np.bool_)
    indices, values, size = np.empty(counts.size, np.uint32), np.empty(counts.size, np.float32), 0
    for lane in range(len(counts)):
        row, bar = counts[lane], least[lane]
        for e in range(len(row)):
            wanted[e] = row[e] >= bar
        for at in range(keep.starts[first + lane], keep.starts[first + lane + 1]):
            wanted[keep.indices[at]] = True
        for e in range(len(row)):
            indices[np.uint64(size)] = e
            size += wanted[e]
        for at in range(starts[lane], size):
            values[at], row[indices[at]] = row[indices[at]], 0
        starts[lane + 1] = size
    return Matrix(starts, indices[:size].copy(), values[:size].copy())
