"""The prior as training left it, for pairs of words that training never met."""

from typing import NamedTuple

import numpy as np

from adika.corpus.bitext import Bitext
from adika.prior.language import Language
from adika.prior.lift import Weighing, lifts
from adika.prior.signals import Signals
from adika.prior.spelling import Spelling
from adika.prior.vectors import Space
from adika.support.arrays import numbers_in
from adika.support.jit import Array

# The least lift of a new word and its own copy, which a bitext with no names or numbers would not have taught.
_COPY = 100


class Side(NamedTuple):
    words: list[str]
    heard: Array
    frequency: Array
    alphabet: list[str]
    vectors: Array  # for the first words, in the shared space
    crowding: Array


class Learned(NamedTuple):
    source: Side
    target: Side
    edits: Array
    weighing: Weighing

    @staticmethod
    def of(signals: Signals, weighing: Weighing) -> "Learned":
        space = signals.space or Space(*[np.empty((0, 0), np.float32)] * 2, *[np.empty(0, np.float32)] * 2)
        source, target = (
            Side(own.words, own.heard, signals.frequency[side], signals.spelling.alphabets[side], *space[side::2])
            for side, own in enumerate((signals.source, signals.target))
        )
        return Learned(source, target, signals.spelling.edits.odds, weighing)

    def lifts(self, bitext: Bitext, f: Array, e: Array, threads: int) -> Array:
        """For pairs of the bitext's words."""
        languages, frequencies, vectors, crowdings = [], [], [], []
        for side, text in zip((self.source, self.target), bitext, strict=True):
            # The first known word comes too, so that a side with vectors always has one.
            words = list(dict.fromkeys([*side.words[:1], *text.words]))
            known = numbers_in(side.words, words)
            placed = (known >= 0) & (known < len(side.vectors))
            order = np.argsort(~placed, kind="stable")
            language = Language.spelled([words[word] for word in order], text)
            languages.append(language._replace(heard=np.append(side.heard, 0)[known[order]]))
            frequencies.append(np.append(side.frequency, side.frequency.min(initial=0))[known[order]])
            vectors.append(side.vectors[known[placed]])
            crowdings.append(side.crowding[known[placed]])
        source, target = languages
        signals = Signals(source, target)
        signals.spelling = Spelling(source.bare, target.bare, [self.source.alphabet, self.target.alphabet])
        signals.spelling.edits = signals.spelling.edits._replace(odds=self.edits)
        signals.frequency, signals.space = frequencies, Space(*vectors, *crowdings) if len(vectors[0]) else None
        f, e = source.parallel[f], target.parallel.take(e, mode="clip")
        copied = (signals.same[f] == e) & (numbers_in(self.source.words, source.words)[f] < 0)
        return np.maximum(lifts(signals, self.weighing, f, e, threads), np.float32(_COPY) * copied)
