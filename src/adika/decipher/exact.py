"""The E-step of Dou, Vaswani and Knight (2014), summed exactly: P(f1 f2) = Σ B[e1, e2] t(f1|e1) t(f2|e2)."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from adika.align.ttable import Expectation, Table, with_values
from adika.decipher.pairs import add_rows, neighbour_sums, pair_products, take_largest, turned_product
from adika.support.blocks import LANES, Matrix, add_product, as_matrix, narrowed, new_block
from adika.support.jit import Array
from adika.support.threads import ordered_map, spans

# The least Z, so that C / Z stays within float32.
_TINY = 1e-30
# A job has this many source words, and reuses its blocks.
_JOB = 16 * LANES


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


def _factors(table: Table, model: Table) -> tuple[csr_array, csr_array]:
    """Sparse X and Y with T Bᵀ = X Yᵀ. They have a column for each word that B has second, and one for each floor."""
    used = np.flatnonzero(np.bincount(model.sparse.indices, minlength=1))
    floor = table.sparse @ model.columns + table.rows * (table.columns * model.columns).sum()
    parts = (table.sparse, table.rows, floor), (model.sparse, model.sparse @ table.columns, model.rows)
    left, right = (hstack([own[:, used], csr_array(np.column_stack(rest))], "csr") for own, *rest in parts)
    return left, right


class ExactStep:
    """counts = T ⊙ Σ_types (R T Bᵀ + Rᵀ T B), where R = C / Z and Z = T B Tᵀ.

    Every pair gets some count. A row keeps its `top_k` largest and its entries in `keep`. The rest becomes
    a floor with the same row and column totals, so no pair is lost for good.
    """

    def __init__(self, channels: Sequence[Channel], keep: csr_array, top_k: int, threads: int) -> None:
        self._channels, self._keep, self._top_k, self._threads = channels, as_matrix(keep), top_k, threads
        self._jobs = [range(*span, LANES) for span in spans(keep.shape[0], _JOB)]
        self.tokens = 2 * int(sum(channel.counts.sum() for channel in channels))

    def _pair_probabilities(self, table: Table, factors: Sequence[tuple[csr_array, csr_array]]) -> list[Array]:
        """For each type, Z = T Y Xᵀ at the entries of C."""
        sparse, columns = as_matrix(table.sparse), narrowed(table.columns)
        rows = np.pad(narrowed(table.rows), (0, LANES))
        terms = [
            (as_matrix(left), as_matrix(right.T.tocsr()), as_matrix(counts), np.empty(counts.nnz))
            for (left, right), (counts, _) in zip(factors, self._channels, strict=True)
        ]

        def job(firsts: range) -> None:
            block, context = new_block(len(columns)), new_block(len(columns) + 2)
            for first in firsts:
                add_rows(sparse, first, np.outer(columns, rows[first : first + LANES], block))
                for left, turned, pairs, z in terms:
                    context[: len(turned.starts) - 1] = 0
                    add_product(turned, block, context)
                    pair_products(left, context, pairs, first, z)

        list(ordered_map(job, self._jobs, self._threads))
        return [np.maximum(z, _TINY) for *_, z in terms]

    def _job_counts(
        self, table: tuple[Matrix, Array, Array], terms: Sequence[tuple[Matrix, Matrix, Matrix, int]], firsts: range
    ) -> list[tuple[csr_array, Array, Array]]:
        """Each block's kept counts, and the row and column totals of the others."""
        height, width, found = len(table[1]), len(table[2]), []
        gradient, sums, place = new_block(width), new_block(width + 2), max(width - self._top_k, 0)
        for first in firsts:
            gradient[:] = 0
            for ratios, left, right, size in terms:
                sums[:size] = 0
                neighbour_sums(left, ratios, first, sums)
                add_product(right, sums, gradient)
            counts, ranked = (
                own.ravel()[: LANES * width].reshape(LANES, -1)[: height - first] for own in (sums, gradient)
            )
            turned_product(gradient, *table, first, counts)
            ranked[:] = counts
            ranked.partition(place)
            starts, indices, values = take_largest(counts, np.maximum(ranked[:, place], _TINY), self._keep, first)
            kept = csr_array((values.astype(float), indices.astype(np.int32), starts.astype(np.int32)), counts.shape)
            found.append((kept, counts.sum(axis=1), counts.sum(axis=0)))
        return found

    def expect(self, table: Table) -> Expectation:
        factors = [_factors(table, model) for _, model in self._channels]
        log_likelihood, terms = 0.0, []
        for (counts, model), own, z in zip(
            self._channels, factors, self._pair_probabilities(table, factors), strict=True
        ):
            log_likelihood += float((counts.data * np.log(z)).sum())
            ratios = with_values(counts, counts.data / z)
            for parts in ((ratios, *own), (ratios.T.tocsr(), *_factors(table, model.transposed()))):
                terms.append((as_matrix(parts[0]), as_matrix(parts[1]), as_matrix(parts[2]), parts[1].shape[1]))
        whole = as_matrix(table.sparse), narrowed(table.rows), narrowed(table.columns)
        jobs = ordered_map(partial(self._job_counts, whole, terms), self._jobs, self._threads)
        return Expectation(stack_counts(chain.from_iterable(jobs), len(table.columns)), log_likelihood)
