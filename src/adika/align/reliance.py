"""How far an encoder can be relied on for a pair of languages, as the bitext's own links show."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from scipy.special import log_softmax

from adika.align.encoder import Encoded
from adika.align.grid import cell_offsets
from adika.align.similarity import Likeness, cosines_of, learn_whitening, mutual, whitened
from adika.support.jit import Array
from adika.text.arrays import Bitext

ENCODER_MAPS = 3
_SURE, _SAMPLE = 0.8, 60_000  # tokens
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


def sampled(bitext: Bitext) -> Array:
    """A mask of the pairs that are learned from, whose vectors are held in memory."""
    return np.arange(len(bitext.source)) % (1 + sum(len(text.ids) for text in bitext) // _SAMPLE) == 0


def _telling(bitext: Bitext, line: int, links: Array) -> list[tuple[int, int]]:
    """Any encoder matches marks, numbers and copied names, so only links between other words count."""
    sides = zip(bitext, links, strict=True)
    words = ([text.words[own] for own in text.ids[text.offsets[line] + at]] for text, at in sides)
    pairs = zip(links.T.tolist(), *words, strict=True)
    return [(j, i) for (j, i), f, e in pairs if f != e and all(any(map(str.isalpha, word)) for word in (f, e))]


def _choices(
    bitext: Bitext, sample: Iterable[Encoded], telling: Mapping[int, list[tuple[int, int]]]
) -> tuple[Array, list[int]]:
    """For each end of each telling link, a row of cosines with the other sentence's tokens, and the linked one."""
    rows: list[tuple[Array, int]] = []
    heights, widths = (text.lengths for text in bitext)
    for pair in sample:
        own = cosines_of(pair, (heights[pair.line], widths[pair.line]))
        rows += [row for j, i in telling[pair.line] for row in ((own[j], i), (own[:, i], j))]
    table = np.full((len(rows), max((len(row) for row, _ in rows), default=1)), -1e3, np.float32)
    for number, (row, _) in enumerate(rows):
        table[number, : len(row)] = row
    return table, [at for _, at in rows]


class Reliance(NamedTuple):
    trust: Annotated[float, "trust"] = 0.0
    sharpness: Annotated[float, "sharpness"] = sum(_SHARPNESS) / 2  # what cosines are multiplied by in a softmax
    whitening: Annotated[Array, "whitening"] = np.empty(0, np.float32)

    @staticmethod
    def of(bitext: Bitext, soft: Array, sample: Sequence[Encoded]) -> "Reliance":
        """Trust is judged before whitening, which could fit a few links even for an encoder that is blind."""
        from scipy.optimize import minimize_scalar  # slow to import

        lines = {pair.line for pair in sample}
        sure = {line: np.argwhere(q > _SURE).T for line, [q] in blocks(bitext, soft) if line in lines}
        if not (sample := [pair for pair in sample if pair.line in sure]):
            return Reliance()
        telling = {line: _telling(bitext, line, links) for line, links in sure.items()}
        table, right = _choices(bitext, sample, telling)
        found = (np.sum(table.argmax(axis=1) == right) + _DOUBT * _SEEING) / (len(right) + _DOUBT)
        if not (trust := float(np.clip((found - _BLIND) / (_SEEING - _BLIND), 0, 1))):
            return Reliance()
        whitening = learn_whitening(sample, sure)
        table, right = _choices(bitext, (whitened(pair, whitening) for pair in sample), telling)
        if not right:
            return Reliance(trust, whitening=whitening)
        best = minimize_scalar(
            lambda sharpness: -log_softmax(sharpness * table, axis=1)[np.arange(len(table)), right].mean(),
            bounds=_SHARPNESS,
            options={"xatol": 0.1},
        )
        return Reliance(trust, float(best.x), whitening)

    def maps(self, bitext: Bitext, pairs: Iterable[Encoded]) -> list[Array]:
        """For each cell, its chance of being a link, and its two kinds of likeness."""
        maps = list(np.zeros((ENCODER_MAPS, cell_offsets(bitext)[-1]), np.float32))
        views = dict(blocks(bitext, *maps))
        for pair in pairs:
            if pair.line in views:
                chances, cosines, matches = views[pair.line]
                cosines[:], matches[:] = Likeness.of(whitened(pair, self.whitening), chances.shape)
                chances[:] = mutual(self.sharpness * cosines)
        return maps

    def boost(self, chances: Array) -> Array:
        """A prior on each cell's link, which is 1 where the encoder is undecided among a few tokens."""
        return ((chances + _FLOOR) / 0.1) ** np.float32(_POWER * self.trust)
