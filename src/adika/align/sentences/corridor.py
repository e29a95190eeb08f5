"""Where in two documents to look: near the pairs that are sure, and between them by bisection."""

from collections.abc import Callable, Iterator

import numpy as np

from adika.align.sentences.lattice import Band, Beads
from adika.support.jit import Array

# The band strays this far from the line between two anchors, and this much further than they allow.
_REACH, _MARGIN = 48, 6
# A probe is so many sentences, and has found its place if so many of them have a likely pair.
_PROBE, _FOUND = 40, 12
_TRIES = (1 / 2, 1 / 4, 3 / 4, 1 / 8, 7 / 8, 3 / 8, 5 / 8)

Node = tuple[int, int]


def _probed(start: Node, end: Node, align: Callable[[Band], Beads]) -> Iterator[Node]:
    """Anchors in a stretch that the band would not cover. Each probe is aligned with all of the stretch's target."""
    tall, wide = end[0] - start[0], end[1] - start[1]
    if min(tall, wide) <= _REACH:
        return
    # Where most of the source has no translation, the rest is likely to be at one of its ends.
    ends = (wide / tall / 2, 1 - wide / tall / 2) if tall > 2 * wide else ()
    for share in (*ends, *_TRIES[: tall // _PROBE]):
        first = start[0] + round(share * (tall - _PROBE))
        found = align(Band.of(first, np.full(_PROBE + 1, start[1]), np.full(_PROBE + 1, end[1] + 1))).pairs(0.5)
        if len(found.kind) >= _FOUND:
            # The outer ones have neighbours on one side only, and are less sure.
            inside = list(zip(found.source.tolist(), found.target.tolist(), strict=True))[3:-3]
            yield from (*_probed(start, inside[0], align), *inside, *_probed(inside[-1], end, align))
            return


def band_through(start: Node, end: Node, sure: Beads, align: Callable[[Band], Beads]) -> Band:
    known = [start, *zip(sure.source.tolist(), sure.target.tolist(), strict=True), end]
    anchors = [start]
    for node in known[1:]:
        anchors += [*_probed(anchors[-1], node, align), node]
    i, j = np.array(anchors).T
    rows = np.arange(start[0], end[0] + 1)

    def bound(before: Array, way: int) -> Array:
        """For the rows, of which each has this anchor before it."""
        tall, wide = np.diff(i)[before], np.diff(j)[before]
        line = j[before] + (rows - i[before] + way) * wide // np.maximum(tall, 1)
        reach = np.where(np.minimum(tall, wide) <= _REACH, wide, _REACH)
        return np.clip(np.clip(line + way * reach, j[before], j[before + 1]) + way * _MARGIN, start[1], end[1])

    low, high = (
        bound(np.clip(np.searchsorted(i, rows + way * _MARGIN + (way > 0)) - 1, 0, len(i) - 2), way) for way in (-1, 1)
    )
    low[0], high[-1] = start[1], end[1]
    return Band.of(start[0], np.minimum.accumulate(low[::-1])[::-1].copy(), np.maximum.accumulate(high) + 1)
