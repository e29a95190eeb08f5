"""Word vectors by SVD of PPMI (Levy, Goldberg and Dagan 2015), and a map of two languages into one space.

The map is Procrustes with whitening and self-learning (Artetxe, Labaka and Agirre 2018). Words are compared by CSLS
(Conneau et al. 2018): their cosine, less the mean of their two hubness terms.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh, qr, svd
from scipy.sparse import csr_array

from adika.lexicon.contexts import Window, context_counts
from adika.lexicon.nearest import Neighbours
from adika.support.arrays import rows_of, unit
from adika.support.blocks import as_matrix, product
from adika.support.jit import Array
from adika.text.arrays import Text

# The next words tell what kind of word it is, and the farther ones what it is about. Each has this many dimensions.
_WINDOWS = {Window(2, sided=True): 200, Window(15, crosses=True): 300}
SIZE = 300
# The commonest words that get a vector, if they occur this often, and those that serve as contexts.
_WORDS, _LEAST, _CONTEXTS = 60_000, 3, 15_000
# The commonest words of each language, among which the map finds further pairs to learn from.
_COMMON = 6000
_RIDGE = 1.0
_NEIGHBOURS = 10


class Space(NamedTuple):
    """Unit vectors for each language's commonest words, and hubness: the mean cosine with the other's nearest."""

    source: Array
    target: Array
    source_hubness: Array
    target_hubness: Array


def rows_or_zeros(vectors: Array, words: Array) -> Array:
    """Their vectors, with zeros for a word that has none."""
    return vectors.take(words, axis=0, mode="clip") * (words < len(vectors))[:, None]


def ppmi(counts: csr_array) -> csr_array:
    """Positive pointwise mutual information of words with their contexts."""
    # The power keeps rare contexts from scoring highest.
    contexts = counts.sum(axis=0) ** 0.75
    expected = counts.sum(axis=1)[rows_of(counts.indptr)] * (contexts / (contexts.sum() or 1))[counts.indices]
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    counts.eliminate_zeros()
    return counts


def _truncated_svd(matrix: csr_array, size: int, seed: int) -> Array:
    """U √Σ of a randomised truncated SVD, centred."""
    vectors = np.zeros((matrix.shape[0], size), np.float32)
    if not matrix.nnz:
        return vectors
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], size + 30), np.float32)
    sparse, turned = as_matrix(matrix), as_matrix(matrix.T.tocsr())
    for _ in range(2):
        basis = qr(product(turned, product(sparse, basis)), mode="economic")[0]
    projected = product(sparse, basis)
    squares, axes = (part[..., ::-1][..., :size] for part in eigh(projected.T @ projected))
    vectors[:, : len(squares)] = projected @ axes * np.maximum(squares, 1e-6 * squares[0]) ** -0.25
    vectors = unit(vectors)
    return unit(vectors - vectors.mean(axis=0))


def word_vectors(text: Text, seed: int) -> Array:
    """A unit row for each of the text's commonest words."""
    words = min(int((text.counts >= _LEAST).sum()), _WORDS)
    parts = []
    for window, size in _WINDOWS.items():
        counts = context_counts(text, window, words, min(words, _CONTEXTS))
        if window.crosses:
            # A passage repeats its words, and the repeats say little more.
            counts.data = np.log1p(counts.data)
        parts.append(_truncated_svd(ppmi(counts), size, seed))
    return unit(np.hstack(parts))


def hubness(vectors: Array, others: Array) -> Array:
    return Neighbours(others).nearest(vectors, min(_NEIGHBOURS, len(others))).scores.mean(axis=1)


def _procrustes(source: Array, target: Array, pairs: Array, whiten: bool) -> tuple[Array, Array]:
    """Turn both sides so that the pairs face each other, and stretch the axes on which they agree best."""
    sides, maps = (source[pairs[0]], target[pairs[1]]), []
    for side in sides:
        squares, axes = eigh(side.T @ side)
        maps.append(axes * (squares + _RIDGE * squares.mean() + 1e-6) ** (-0.5 * whiten))
    left, correlations, right = svd((sides[0] @ maps[0]).T @ (sides[1] @ maps[1]))
    stretch = correlations[:SIZE] ** (1.0 * whiten)
    return unit(source @ (maps[0] @ left[:, :SIZE] * stretch)), unit(target @ (maps[1] @ right[:SIZE].T * stretch))


def _mutual_neighbours(source: Array, target: Array) -> Array:
    """The pairs of words that are each other's nearest by CSLS."""
    best, back = (
        Neighbours(theirs, -hubness(theirs, ours) / 2).nearest(ours, 1).words[:, 0]
        for ours, theirs in ((source, target), (target, source))
    )
    mutual = np.flatnonzero(back[best] == np.arange(len(best)))
    return np.stack([mutual, best[mutual]])


def shared_space(source: Array, target: Array, known: Array, rounds: int) -> Space:
    """`known` is [2, pairs]: rows of the two sides that translate each other. Each round finds more such pairs."""
    pairs = known
    for _ in range(rounds):
        found = _mutual_neighbours(
            *(side[:_COMMON] for side in _procrustes(source, target, pairs, pairs.shape[1] > 5 * SIZE))
        )
        pairs = np.hstack([known, found[:, ~np.isin(found[0], known[0])]])
    source, target = _procrustes(source, target, pairs, True)
    return Space(source, target, hubness(source, target[:_COMMON]), hubness(target, source[:_COMMON]))
