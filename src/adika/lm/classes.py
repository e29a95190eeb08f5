"""Word classes by the exchange algorithm (Kneser and Ney 1993). A rare word's class is guessed from its affixes."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from scipy.sparse import coo_array

from adika.support.arrays import find
from adika.support.hashing import as_fields, chain, hash_run, hash_words
from adika.support.jit import Array, inner, kernel
from adika.support.progress import progress
from adika.text.arrays import Text, wrap_sentences
from adika.text.marks import bare

# Each word has a coarse class and a fine one.
SIZES = 40, 200
# A word is clustered if it occurs this often, and is among this many commonest.
_LEAST, _MOST = 3, 30_000
_PASSES = 6
# The classes' overall shares weigh as much as this many words with an affix.
_PRIOR = 5
# Each 16-bit float by its bits, since kernels have no such type.
_HALVES = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


@kernel
def _affixes(data: Array, starts: Array, ends: Array, out: Array) -> None:
    """Of words in UTF-8. A prefix is hashed after one to three <, and a suffix before as many >."""
    for word in range(len(starts)):
        head, tail, before = starts[word], ends[word], np.uint64(0)
        for kind in range(3):
            for _ in range(1 if kind == 1 else 2):
                head = min(head + 1, ends[word])
                while head < ends[word] and data[head] & 0xC0 == 0x80:
                    head += 1
            tail = max(tail - 1, starts[word])
            while data[tail] & 0xC0 == 0x80:
                tail -= 1
            before, after = chain(before, np.uint64(60)), hash_run(np.uint64(0), data, tail, ends[word])
            for _ in range(kind + 1):
                after = chain(after, np.uint64(62))
            out[word, kind], out[word, 3 + kind] = hash_run(before, data, starts[word], head), after


def affixes(words: Sequence[str]) -> Array:
    """[words, 7] hashes: the first two, three and five letters, the last one, two and three, and the kind of word."""
    words, found = list(map(bare, words)), np.empty((len(words), 7), np.uint64)
    _affixes(*as_fields(words), found)
    kinds = hash_words(["=FalseFalse", "=FalseTrue", "=TrueFalse"])
    found[:, 6] = kinds[np.array([2 * word[0].isdigit() + word[0].isalpha() for word in words], np.int64)]
    return found


@kernel
def _elected(votes: Array, halves: Array, rows: Array) -> Array:
    """[words, 2] the classes with the largest sums of the prior and these rows of the votes."""
    found, scores = np.empty((len(rows), 2), np.int32), np.empty(votes.shape[1], np.float32)
    for word in range(len(rows)):
        scores[:] = 0
        for affix in range(-1, rows.shape[1]):
            own = votes[rows[word, affix] if affix >= 0 else -2]
            for column in range(len(own)):
                scores[column] += halves[own[column]]
        found[word, 0], found[word, 1] = scores[: SIZES[0]].argmax(), scores[SIZES[0] :].argmax()
    return found


class Classes(NamedTuple):
    words: Annotated[Array, "words"]  # sorted hashes
    numbers: Annotated[Array, "numbers"]  # [words, 2]
    affixes: Annotated[Array, "affixes"]  # sorted hashes
    votes: Annotated[Array, "votes"]  # [affixes + 2, classes of both sizes] then the prior, and an unknown affix's

    def of(self, words: Sequence[str]) -> Array:
        """[words, 2]"""
        places, numbers = find(self.words, hash_words(words)), np.zeros((len(words), len(SIZES)), np.int32)
        numbers[places >= 0] = self.numbers[places[places >= 0]]
        rare = np.flatnonzero(places < 0)
        rows = find(self.affixes, affixes([words[word] for word in rare.tolist()]))
        numbers[rare] = _elected(self.votes.view(np.uint16), _HALVES, rows)
        return numbers


@inner
def _xlogx(table: Array, count: int) -> float:
    return table[count] if count < len(table) else count * np.log(count)


@kernel
def exchange(sides: tuple[tuple[Array, Array, Array], ...], counts: Array, classes: Array, size: int) -> None:
    """Move each word that has a count, in turn, to the class under `size` that makes class bigrams likeliest.

    `sides` are the words after each word, and those before it, as the three arrays of a CSR matrix.
    """
    width, table = max(size, classes.max() + 1), np.arange(1 << 16) * np.log(np.maximum(np.arange(1 << 16), 1))
    # pairs[side, d, c] counts the neighbours of class d on that side of class c.
    pairs, totals = np.zeros((2, width, width), np.int64), np.zeros(width, np.int64)
    near, gains = np.zeros((2, width), np.int64), np.zeros(size)
    for side, (starts, others, times) in enumerate(sides):
        for word in range(len(classes)):
            for place in range(starts[word], starts[word + 1]):
                pairs[side, classes[others[place]], classes[word]] += times[place]
    for word in range(len(counts)):
        totals[classes[word]] += counts[word]
    for word in range(len(counts)):
        near[:], twice = 0, 0
        for side, (starts, others, times) in enumerate(sides):
            for place in range(starts[word], starts[word + 1]):
                if others[place] == word:
                    twice = times[place]
                else:
                    near[side, classes[others[place]]] += times[place]
        _shift(pairs, near, twice, classes[word], -1)
        totals[classes[word]] -= counts[word]
        for c in range(size):
            own, after, before = pairs[0, c, c], near[0, c], near[1, c]
            # The loop below takes the two changes to the pair (c, c) one at a time, and this makes up for that.
            gains[c] = _xlogx(table, own + after + before + twice) + _xlogx(table, own)
            gains[c] -= _xlogx(table, own + after) + _xlogx(table, own + before)
            gains[c] -= 2 * (_xlogx(table, totals[c] + counts[word]) - _xlogx(table, totals[c]))
        for side in range(2):
            for d in range(width):
                for c in range(size if near[side, d] else 0):
                    gains[c] += _xlogx(table, pairs[side, d, c] + near[side, d]) - _xlogx(table, pairs[side, d, c])
        classes[word] = gains.argmax()
        _shift(pairs, near, twice, classes[word], 1)
        totals[classes[word]] += counts[word]


@inner
def _shift(pairs: Array, near: Array, twice: int, c: int, sign: int) -> None:
    for side in range(2):
        pairs[side, c, c] += sign * twice
        for d in range(near.shape[1]):
            pairs[side, d, c] += sign * near[side, d]
            pairs[1 - side, c, d] += sign * near[side, d]


def _votes(keys: Array, numbers: Array) -> tuple[Array, Array]:
    """Naive Bayes over distinct words. The affixes of a word overlap, so each counts for half."""
    known, rows = np.unique(keys, return_inverse=True)
    votes = []
    for own, size in zip(numbers.T, SIZES, strict=True):
        prior = (np.bincount(own, minlength=size) + 0.1) / (len(own) + 0.1 * size)
        places = (rows.reshape(keys.shape) * size + own[:, None]).ravel()
        counts = np.bincount(places, minlength=len(known) * size).reshape(-1, size)
        ratios = (counts / prior + _PRIOR) / (counts.sum(axis=1, keepdims=True) + _PRIOR)
        votes.append(np.vstack([np.log(ratios) / 2, np.log(prior), np.zeros(size)]).astype(np.float16))
    return known, np.hstack(votes)


def cluster(text: Text) -> Classes:
    kept = min(int((text.counts >= _LEAST).sum()), _MOST)
    # The rare words, and the ends of sentences, have a class each that no other word joins.
    ids = wrap_sentences(np.minimum(text.ids, kept), text.offsets, kept + 1, kept + 1)
    bigrams = coo_array((np.ones(len(ids[1:]), np.int32), (ids[:-1], ids[1:])), (kept + 2, kept + 2))
    sides = tuple((own.indptr, own.indices, own.data) for own in (bigrams.tocsr(), bigrams.T.tocsr()))
    numbers = np.stack([np.append(np.minimum(np.arange(kept), size - 1), [size, size + 1]) for size in SIZES])
    for _ in progress(range(_PASSES), "word classes"):
        for own, size in zip(numbers, SIZES, strict=True):
            exchange(sides, text.counts[:kept], own, size)
    numbers, hashes = numbers[:, :kept].T.astype(np.int32), hash_words(text.words[:kept])
    order = np.argsort(hashes)
    return Classes(hashes[order], numbers[order], *_votes(affixes(text.words[:kept]), numbers))
