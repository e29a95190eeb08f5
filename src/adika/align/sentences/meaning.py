"""What a pretrained encoder says of a pair: the cosine of its sides' mean vectors (after Thompson and Koehn 2019)."""

from itertools import chain

import numpy as np

from adika.align.encoder import Encoder
from adika.align.sentences.lattice import PAIRED, SHAPES, WIDEST, Band, Beads
from adika.support.arrays import unit
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.threads import spans

_BLOCK, _SAMPLE = 200, 500
# By how many deviations a translation is assumed to be nearer than other sentences, and the pairs that this weighs.
_APART, _ASSUMED = 2.0, 5
# It repeats some of what words say.
_WEIGHT = 0.8


def _vectors(encoder: Encoder, sentences: list[list[str]]) -> Array:
    """[WIDEST, sentences + 1, width] for the 1, 2 or 3 before each place. Their language's mean is taken off."""
    blocks = (
        encoder.encode(sentences[start:stop]) for start, stop in progress(spans(len(sentences), _BLOCK), "encoding")
    )
    sums, sizes = map(
        np.array, zip(*((own.vectors.sum(axis=0), len(own.words)) for own in chain.from_iterable(blocks)), strict=True)
    )
    sums -= np.outer(sizes, sums.sum(axis=0) / max(sizes.sum(), 1))
    padded = np.pad(sums, ((WIDEST, 0), (0, 0)))
    shifted = [padded[WIDEST - 1 - back : len(padded) - back] for back in range(WIDEST)]
    return np.stack(list(map(unit, np.cumsum(shifted, axis=0))))


class Meaning:
    """Cosines are taken to be normal, for translations and for neighbours. So an encoder that cannot tell the two
    apart comes to have no say."""

    def __init__(self, encoder: Encoder, source: list[list[str]], target: list[list[str]]) -> None:
        self._source, self._target = _vectors(encoder, source), _vectors(encoder, target)
        some = [own[0, 1 :: len(own[0]) // _SAMPLE + 1] for own in (self._source, self._target)]
        self._deviation = max(float((some[0] @ some[1].T).std()), 1e-3)
        self._other, self._same = 0.0, _APART * self._deviation

    def learn(self, sure: Beads) -> None:
        ours = self._source[SHAPES[sure.kind, 0] - 1, sure.source]
        theirs = self._target[SHAPES[sure.kind, 1] - 1, sure.target]
        same, other = (ours * theirs).sum(axis=1), (ours[1:] * theirs[:-1]).sum(axis=1)
        self._same = float(same.sum() + _ASSUMED * _APART * self._deviation) / (len(same) + _ASSUMED)
        self._other = min(float(other.sum()) / (len(other) + _ASSUMED), self._same)
        apart = np.concatenate([same - self._same, other - self._other, [self._deviation] * _ASSUMED])
        self._deviation = float(np.sqrt(np.mean(apart**2)))

    def add(self, band: Band, odds: Array) -> None:
        slope, middle = _WEIGHT * (self._same - self._other) / self._deviation**2, (self._same + self._other) / 2
        a, b = SHAPES[:PAIRED].T - 1
        for row, (low, high) in enumerate(zip(band.low, band.high, strict=True)):
            cosines = self._target[:, low:high] @ self._source[:, band.first + row].T
            odds[band.starts[row] : band.starts[row + 1]] += slope * (cosines[b, :, a].T - middle)
