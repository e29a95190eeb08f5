"""The signals for a pair of words, as features."""

from typing import NamedTuple

import numpy as np

from adika.corpus.text import Text, concatenate
from adika.corpus.tokenise import GAP
from adika.prior.spelling import Spelling, log_odds
from adika.prior.vectors import Space, shared_space, word_vectors
from adika.support.jit import Array, kernel

# At most this many words are hidden, each of which the parallel text has at most this often.
_HIDDEN, _RARE = 5000, 10
# Where the weight of a margin may change.
_KNOTS = (-0.4, -0.25, -0.1)


class Language(NamedTuple):
    """All the words of one language, from the commonest."""

    words: list[str]
    counts: Array
    seen: Array  # counts in the parallel text alone
    parallel: Array  # the number here of each of the parallel text's words
    vectors: Array  # for the first words, and for none if there is no monolingual text

    @staticmethod
    def of(parallel: Text, monolingual: Text | None = None) -> "Language":
        text = concatenate([parallel, monolingual.without(GAP)]) if monolingual else parallel
        number = {word: place for place, word in enumerate(text.words)}
        places = np.array([number[word] for word in parallel.words], np.int32)
        seen = np.bincount(places[parallel.ids], minlength=len(number))
        return Language(text.words, text.counts, seen, places, word_vectors(text) if monolingual else np.empty(0))


class Pairs(NamedTuple):
    source: Array
    target: Array
    weight: Array

    def where(self, chosen: Array) -> "Pairs":
        return Pairs(*(part[chosen] for part in self))


@kernel
def cosines(source: Array, target: Array, sources: Array, targets: Array) -> Array:
    found = np.empty(len(sources), np.float32)
    for pair in range(len(sources)):
        f, e, total = source[sources[pair]], target[targets[pair]], np.float32(0)
        for axis in range(len(f)):
            total += f[axis] * e[axis]
        found[pair] = total
    return found


class Signals:
    def __init__(self, source: Language, target: Language) -> None:
        self.source, self.target = source, target
        self.spelling = Spelling(source.words, target.words)
        self.space: Space | None = None
        self.hidden = np.zeros(len(source.words), np.bool_)
        number = {word: place for place, word in enumerate(target.words)}
        self._same = np.array([number.get(word, -1) for word in source.words], np.int32)
        self._frequency = [
            np.log(side.counts / (side.counts.sum() or 1), dtype=np.float32) for side in (source, target)
        ]
        self._length = [np.log([len(word) for word in side.words], dtype=np.float32) for side in (source, target)]
        self._kind = [
            np.array([any(map(str.isalpha, word)) + 2 * any(map(str.isdigit, word)) for word in side.words])
            for side in (source, target)
        ]

    def learn(self, translations: Pairs, maps: bool) -> Pairs:
        """Learn letter correspondences, and if `maps` the shared space. Return the translations hidden from both."""
        rare = np.unique(translations.source[self.source.seen[translations.source] <= _RARE])
        self.hidden[:] = False
        self.hidden[np.random.default_rng(0).permutation(rare)[: min(len(rare) // 2, _HIDDEN)]] = True
        known = translations.where(~self.hidden[translations.source])
        self.spelling.learn(*known)
        source, target = self.source.vectors, self.target.vectors
        if maps and len(source) and len(target):
            same = np.flatnonzero((self._same >= 0) & ~self.hidden)
            pairs = np.hstack([np.stack(known.where(known.weight > 0.5)[:2]), np.stack([same, self._same[same]])])
            self.space = shared_space(source, target, pairs[:, (pairs[0] < len(source)) & (pairs[1] < len(target))])
        return translations.where(self.hidden[translations.source])

    def features(self, f: Array, e: Array) -> Array:
        """[pairs, features]. The first is the spelling's log odds, where they are above 0."""
        spelling = log_odds(self.spelling.edits, f, e)
        ratio = np.abs(self._frequency[0][f] - self._frequency[1][e])
        kinds = self._kind[0][f], self._kind[1][e]
        columns = [
            np.clip(spelling, 0, 5),
            np.clip(spelling, 0, 2),
            np.clip(spelling, -3, 0),
            np.clip(spelling, 5, 10) - 5,
            np.maximum(spelling, 0) / np.exp(np.maximum(self._length[0][f], self._length[1][e])),
            self._same[f] == e,
            (kinds[0] == 0) != (kinds[1] == 0),
            kinds[0] != kinds[1],
            ratio,
            np.maximum(ratio - 2, 0),
            np.abs(self._length[0][f] - self._length[1][e]),
        ]
        if self.space:
            columns += self._vector_features(self.space, f, e)
        return np.stack(columns, axis=1, dtype=np.float32)

    def _vector_features(self, space: Space, f: Array, e: Array) -> list[Array]:
        both = (f < len(space.source)) & (e < len(space.target))
        f, e = f * both, e * both
        cosine = cosines(space.source, space.target, f, e)
        margin = cosine - (space.source_crowding[f] + space.target_crowding[e]) / 2
        # The rarer word's vector is the noisier.
        trust = np.log(np.clip(np.minimum(self.source.counts[f], self.target.counts[e]), 1, 300)) / 5
        columns = [cosine, cosine * trust, trust, margin, *(np.maximum(margin - knot, 0) for knot in _KNOTS)]
        return [both, *(5 * column * both for column in columns)]
