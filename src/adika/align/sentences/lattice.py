"""Forward-backward over beads (Gale and Church 1993; Moore 2002) in a band, with affine gaps (Gotoh 1982)."""

import math
from typing import NamedTuple

import numpy as np

from adika.support.arrays import offsets_of, ranges, rows_of
from adika.support.jit import Array, inner, kernel

# The source and target sentences of each kind of bead. All but the last two are pairs.
SHAPES = np.array([(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3), (1, 0), (0, 1)])
PAIRED, WIDEST = 6, 3
# A gap is a run of sentences that the other side lacks. It may open, go on, pass to the other side, or close.
OPEN, STAY, SWITCH, CLOSE = np.log([1e-3, 0.97, 0.03, 2e-3]).tolist()
FIRST_OPEN = math.log(0.1)
NEVER = -1e30


class Band(NamedTuple):
    """Node (i, j) has i source and j target sentences behind it. Row i = first + r has low[r] <= j < high[r].

    Both bounds rise. Paths run from the first node to the last, and nodes are numbered row by row.
    """

    first: int
    low: Array
    high: Array
    starts: Array  # [rows + 1] the number of each row's first node

    @staticmethod
    def of(first: int, low: Array, high: Array) -> "Band":
        return Band(first, low, high, offsets_of(high - low))

    def nodes(self) -> tuple[Array, Array]:
        return self.first + rows_of(self.starts), ranges(self.low, self.high - self.low)

    def numbers(self, i: Array, j: Array) -> Array:
        return (self.starts[:-1] - self.low)[i - self.first] + j

    def turned(self) -> tuple["Band", Array]:
        """With the sides exchanged, and the number there of each node here."""
        columns = np.arange(self.low[0], self.high[-1])
        low, high = (self.first + np.searchsorted(own, columns, "right") for own in (self.high, self.low))
        other, (i, j) = Band.of(int(columns[0]), low, high), self.nodes()
        return other, other.numbers(j, i)


class Beads(NamedTuple):
    """Each has the sentences just before its `source` and `target`, as many as SHAPES[kind] says."""

    source: Array
    target: Array
    kind: Array
    chance: Array

    def chosen(self, which: Array) -> "Beads":
        return Beads(*(own[which] for own in self))

    def pairs(self, least: float) -> "Beads":
        """Above a half, no two of them cross or overlap."""
        return self.chosen((self.kind < PAIRED) & (self.chance > least))

    def spans(self, side: int) -> tuple[Array, Array]:
        ends = self.target if side else self.source
        return ends - SHAPES[self.kind, side], ends


@inner
def _node(band: Band, row: int, column: int) -> int:
    if row < 0 or row >= len(band.low) or not band.low[row] <= column < band.high[row]:
        return -1
    return band.starts[row] + column - band.low[row]


@inner
def _plus(a: float, b: float) -> float:
    return max(a, b) if abs(a - b) > 20 else max(a, b) + math.log(1 + math.exp(-abs(a - b)))


@inner
def _weight(odds: Array, priors: Array, node: int, kind: int) -> float:
    return priors[kind] + odds[node, kind] if kind < PAIRED else priors[kind]


@kernel
def _forward(band: Band, odds: Array, priors: Array) -> Array:
    """[nodes, 3] the log weight of the paths to a node: all that are between beads, and those in each side's gap."""
    found = np.full((band.starts[-1], 3), NEVER)
    for row in range(len(band.low)):
        for column in range(band.low[row], band.high[row]):
            node = _node(band, row, column)
            total, close = NEVER if node else 0.0, CLOSE if node < len(found) - 1 else 0.0
            for kind in range(len(SHAPES)):
                last = _node(band, row - SHAPES[kind, 0], column - SHAPES[kind, 1])
                if last < 0:
                    continue
                total = _plus(total, found[last, 0] + _weight(odds, priors, node, kind))
                if kind >= PAIRED:
                    gap = kind - PAIRED + 1
                    opened = found[last, 0] + (OPEN if last else FIRST_OPEN)
                    found[node, gap] = _plus(opened, _plus(found[last, gap] + STAY, found[last, 3 - gap] + SWITCH))
                    total = _plus(total, found[node, gap] + close)
            found[node, 0] = total
    return found


@kernel
def _backward(band: Band, odds: Array, priors: Array, forward: Array) -> Array:
    """[nodes, kinds] the posterior of each bead that ends at a node."""
    found, chances = np.full(forward.shape, NEVER), np.zeros((len(forward), len(SHAPES)), np.float32)
    found[-1] = 0.0
    for row in range(len(band.low) - 1, -1, -1):
        for column in range(band.high[row] - 1, band.low[row] - 1, -1):
            node = _node(band, row, column)
            for gap in range(1, 3 * (node < len(found) - 1)):
                found[node, gap] = _plus(found[node, gap], found[node, 0] + CLOSE)
            for kind in range(len(SHAPES)):
                last = _node(band, row - SHAPES[kind, 0], column - SHAPES[kind, 1])
                if last < 0:
                    continue
                rest = found[node, 0] + _weight(odds, priors, node, kind)
                found[last, 0] = _plus(found[last, 0], rest)
                share = forward[last, 0] + rest - forward[-1, 0]
                if share > -20:
                    chances[node, kind] = math.exp(share)
                if kind >= PAIRED:
                    gap = kind - PAIRED + 1
                    opened = found[node, gap] + (OPEN if last else FIRST_OPEN)
                    found[last, 0] = _plus(found[last, 0], opened)
                    found[last, gap] = _plus(found[last, gap], found[node, gap] + STAY)
                    found[last, 3 - gap] = _plus(found[last, 3 - gap], found[node, gap] + SWITCH)
    return chances


def forward_backward(band: Band, odds: Array, priors: Array, least: float = 0.02) -> tuple[Beads, float]:
    """The beads with a posterior over `least`, in order, and the log weight of all paths.

    odds[node, kind] is the log odds that the pair which ends there is a translation, against unrelated sentences.
    """
    forward = _forward(band, odds, np.log(priors))
    chances = _backward(band, odds, np.log(priors), forward)
    nodes, kinds = np.nonzero(chances > least)
    rows = np.searchsorted(band.starts, nodes, "right") - 1
    columns = nodes - band.starts[rows] + band.low[rows]
    return Beads(band.first + rows, columns, kinds, np.minimum(chances[nodes, kinds], 1)), float(forward[-1, 0])
