"""An n-gram language model, from an ARPA file."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from adika.decode.features.feature import Entries, Feature, Move, Tally, credit
from adika.lm.model import LanguageModel, advance_over, score_phrases, sentence_end, sentence_start, word_numbers
from adika.support.hashing import SCATTER
from adika.support.jit import Array, inner, wide


class _Context(NamedTuple):
    model: LanguageModel
    words: Array
    offsets: Array

    def guesses(self) -> Array:
        return score_phrases(*self)

    @inner
    def step(self, state: int, move: Move, tally: Tally, column: int) -> tuple[float, int]:
        # A search starts from the state 0. A branch on the first move in its place was miscompiled by LLVM.
        start = wide(sentence_start(self.model))
        key = wide(move.option) << 40 | wide(column & 255) << 32 | state
        known = tally.memo[(np.uint64(key) * SCATTER) >> np.uint64(44) & np.uint64(len(tally.memo) - 1)]
        if known["key"] != key:
            first, stop = self.offsets[move.option], self.offsets[move.option + 1]
            known["score"], known["next"] = advance_over(self.model, state ^ start, self.words, first, stop)
            known["key"] = key
        score, state = known["score"], wide(known["next"])
        return credit(tally, column, score + (sentence_end(self.model, state) if move.last else 0)), state ^ start


class KENLM(Feature):
    start, label = (0.5,), "LM"
    defaults: ClassVar[dict[str, str]] = {"order": "0"}
    arguments: ClassVar[dict[str, Any]] = dict.fromkeys(("path", "lazyken", "load")) | {
        "factor": ("0",),
        "oov-feature": (None, "0"),
    }

    def context(self, entries: Entries) -> _Context:
        symbols, numbers = self.tokens(entries)
        return _Context(self.model, word_numbers(self.model, symbols)[numbers], entries.offsets)

    @property
    def model(self) -> LanguageModel:
        return self.data

    def tokens(self, entries: Entries) -> tuple[Array, Array]:
        """The hashes of what the model sees, and for each word of the entries its number among them."""
        return entries.vocabulary, entries.words
