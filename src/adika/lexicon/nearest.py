"""Each word's nearest words, by shared runs of letters or by vectors."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array

from adika.support.arrays import offsets_of, rows_of
from adika.support.jit import Array, inner, kernel
from adika.support.products import COLUMNS, Linear
from adika.support.threads import spans

_STRETCH, _QUERIES = 32, 64


class Nearest(NamedTuple):
    """[words, count] each, the nearest first. Where there are too few, the rest are word 0 with a score of -inf."""

    words: Array
    scores: Array

    def matrix(self, weights: Array, columns: int) -> csr_array:
        found = weights > 0
        return coo_array((weights[found], (found.nonzero()[0], self.words[found])), (len(found), columns)).tocsr()


@inner
def _offer(word: int, score: float, words: Array, scores: Array) -> None:
    place = len(scores) - 1
    while place and score > scores[place - 1]:
        words[place], scores[place] = words[place - 1], scores[place - 1]
        place -= 1
    words[place], scores[place] = word, score


@kernel
def _none(rows: int, count: int) -> Nearest:
    return Nearest(np.zeros((rows, count), np.int32), np.full((rows, count), -np.inf, np.float32))


@kernel
def _largest(starts: Array, columns: Array, values: Array, bonus: Array, count: int) -> Nearest:
    """Each row's largest values, with its column's bonus added to each. No `columns` means that rows are full."""
    found = _none(len(starts) - 1, count)
    for row in range(len(starts) - 1):
        words, scores = found.words[row], found.scores[row]
        for place in range(starts[row], starts[row + 1]):
            word = columns[place] if len(columns) else place - starts[row]
            if values[place] + bonus[word] > scores[count - 1]:
                _offer(word, values[place] + bonus[word], words, scores)
    return found


def largest(scores: Array | csr_array, bonus: Array, count: int) -> Nearest:
    bonus = bonus.astype(np.float32)
    if isinstance(scores, np.ndarray):
        starts = np.arange(len(scores) + 1) * scores.shape[1]
        return _largest(starts, np.empty(0, np.int32), scores.ravel(), bonus, count)
    return _largest(*_parts(scores), bonus, count)


@inner
def _scan(values: Array, bonus: Array, zeros: bool, words: Array, scores: Array) -> None:
    """Keep the largest values, with their bonus. Few stretches have any, and those are told by vector comparisons."""
    least = scores[len(scores) - 1]
    for first in range(0, len(values), _STRETCH):
        hits = np.int32(0)
        for step in range(_STRETCH):
            at = np.uint64(first + step)
            hits = np.int32(hits + ((values[at] + bonus[at] > least) & (zeros | (values[at] != 0))))
        for word in range(first, first + _STRETCH * (hits > 0)):
            if values[word] + bonus[word] > least and (zeros or values[word] != 0):
                _offer(word, values[word] + bonus[word], words, scores)
                least = scores[len(scores) - 1]


@kernel
def _nearest_dense(products: Array, bonus: Array, count: int) -> Nearest:
    found = _none(len(products), count)
    for row in range(len(products)):
        _scan(products[row], bonus, True, found.words[row], found.scores[row])
    return found


@kernel
def _nearest_sparse(queries: tuple[Array, ...], turned: tuple[Array, ...], bonus: Array, count: int) -> Nearest:
    """Each is a CSR matrix's starts, columns and values. A word that shares nothing with a query is not near it."""
    (starts, runs, weights), (firsts, holders, values) = queries, turned
    found = _none(len(starts) - 1, count)
    sums = np.zeros(len(bonus), np.float32)
    for row in range(len(starts) - 1):
        for place in range(starts[row], starts[row + 1]):
            own, weight = slice(firsts[runs[place]], firsts[runs[place] + 1]), weights[place]
            theirs, shares = holders[own], values[own]
            for other in range(len(theirs)):
                sums[np.uint32(theirs[other])] += weight * shares[other]
        _scan(sums, bonus, False, found.words[row], found.scores[row])
        sums[:] = 0
    return found


def _parts(matrix: csr_array) -> tuple[Array, Array, Array]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32)


class Neighbours:
    """Some words, to be searched by the product of their rows with a query's, plus each one's bonus.

    Dense rows are multiplied in 8 bits, so a cosine is within about 0.002.
    """

    def __init__(self, rows: Array | csr_array, bonus: Array | float = 0) -> None:
        self._rows = Linear(rows) if isinstance(rows, np.ndarray) else _parts(rows.T.tocsr())
        self._bonus = np.full(-(-rows.shape[0] // COLUMNS) * COLUMNS, -np.inf, np.float32)
        self._bonus[: rows.shape[0]] = bonus

    def nearest(self, queries: Any, count: int) -> Nearest:
        if not isinstance(self._rows, Linear):
            return _nearest_sparse(_parts(queries), self._rows, self._bonus, count)
        chunks = spans(len(queries), _QUERIES) or [(0, 0)]
        parts = (_nearest_dense(self._rows(queries[slice(*span)]), self._bonus, count) for span in chunks)
        return Nearest(*map(np.concatenate, zip(*parts, strict=True)))


def letter_runs(words: Sequence[str], lengths: range) -> csr_array:
    """A unit row for each word, over its runs of letters. A rare run weighs more."""
    number: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    runs = [
        {number[word[start : start + size]] for size in lengths for start in range(len(word) - size + 1)}
        for word in (f" {word[:30]} " for word in words)
    ]
    columns = np.fromiter(itertools.chain.from_iterable(runs), np.int32)
    rows = rows_of(offsets_of(np.array(list(map(len, runs)), np.int64)))
    weights = np.log(1 + len(words) / np.bincount(columns)[columns])
    matrix = coo_array((weights, (rows, columns)), (len(words), len(number))).tocsr()
    sizes = np.maximum(np.bincount(rows, weights**2, len(words)), 1e-12) ** 0.5
    return (diags_array(1 / sizes) @ matrix).astype(np.float32).tocsr()
