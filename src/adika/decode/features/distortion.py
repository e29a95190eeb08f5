"""Linear distortion (Koehn, Och and Marcu 2003)."""

from typing import NamedTuple

from adika.decode.features.feature import Entries, Feature, Move, Tally, credit
from adika.support.jit import inner


class _Context(NamedTuple):
    sign: int = -1

    @inner
    def step(self, state: int, move: Move, tally: Tally, column: int) -> tuple[float, int]:
        return credit(tally, column, self.sign * abs(move.start - move.previous_end)), state


class Distortion(Feature):
    start = (0.3,)

    def context(self, entries: Entries) -> _Context:
        return _Context()
