"""Lexicalised reordering (Koehn et al. 2005): monotone, swap or discontinuous, towards each neighbouring phrase."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from adika.decode.features.feature import FACTORS, Entries, Feature, Move, Tally, credit
from adika.phrases.extract import DISCONTINUOUS, MONOTONE, SWAP
from adika.support.arrays import find
from adika.support.hashing import hash_runs
from adika.support.jit import Array, inner

_TYPES = "wbe-msd-bidirectional-fe-allff", "wbe-msd-bidirectional-fe", "msd-bidirectional-fe"

# In place of a pair's hash: it has the table's mean chances. As in Moses, any other pair that the table lacks scores 0.
TYPICAL = np.uint64(1)
_SAMPLE = 10_000


class _Context(NamedTuple):
    scores: Array  # [options, 6]
    onward: Array  # [options] equal for options that would score the next phrase's orientation alike

    @inner
    def step(self, state: int, move: Move, tally: Tally, column: int) -> tuple[float, int]:
        turn = (
            MONOTONE if move.start == move.previous_end else SWAP if move.end == move.previous_start else DISCONTINUOUS
        )
        score = credit(tally, column + turn, self.scores[move.option, turn])
        if move.previous_option >= 0:
            score += credit(tally, column + 3 + turn, self.scores[move.previous_option, 3 + turn])
        # Where the phrase began matters only while a swap with it is possible.
        swappable = move.start > move.gap and not move.mask >> (move.start - 1 - move.gap) & 1
        return score, self.onward[move.option] ^ (move.start * swappable)


class LexicalReordering(Feature):
    start = (0.3,) * 6
    arguments: ClassVar[dict[str, Any]] = {"path": None, "num-features": ("6",), "type": _TYPES} | FACTORS

    def context(self, entries: Entries) -> _Context:
        places, scores = find(self.data.pairs, entries.pairs), np.zeros((len(entries.pairs), 6), np.float32)
        scores[places >= 0] = self.data.scores[places[places >= 0]]
        if len(sample := self.data.scores[:_SAMPLE]):
            scores[entries.pairs == TYPICAL] = np.log(np.exp(sample).mean(axis=0))
        bits, starts = scores.view(np.uint32).astype(np.uint64).ravel(), 6 * np.arange(len(scores))
        return _Context(scores, hash_runs(bits, starts + 3, starts + 6).view(np.int64))
