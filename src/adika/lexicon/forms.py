"""Morphological relatives. Prefix and suffix rules are learned from word vectors, as by Soricut and Och (2015)."""

from typing import NamedTuple

import numpy as np

from adika.lexicon.language import Language
from adika.lexicon.nearest import Nearest, Neighbours, letter_runs
from adika.lexicon.signals import cosines
from adika.support.arrays import find, offsets_of
from adika.support.hashing import chain, hash_run
from adika.support.jit import Array, inner, kernel

# The commonest words that teach the changes, if they occur this often.
_TEACHERS, _LEAST = 20_000, 10
_LONGEST = 30
# Relatives among the words with a vector or a translation, and more among the latter alone.
_ANY, _KNOWN = 25, 15


class Changes(NamedTuple):
    """What differs between two words, on either side of the longest run of letters that they share."""

    keys: Array  # [3, pairs] hashes of the two prefixes, of the two suffixes, and of all four
    letters: Array  # [3, pairs] shared, and left over in each word


@inner
def _hash(letters: Array, start: int, stop: int, key: np.uint64) -> np.uint64:
    return chain(hash_run(key, letters, start, stop), np.uint64(1))


@kernel
def changes(letters: Array, offsets: Array, firsts: Array, seconds: Array) -> Changes:
    found = Changes(np.empty((3, len(firsts)), np.uint64), np.empty((3, len(firsts)), np.int32))
    for pair in range(len(firsts)):
        a, a_end = offsets[firsts[pair]], offsets[firsts[pair] + 1]
        b, b_end = offsets[seconds[pair]], offsets[seconds[pair] + 1]
        shared, a_stem, b_stem = 0, a, b
        for x in range(a, a_end):
            for y in range(b, b_end):
                run = 0
                while x + run < a_end and y + run < b_end and letters[x + run] == letters[y + run]:
                    run += 1
                if run > shared:
                    shared, a_stem, b_stem = run, x, y
        prefixes = _hash(letters, b, b_stem, _hash(letters, a, a_stem, np.uint64(0)))
        suffixes = _hash(letters, b_stem + shared, b_end, _hash(letters, a_stem + shared, a_end, np.uint64(0)))
        found.keys[0, pair], found.keys[1, pair] = prefixes, suffixes
        found.keys[2, pair] = chain(chain(np.uint64(0), prefixes), suffixes)
        found.letters[0, pair] = shared
        found.letters[1, pair], found.letters[2, pair] = a_end - a - shared, b_end - b - shared
    return found


class Forms:
    """Predicts the cosine of two words' vectors from their spellings alone, by least squares."""

    def __init__(self, language: Language) -> None:
        self._language = language
        short = [word[:_LONGEST] for word in language.bare]
        self._letters = np.frombuffer("".join(short).encode("utf-32-le"), np.int32)
        self._offsets = offsets_of(np.array(list(map(len, short)), np.int64))
        self._runs = letter_runs(short, range(3, 6))
        known = language.parallel_counts > 0
        groups = map(np.flatnonzero, (known | (np.arange(len(known)) < len(language.vectors)), known))
        self._searched = [(others, Neighbours(self._runs[others])) for others in groups]
        teachers = self._runs[: min(int((language.monolingual_counts >= _LEAST).sum()), _TEACHERS)]
        near = Neighbours(teachers).nearest(teachers, _ANY)
        kept = np.isfinite(near.scores) & (near.words != np.arange(len(near.words))[:, None])
        pairs = kept.nonzero()[0], near.words[kept]
        alike = cosines(language.vectors, language.vectors, *pairs)
        excess = alike - alike.sum() / max(len(alike), 1)
        found = changes(self._letters, self._offsets, *pairs)
        self._rules = []
        for keys in found.keys:
            names, rule = np.unique(keys, return_inverse=True)
            self._rules.append((names, np.append(np.bincount(rule, excess), 0), np.append(np.bincount(rule), 0)))
        self._weights = np.linalg.lstsq(self._features(found, near.scores[kept], excess), alike)[0]

    def _features(self, found: Changes, overlap: Array, own: Array | None = None) -> Array:
        """A pair that taught the rules has its `own` excess taken out of them."""
        excesses, supports = [], []
        for keys, (names, sums, counts) in zip(found.keys, self._rules, strict=True):
            rule = find(names, keys)
            others = counts[rule] - (own is not None)
            excesses.append((sums[rule] - (0 if own is None else own)) / (others + 3))
            supports.append(np.log1p(others))
        shared, *left = np.log1p(found.letters)
        products = excesses[0] * excesses[1], supports[0] * supports[1]
        columns = [*excesses, *supports, *products, shared, *left, sum(left) == 0, overlap, overlap**2]
        return np.column_stack([*columns, *(column * shared for column in columns), np.ones(len(shared))])

    def relatives(self, words: Array) -> Nearest:
        """Each word's relatives, in no order, with the likely cosine of their vectors. It is not its own relative."""
        language, lists = self._language, []
        for (others, neighbours), count in zip(self._searched, (_ANY, _KNOWN), strict=True):
            near = neighbours.nearest(self._runs[words], count)
            lists.append((np.where(np.isfinite(near.scores), others[near.words], -1), near.scores))
        near_words, overlap = map(np.hstack, zip(*lists, strict=True))
        order = np.argsort(near_words, axis=1)
        near_words, overlap = (np.take_along_axis(part, order, axis=1) for part in (near_words, overlap))
        kept = (np.diff(near_words, axis=1, prepend=-1) != 0) & (near_words != words[:, None])
        pairs = words[kept.nonzero()[0]], near_words[kept]
        guess = self._features(changes(self._letters, self._offsets, *pairs), overlap[kept]) @ self._weights
        # Where both words are common, their own vectors have half the say.
        count = np.minimum(*(language.monolingual_counts[side] * (side < len(language.vectors)) for side in pairs))
        scores = np.zeros(kept.shape)
        own = cosines(language.vectors, language.vectors, *pairs)
        scores[kept] = np.maximum(guess + (own - guess) * count / (2 * count + 20), 0)
        return Nearest(np.maximum(near_words, 0), scores)
