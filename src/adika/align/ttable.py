"""The translation table t, and its expected counts."""

from typing import Annotated, NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from adika.support.jit import Array, kernel


class Table(NamedTuple):
    """value[f, e] = sparse[f, e] + rows[f] columns[e], with a row a source word and a column a target word.

    The last column is NULL. The rank-one term is a floor: it keeps every pair alive without storing it.
    """

    sparse: Annotated[csr_array, "sparse"]
    rows: Annotated[Array, "rows"]
    columns: Annotated[Array, "columns"]

    @staticmethod
    def of(sparse: csr_array) -> "Table":
        return Table(sparse, np.zeros(sparse.shape[0]), np.zeros(sparse.shape[1]))

    @staticmethod
    def uniform(shape: tuple[int, int]) -> "Table":
        return Table(csr_array(shape), np.full(shape[0], 1 / max(shape[0], 1)), np.ones(shape[1]))

    def transposed(self) -> "Table":
        return Table(self.sparse.T.tocsr(), self.columns, self.rows)

    def row_totals(self) -> Array:
        return self.sparse.sum(axis=1) + self.rows * self.columns.sum()

    def column_totals(self) -> Array:
        return self.sparse.sum(axis=0) + self.columns * self.rows.sum()

    def scaled(self, factors: Array | float) -> "Table":
        """Multiply each column by its factor."""
        each = np.broadcast_to(factors, self.columns.shape)
        return Table(
            with_values(self.sparse, self.sparse.data * each[self.sparse.indices]), self.rows, self.columns * each
        )

    def normalised(self) -> "Table":
        """The M-step: t(f|e) = count(f, e) / count(e)."""
        totals = self.column_totals()
        return self.scaled(np.divide(1, totals, out=np.zeros_like(totals), where=totals > 1e-300))

    def plus(self, other: "Table") -> "Table":
        """The sum. If both have a floor, the new floor has the row and column totals of the two."""
        rows = self.rows * self.columns.sum() + other.rows * other.columns.sum()
        columns = self.columns * self.rows.sum() + other.columns * other.rows.sum()
        return Table(self.sparse + other.sparse, rows / (rows.sum() or 1), columns)

    def smoothed(self, extra: float, words: int) -> "Table":
        """t from these counts, with `extra` added to each pair of the first `words` source words."""
        rows = extra * (np.arange(len(self.rows)) < words)
        return self.plus(Table(csr_array(self.sparse.shape), rows, np.ones(len(self.columns)))).normalised()

    def at(self, pairs: csr_array) -> Array:
        """The values at the stored entries of `pairs`, in their order."""
        if np.shares_memory(self.sparse.indices, pairs.indices) and not self.rows.any():
            return self.sparse.data
        own = self.sparse.indptr, self.sparse.indices, self.sparse.data
        return _gather(*own, self.rows, self.columns, pairs.indptr, pairs.indices)


class Expectation(NamedTuple):
    counts: Table
    log_likelihood: float


class Step(Protocol):
    """An E-step. One that has parameters of its own besides t also updates them."""

    tokens: int

    def expect(self, table: Table) -> Expectation: ...


def with_values(pairs: csr_array, values: Array) -> csr_array:
    return csr_array((values, pairs.indices, pairs.indptr), pairs.shape)


@kernel
def _gather(
    starts: Array, targets: Array, values: Array, rows: Array, columns: Array, wanted_starts: Array, wanted: Array
) -> Array:
    found = np.empty(len(wanted))
    dense = np.zeros(len(columns))
    for f in range(len(rows)):
        for slot in range(starts[f], starts[f + 1]):
            dense[targets[slot]] = values[slot]
        for slot in range(wanted_starts[f], wanted_starts[f + 1]):
            found[slot] = dense[wanted[slot]] + rows[f] * columns[wanted[slot]]
        for slot in range(starts[f], starts[f + 1]):
            dense[targets[slot]] = 0
    return found
