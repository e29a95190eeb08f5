"""Word links, as arrays."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from adika.support.arrays import rows_of
from adika.support.jit import Array
from adika.text.arrays import Bitext


class Links(NamedTuple):
    """Sentence s has the links offsets[s] to offsets[s + 1], as positions within the sentence."""

    offsets: Array
    source: Array
    target: Array

    def reversed(self) -> "Links":
        return Links(self.offsets, self.target, self.source)

    def in_order(self) -> "Links":
        """By source position within each sentence, as they are written."""
        order = np.lexsort((self.target, self.source, rows_of(self.offsets)))
        return Links(self.offsets, self.source[order], self.target[order])

    def tokens(self, bitext: Bitext) -> tuple[Array, Array]:
        """Each link's two ends, as places in the whole of each text."""
        sentence = rows_of(self.offsets)
        return bitext.source.offsets[sentence] + self.source, bitext.target.offsets[sentence] + self.target

    def sentences(self) -> Iterator[list[tuple[int, int]]]:
        for start, stop in itertools.pairwise(self.offsets.tolist()):
            yield sorted(zip(self.source[start:stop].tolist(), self.target[start:stop].tolist(), strict=True))


def directed_links(best: Array, offsets: Array) -> Links:
    """Links from each source token's one target position, where -1 is none."""
    tokens = np.flatnonzero(best >= 0)
    positions = tokens - offsets[rows_of(offsets)[tokens]]
    return Links(np.searchsorted(tokens, offsets), positions.astype(np.int32), best[tokens])
