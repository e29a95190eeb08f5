"""A back-off model in memory, as a tree of plain arrays. Models are mixed, pruned and packed in this form."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from adika.lm.arpa import Ngrams
from adika.support.arrays import offsets_of
from adika.support.jit import Array, inner, kernel
from adika.support.threads import spans

_PIECE = 100_000


@inner
def _child(firsts: Array, words: Array, node: int, word: int) -> int:
    low, high = firsts[node], firsts[node + 1]
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if words[middle] < word else (low, middle)
    return low if low < firsts[node + 1] and words[low] == word else -1


@kernel
def _children(firsts: Array, words: Array, nodes: Array, wanted: Array) -> Array:
    found = np.empty(len(nodes), np.int32)
    for row in range(len(nodes)):
        found[row] = _child(firsts, words, nodes[row], wanted[row]) if nodes[row] >= 0 else -1
    return found


@kernel
def _suffixes(firsts: Array, words: Array, parents: Array) -> Array:
    found = np.zeros(len(parents), np.int32)
    for node in range(1, len(parents)):
        context = parents[node]
        while context and not found[node]:
            context = found[context]
            found[node] = max(_child(firsts, words, context, words[node]), 0)
    return found


class Tree(NamedTuple):
    """Node 0 is the n-gram of no words. The others are sorted by `parent`, then by last `word`. Values are log10."""

    parent: Array = np.zeros(1, np.int32)
    word: Array = np.zeros(1, np.int32)
    probability: Array = np.zeros(1, np.float32)
    backoff: Array = np.zeros(1, np.float32)
    sizes: tuple[int, ...] = ()  # of each length

    @staticmethod
    def of(pieces: Iterable[Ngrams], order: int) -> "Tree":
        """The pieces come shortest first, and list each n-gram's context."""
        tree = Tree()
        for _, group in groupby(pieces, lambda piece: piece.words.shape[1]):
            words, probability, backoff = map(np.concatenate, zip(*group, strict=True))
            rows = np.argsort(keys := keys_of(tree.nodes(words[:, :-1]), words[:, -1]))
            tree = tree.extended(keys[rows], probability[rows], backoff[rows])
        return tree._replace(sizes=tree.sizes + (0,) * (order - len(tree.sizes)))

    @property
    def levels(self) -> list[slice]:
        """The nodes of each length, from 1."""
        starts = (1 + offsets_of(np.array(self.sizes, np.int64))).tolist()
        return list(map(slice, starts[:-1], starts[1:]))

    def firsts(self) -> Array:
        """Node n has the children firsts[n] to firsts[n + 1]."""
        return 1 + offsets_of(np.bincount(self.parent[1:], minlength=len(self.parent)))

    def extended(self, keys: Array, probability: Array, backoff: Array) -> "Tree":
        """With the next length's n-grams, by their sorted keys."""
        more = keys >> 32, keys & 0xFFFFFFFF, probability, backoff
        parent, word, *values = (np.append(own, new.astype(own.dtype)) for own, new in zip(self[:4], more, strict=True))
        return Tree(parent, word, values[0], values[1], (*self.sizes, len(keys)))

    def nodes(self, ngrams: Array) -> Array:
        """Of each row of words, or -1."""
        firsts, nodes = self.firsts(), np.zeros(len(ngrams), np.int32)
        for words in ngrams.T:
            nodes = _children(firsts, self.word, nodes, np.ascontiguousarray(words, np.int32))
        return nodes

    def suffixes(self) -> Array:
        """Each node's longest proper suffix that is listed."""
        return _suffixes(self.firsts(), self.word, self.parent)

    def scores(self, ids: Array) -> Array:
        """log10 p of each token, given those before it. It is minus infinity for a word that is not listed."""
        firsts, contexts, found = self.firsts(), np.zeros(len(ids), np.int32), np.full(len(ids), -np.inf)
        for _ in self.sizes:
            nodes = _children(firsts, self.word, contexts, ids)
            found = np.where(nodes >= 0, self.probability[nodes], found + self.backoff[contexts.clip(0)])
            contexts = np.append(np.int32(-1), nodes)[:-1]
        return found

    def pieces(self) -> Iterator[Ngrams]:
        for length, level in enumerate(self.levels, 1):
            for start, stop in spans(level.stop - level.start, _PIECE):
                own = nodes = level.start + np.arange(start, stop)
                words = np.empty((len(own), length), np.int32)
                for column in reversed(range(length)):
                    words[:, column], nodes = self.word[nodes], self.parent[nodes]
                yield Ngrams(words, self.probability[own], self.backoff[own])


def keys_of(parents: Array, words: Array) -> Array:
    return parents.astype(np.int64) << 32 | words
