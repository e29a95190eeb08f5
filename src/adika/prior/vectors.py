"""Word vectors from each language's own text, and the map that brings the two languages into one space."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh, qr, svd
from scipy.sparse import coo_array, csr_array

from adika.corpus.text import Text
from adika.support.arrays import rows_of
from adika.support.jit import Array
from adika.support.threads import spans

WINDOW, SIZE = 4, 300
# The commonest words that get a vector, if they occur this often, and those that serve as contexts.
_WORDS, _LEAST, _CONTEXTS = 60_000, 3, 15_000
# The commonest words of each language, among which the map finds further pairs to learn from.
_COMMON = 6000
_ROUNDS = 3
_RIDGE = 0.3
_NEIGHBOURS = 10


class Space(NamedTuple):
    """Unit vectors for each language's commonest words, and each one's mean cosine with its nearest in the other."""

    source: Array
    target: Array
    source_crowding: Array
    target_crowding: Array

    def of_source(self, words: Array) -> Array:
        """Their vectors, with zeros for a word that has none."""
        return self.source.take(words, axis=0, mode="clip") * (words < len(self.source))[:, None]


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def association(text: Text, words: int) -> csr_array:
    """Positive pointwise mutual information of the commonest words with those near them."""
    shape, sentence = (words, min(words, _CONTEXTS)), rows_of(text.offsets)
    counts = csr_array(shape, dtype=np.float32)
    for distance in range(1, WINDOW + 1):
        inside = sentence[distance:] == sentence[:-distance]
        left, right = text.ids[:-distance][inside], text.ids[distance:][inside]
        for word, context in ((left, right), (right, left)):
            known = (word < shape[0]) & (context < shape[1])
            weights = np.full(known.sum(), (WINDOW + 1 - distance) / WINDOW, np.float32)
            counts += coo_array((weights, (word[known], context[known])), shape).tocsr()
    # The power keeps rare contexts from scoring highest.
    contexts = counts.sum(axis=0) ** 0.75
    expected = counts.sum(axis=1)[rows_of(counts.indptr)] * contexts[counts.indices] / (contexts.sum() or 1)
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    counts.eliminate_zeros()
    return counts


def word_vectors(text: Text) -> Array:
    """A row for each of the text's commonest words, as U √Σ of a randomised truncated SVD."""
    words = min(int((text.counts >= _LEAST).sum()), _WORDS)
    matrix = association(text, words)
    vectors = np.zeros((words, SIZE), np.float32)
    if matrix.nnz:
        basis = np.random.default_rng(0).standard_normal((matrix.shape[1], SIZE + 30), np.float32)
        for _ in range(2):
            basis = qr(matrix.T @ (matrix @ basis), mode="economic")[0]
        projected = matrix @ basis
        squares, axes = (part[..., ::-1][..., :SIZE] for part in eigh(projected.T @ projected))
        vectors[:, : len(squares)] = projected @ axes * np.maximum(squares, 1e-6 * squares[0]) ** -0.25
        vectors = unit(vectors)
        vectors = unit(vectors - vectors.mean(axis=0))
    return vectors


def _crowding(vectors: Array, others: Array) -> Array:
    count = min(_NEIGHBOURS, len(others))
    parts = (np.partition(vectors[a:b] @ others.T, -count)[:, -count:] for a, b in spans(len(vectors), 1024))
    return np.concatenate([part.mean(axis=1) for part in parts])


def _mapped(source: Array, target: Array, pairs: Array, whiten: bool) -> tuple[Array, Array]:
    """Turn both sides so that the pairs face each other, and stretch the axes on which they agree best."""
    sides, maps = (source[pairs[0]], target[pairs[1]]), []
    for side in sides:
        squares, axes = eigh(side.T @ side)
        maps.append(axes * (squares + _RIDGE * squares.mean() + 1e-6) ** (-0.5 * whiten))
    left, agreement, right = svd((sides[0] @ maps[0]).T @ (sides[1] @ maps[1]))
    stretch = agreement ** (1.0 * whiten)
    return unit(source @ (maps[0] @ left * stretch)), unit(target @ (maps[1] @ right.T * stretch))


def _mutual(source: Array, target: Array) -> Array:
    """The pairs of words that are each other's nearest, once crowded words are marked down."""
    scores = source @ target.T
    count = min(_NEIGHBOURS, *scores.shape)
    rows = np.partition(scores, -count, axis=1)[:, -count:].mean(axis=1)
    scores -= _crowding(target, source) / 2
    scores -= rows[:, None] / 2
    best = scores.argmax(axis=1)
    mutual = np.flatnonzero(scores[np.arange(len(best)), best] >= scores.max(axis=0)[best])
    return np.stack([mutual, best[mutual]])


def shared_space(source: Array, target: Array, known: Array) -> Space:
    """`known` is [2, pairs]: rows of the two sides that translate each other."""
    pairs = known
    for _ in range(_ROUNDS):
        found = _mutual(*(side[:_COMMON] for side in _mapped(source, target, pairs, pairs.shape[1] > 5 * SIZE)))
        pairs = np.hstack([known, found[:, ~np.isin(found[0], known[0])]])
    source, target = _mapped(source, target, pairs, True)
    return Space(source, target, _crowding(source, target[:_COMMON]), _crowding(target, source[:_COMMON]))
