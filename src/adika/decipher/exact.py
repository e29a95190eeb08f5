"""The E-step of Dou, Vaswani and Knight (2014), summed exactly: P(f1 f2) = Σ B[e1, e2] t(f1|e1) t(f2|e2)."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from adika.align.ttable import Expectation, Table, with_values
from adika.decipher.blocks import LANES, Matrix, add_product, as_matrix, dense_rows, neighbour_sums, pair_probabilities
from adika.support.jit import Array
from adika.support.threads import ordered_map

# The least Z, so that C / Z stays within float32.
_TINY = 1e-30


class Channel(NamedTuple):
    """One type of bigram: its counts C in the source language, and its model B in the target language."""

    counts: csr_array
    model: Table


def stack_counts(blocks: Iterable[tuple[csr_array, Array, Array]], width: int) -> Table:
    """Join blocks of rows, each given as its kept counts and the row and column totals of the others."""
    kept, row_rests, column_rest = [], [], np.zeros(width)
    for sparse, rows, columns in blocks:
        kept.append(sparse)
        row_rests.append(rows)
        column_rest += columns
    row_rest = np.concatenate(row_rests, dtype=float)
    return Table(vstack(kept, "csr"), row_rest / (row_rest.sum() or 1), column_rest)


class ExactStep:
    """counts = T ⊙ Σ_types (R T Bᵀ + Rᵀ T B), where R = C / Z and Z = T B Tᵀ.

    Every pair gets some count. A row keeps its `top_k` largest and its entries in `keep`. The rest becomes
    a floor with the same row and column totals, so no pair is lost for good.
    """

    def __init__(self, channels: Sequence[Channel], keep: csr_array, top_k: int, threads: int) -> None:
        self._counts = [channel.counts for channel in channels]
        self._models = [(as_matrix(model), as_matrix(model.transposed())) for _, model in channels]
        self._keep, self._top_k, self._threads = keep, top_k, threads
        self._blocks = range(0, keep.shape[0], LANES)
        self.tokens = 2 * int(sum(counts.sum() for counts in self._counts))

    def _pair_probabilities(self, table: Matrix, counts: csr_array, transposed: Matrix) -> Array:
        pairs = as_matrix(Table.of(counts))
        z = np.empty(counts.nnz)

        def block(first: int) -> None:
            rows = dense_rows(table, first)
            context = np.zeros_like(rows)
            add_product(transposed, rows, context)
            pair_probabilities(table, context, pairs, first, z)

        list(ordered_map(block, self._blocks, self._threads))
        return np.maximum(z, _TINY)

    def _block_counts(
        self, table: Matrix, terms: Sequence[tuple[Matrix, Matrix]], first: int
    ) -> tuple[csr_array, Array, Array]:
        """The block's kept counts, and the row and column totals of the others."""
        gradient = np.zeros((len(table.columns), LANES), np.float32)
        for ratios, model in terms:
            add_product(model, neighbour_sums(table, ratios, first), gradient)
        gradient *= dense_rows(table, first)
        counts = np.ascontiguousarray(gradient.T[: len(table.rows) - first])
        place = max(counts.shape[1] - self._top_k, 0)
        least = np.partition(counts, place, axis=1)[:, place, None]
        kept = counts >= np.maximum(least, _TINY)
        kept[self._keep[first : first + LANES].tocoo().coords] = True
        rows, columns = np.divmod(np.flatnonzero(kept), kept.shape[1])
        sparse = coo_array((counts[rows, columns].astype(float), (rows, columns)), counts.shape).tocsr()
        counts[rows, columns] = 0
        return sparse, counts.sum(axis=1), counts.sum(axis=0)

    def expect(self, table: Table) -> Expectation:
        matrix = as_matrix(table)
        log_likelihood = 0.0
        terms = []
        for counts, (model, transposed) in zip(self._counts, self._models, strict=True):
            z = self._pair_probabilities(matrix, counts, transposed)
            log_likelihood += float((counts.data * np.log(z)).sum())
            ratios = Table.of(with_values(counts, counts.data / z))
            terms += [(as_matrix(ratios), model), (as_matrix(ratios.transposed()), transposed)]
        blocks = ordered_map(partial(self._block_counts, matrix, terms), self._blocks, self._threads)
        return Expectation(stack_counts(blocks, len(matrix.columns)), log_likelihood)
