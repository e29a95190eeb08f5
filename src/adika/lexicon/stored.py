"""The prior as training left it, for pairs of words that training never met."""

from typing import Annotated, NamedTuple

import numpy as np

from adika.lexicon.language import Language
from adika.lexicon.loglinear import LogLinear
from adika.lexicon.signals import Signals
from adika.lexicon.spelling import Spelling
from adika.lexicon.vectors import Space
from adika.support.arrays import numbers_in
from adika.support.jit import Array
from adika.text.arrays import Bitext

# The least ratio of a new word and its own copy, which a bitext with no names or numbers would not have taught.
_COPY = 100


class Side(NamedTuple):
    words: Annotated[list[str], "words"]
    monolingual_counts: Annotated[Array, "heard"]
    frequency: Annotated[Array, "frequency"]
    alphabet: Annotated[list[str], "alphabet"]
    vectors: Annotated[Array, "vectors"]  # for the first words, in the shared space
    hubness: Annotated[Array, "crowding"]


class StoredPrior(NamedTuple):
    source: Annotated[Side, "source"]
    target: Annotated[Side, "target"]
    edits: Annotated[Array, "edits"]
    model: Annotated[LogLinear, "weighing"]

    @staticmethod
    def of(signals: Signals, model: LogLinear) -> "StoredPrior":
        space = signals.space or Space(*[np.empty((0, 0), np.float32)] * 2, *[np.empty(0, np.float32)] * 2)
        source, target = (
            Side(
                own.words,
                own.monolingual_counts,
                signals.frequency[side],
                signals.spelling.alphabets[side],
                *space[side::2],
            )
            for side, own in enumerate((signals.source, signals.target))
        )
        return StoredPrior(source, target, signals.spelling.edits.odds, model)

    def ratios(self, bitext: Bitext, f: Array, e: Array, threads: int) -> Array:
        """For pairs of the bitext's words."""
        languages, frequencies, vectors, hubness = [], [], [], []
        for side, text in zip((self.source, self.target), bitext, strict=True):
            # The first known word comes too, so that a side with vectors always has one.
            words = list(dict.fromkeys([*side.words[:1], *text.words]))
            known = numbers_in(side.words, words)
            placed = (known >= 0) & (known < len(side.vectors))
            order = np.argsort(~placed, kind="stable")
            language = Language.spelled([words[word] for word in order], text)
            languages.append(language._replace(monolingual_counts=np.append(side.monolingual_counts, 0)[known[order]]))
            frequencies.append(np.append(side.frequency, side.frequency.min(initial=0))[known[order]])
            vectors.append(side.vectors[known[placed]])
            hubness.append(side.hubness[known[placed]])
        source, target = languages
        signals = Signals(source, target)
        signals.spelling = Spelling(source.bare, target.bare, [self.source.alphabet, self.target.alphabet])
        signals.spelling.edits = signals.spelling.edits._replace(odds=self.edits)
        signals.frequency, signals.space = frequencies, Space(*vectors, *hubness) if len(vectors[0]) else None
        f, e = source.parallel[f], target.parallel.take(e, mode="clip")
        copied = (signals.same[f] == e) & (numbers_in(self.source.words, source.words)[f] < 0)
        return np.maximum(
            self.model.ratios(signals, lambda own: (f[own], e[own]), len(f), threads), np.float32(_COPY) * copied
        )
