"""How far an encoder can be relied on for a pair of languages, as the bitext's own links show."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from adika.align.grid import cell_offsets
from adika.corpus.bitext import Bitext
from adika.support.jit import Array

_SURE, _SAMPLE = 0.8, 2000
_SHARPNESS = 5, 40
# An encoder that finds less than the first share of the sure links gets no trust, and from the second it gets all.
_BLIND, _SEEING = 0.35, 0.85
# With few sure links it gets the benefit of the doubt, as if it had been seeing on this many.
_DOUBT = 5
# Under full trust, a pair of tokens is likelier by this power of its chance, to which the floor is added.
_POWER, _FLOOR = 0.7, 0.003


def blocks(bitext: Bitext, *maps: Array) -> Iterator[tuple[int, list[Array]]]:
    """Each pair that has cells, with a [source, target] view of each map."""
    offsets, heights = cell_offsets(bitext), bitext.source.lengths
    for line in np.flatnonzero(np.diff(offsets)).tolist():
        yield line, [own[offsets[line] : offsets[line + 1]].reshape(heights[line], -1)[:, :-1] for own in maps]


class Reliance(NamedTuple):
    sharpness: Annotated[float, "sharpness"]  # what cosines are multiplied by in a softmax
    trust: Annotated[float, "trust"]

    @staticmethod
    def of(bitext: Bitext, soft: Array, cosines: Array) -> "Reliance":
        """Any encoder matches marks, numbers and copied names, so only links between other words count."""
        rows: list[tuple[Array, int]] = []
        source, target = bitext
        step = 1 + len(source) // _SAMPLE
        for line, (q, own) in blocks(bitext, soft, cosines):
            for j, i in np.argwhere(q > _SURE).tolist() if line % step == 0 else ():
                f, e = (text.words[text.ids[text.offsets[line] + at]] for text, at in ((source, j), (target, i)))
                if f != e and all(any(map(str.isalpha, word)) for word in (f, e)):
                    rows += [(own[j], i), (own[:, i], j)]
        if not rows:
            return Reliance(float(np.mean(_SHARPNESS)), 1.0)
        table, right = np.full((len(rows), max(len(row) for row, _ in rows)), -1e3, np.float32), [at for _, at in rows]
        for number, (row, _) in enumerate(rows):
            table[number, : len(row)] = row
        best = minimize_scalar(
            lambda sharpness: -log_softmax(sharpness * table, axis=1)[np.arange(len(table)), right].mean(),
            bounds=_SHARPNESS,
            options={"xatol": 0.1},
        )
        found = (np.sum(table.argmax(axis=1) == right) + _DOUBT * _SEEING) / (len(rows) + _DOUBT)
        return Reliance(float(best.x), float(np.clip((found - _BLIND) / (_SEEING - _BLIND), 0, 1)))

    def chances(self, bitext: Bitext, cosines: Array) -> Array:
        """For each cell, the geometric mean of a softmax over its row and one over its column."""
        found = np.zeros_like(cosines)
        for _, (own, out) in blocks(bitext, cosines, found):
            out[:] = np.sqrt(softmax(self.sharpness * own, axis=0) * softmax(self.sharpness * own, axis=1))
        return found

    def boost(self, chances: Array) -> Array:
        """A prior on each cell's link, which is 1 where the encoder is undecided among a few tokens."""
        return ((chances + _FLOOR) / 0.1) ** np.float32(_POWER * self.trust)
