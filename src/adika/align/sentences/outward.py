"""What the outward form of sentences says of a pair: their lengths, and where paragraphs end."""

import numpy as np
from scipy import stats

from adika.align.sentences.lattice import PAIRED, SHAPES, WIDEST, Band, Beads
from adika.support.arrays import offsets_of, ranges
from adika.support.jit import Array

# Of the difference in square roots of length, where the mean length is 1: its scale, and Student's degrees of freedom.
_SCALE, _FREEDOM = 0.08, 3
# What is assumed of the lengths weighs as much as this many pairs.
_ASSUMED = 8
# The odds of lengths count for less, since words repeat some of what they say.
_WEIGHT = 0.8


class Lengths:
    """Gale and Church's (1993) model of characters, with heavy tails, against lengths that are gamma distributed."""

    def __init__(self, source: Array, target: Array, ratio: float) -> None:
        """`ratio` is the target's characters for one of the source's."""
        self._unit, self._ratio, self._scale = source.mean(), ratio, _SCALE
        self._roots, self._alone = [], []
        for own in (source, target):
            sums, ends = offsets_of(own), np.arange(len(own) + 1)
            counts = np.arange(1, WIDEST + 1)[:, None]
            totals = np.maximum(sums - sums[np.maximum(ends - counts, 0)], 1) / self._unit
            # A few sentences say little of how lengths vary.
            shape = (len(own) + _ASSUMED) / (len(own) * own.var() / own.mean() ** 2 + _ASSUMED / 3)
            usual = stats.gamma.logpdf(totals, counts * shape, scale=own.mean() / self._unit / shape)
            odd = stats.lognorm.logpdf(totals, 1.5, scale=counts * own.mean() / self._unit)
            self._roots.append(np.sqrt(totals, dtype=np.float32))
            self._alone.append(np.logaddexp(usual, odd - 3).astype(np.float32) + np.log(2 * self._roots[-1]))

    def learn(self, sure: Beads) -> None:
        x, y = (self._roots[side][SHAPES[sure.kind, side] - 1, sure[side]] for side in (0, 1))
        self._ratio = float(np.median(np.append((y / x) ** 2, [self._ratio] * 2)))
        spread = np.abs(y / self._ratio**0.5 - x).sum()  # Its mean is about Student's scale.
        self._scale = float(spread + _ASSUMED * _SCALE) / (len(x) + _ASSUMED)

    def add(self, band: Band, odds: Array) -> None:
        (i, j), root = band.nodes(), self._ratio**0.5
        peak = float(stats.t.logpdf(0, _FREEDOM, scale=self._scale * root**0.5))
        for kind, (a, b) in enumerate(SHAPES[:PAIRED] - 1):
            apart = (self._roots[1][b][j] / root - self._roots[0][a][i]) / self._scale
            fit = peak - (_FREEDOM + 1) / 2 * np.log1p(apart * apart / _FREEDOM)
            odds[:, kind] += _WEIGHT * (fit - (self._alone[0][a][i] + self._alone[1][b][j]) / 2)


class Paragraphs:
    """How far the two sides end paragraphs together, and never inside a pair. It is learned, from no assumption."""

    def __init__(self, source: Array, target: Array) -> None:
        """Whether each sentence is its paragraph's last."""
        self._ended = [np.append(1, own).astype(np.int8) for own in (source, target)]
        self._together, self._inside = np.zeros((2, 2)), [np.zeros(len(own)) for own in self._ended]

    def learn(self, sure: Beads) -> None:
        usual = [(np.bincount(own[1:], minlength=2) + 1) / (len(own) + 1) for own in self._ended]
        ends = 2 * self._ended[0][sure.source] + self._ended[1][sure.target]
        seen = np.bincount(ends, minlength=4).reshape(2, 2) + _ASSUMED * np.outer(*usual)
        self._together = np.log(seen / seen.sum() / np.outer(*usual))
        for side, ended in enumerate(self._ended):
            starts, stops = sure.spans(side)
            seen = np.bincount(ended[ranges(starts + 1, stops - starts - 1)], minlength=2) + _ASSUMED * usual[side]
            self._inside[side] = np.cumsum(np.log(seen / seen.sum() / usual[side])[ended])

    def add(self, band: Band, odds: Array) -> None:
        nodes = band.nodes()
        odds += self._together[self._ended[0][nodes[0]], self._ended[1][nodes[1]]][:, None]
        for kind, side in np.argwhere(SHAPES[:PAIRED] > 1):
            inside, ends = self._inside[side], nodes[side]
            odds[:, kind] += inside[ends - 1] - inside[np.maximum(ends - SHAPES[kind, side], 0)]
