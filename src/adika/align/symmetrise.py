"""Symmetrisation (Koehn, Och and Marcu 2003), in the scan order of Moses' symal, on which the result depends."""

import numpy as np

from adika.align.links import Links
from adika.support.jit import Array, inner, kernel

METHODS = ("intersection", "grow-diag", "grow-diag-final-and", "grow-diag-final", "union")
_INTERSECTION, _GROW, _FINAL_AND, _FINAL, _UNION = range(5)
# Flags of a cell of the [target, source] matrix.
_FORWARD, _REVERSE, _CHOSEN = 1, 2, 4
_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


@inner
def _choose(matrix: Array, covered: Array, e: int, f: int) -> None:
    matrix[e, f] |= _CHOSEN
    covered[0, e] = covered[1, f] = 1


@inner
def _grow(matrix: Array, covered: Array) -> None:
    """Add each candidate beside a chosen link that has an uncovered end, until none is left."""
    height, width = matrix.shape
    growing = True
    while growing:
        growing = False
        for e in range(height):
            for f in range(width):
                if matrix[e, f] & _CHOSEN:
                    for down, across in _NEIGHBOURS:
                        row, column = e + down, f + across
                        inside = 0 <= row < height and 0 <= column < width
                        if inside and matrix[row, column] and not (covered[0, row] and covered[1, column]):
                            _choose(matrix, covered, row, column)
                            growing = True


@inner
def _add(matrix: Array, covered: Array, flags: int, most_covered: int) -> None:
    """Add the cells with just these flags, if no more than `most_covered` of their two ends are covered."""
    for e in range(matrix.shape[0]):
        for f in range(matrix.shape[1]):
            if matrix[e, f] == flags and covered[0, e] + covered[1, f] <= most_covered:
                _choose(matrix, covered, e, f)


@kernel
def _symmetrise(forward: Links, reverse: Links, method: int) -> Links:
    most = len(forward.source) + len(reverse.source)
    joined = Links(np.zeros(len(forward.offsets), np.int64), np.empty(most, np.int32), np.empty(most, np.int32))
    size = 0
    for s in range(len(forward.offsets) - 1):
        height, width = 0, 0
        for links in (forward, reverse):
            for link in range(links.offsets[s], links.offsets[s + 1]):
                height, width = max(height, links.target[link] + 1), max(width, links.source[link] + 1)
        matrix, covered = np.zeros((height, width), np.uint8), np.zeros((2, max(height, width)), np.uint8)
        for links, flag in ((forward, _FORWARD), (reverse, _REVERSE)):
            for link in range(links.offsets[s], links.offsets[s + 1]):
                matrix[links.target[link], links.source[link]] |= flag
        _add(matrix, covered, _FORWARD | _REVERSE, 2)
        if _GROW <= method <= _FINAL:
            _grow(matrix, covered)
        if method >= _FINAL_AND:
            _add(matrix, covered, _REVERSE, method - _FINAL_AND)
            _add(matrix, covered, _FORWARD, method - _FINAL_AND)
        for f in range(width):
            for e in range(height):
                if matrix[e, f] & _CHOSEN:
                    joined.source[size], joined.target[size] = f, e
                    size += 1
        joined.offsets[s + 1] = size
    return Links(joined.offsets, joined.source[:size], joined.target[:size])


def symmetrise(forward: Links, reverse: Links, method: str) -> Links:
    """In `forward`, from t(f|e), a source token has at most one link. In `reverse` a target token has."""
    return _symmetrise(forward, reverse, METHODS.index(method))
