"""Each word's nearest words, by shared runs of letters or by vectors."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array

from adika.support.arrays import offsets_of, rows_of
from adika.support.jit import Array, inner, kernel
from adika.support.threads import ordered_map, spans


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
def _largest(starts: Array, columns: Array, values: Array, bonus: Array, count: int) -> Nearest:
    """Each row's largest values, with its column's bonus added to each. No `columns` means that rows are full."""
    found = Nearest(
        np.zeros((len(starts) - 1, count), np.int32), np.full((len(starts) - 1, count), -np.inf, np.float32)
    )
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
    return _largest(
        scores.indptr.astype(np.int64), scores.indices.astype(np.int32), scores.data.astype(np.float32), bonus, count
    )


def nearest(queries: Array | csr_array, others: Array | csr_array, bonus: Array, count: int, threads: int) -> Nearest:
    """By the product of their rows, plus each other word's bonus."""
    turned = others.T if isinstance(others, np.ndarray) else others.T.tocsr()
    chunks = spans(queries.shape[0], 512) or [(0, 0)]
    parts = ordered_map(lambda span: largest(queries[slice(*span)] @ turned, bonus, count), chunks, threads)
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
    return (diags_array(np.maximum(np.bincount(rows, weights**2, len(words)), 1e-12) ** -0.5) @ matrix).astype(
        np.float32
    )
