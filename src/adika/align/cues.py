"""What the link classifier sees of a pair of tokens. Only pairs that something speaks for are described.

A map has a value for each cell: the soft links q, those of word pieces, and any of an encoder. A row of cues has the
pair's own, then its source token's, then its target token's; and after them the same three groups for each map.
"""

from typing import NamedTuple

import numpy as np

from adika.align.grid import Grid, sentence_size
from adika.align.habits import AFTER_MARK, BEFORE_MARK, LEAN, LENGTH, TRAITS
from adika.support.jit import Array, inner, kernel, wide

_PAIR, _TOKEN, _MAP_PAIR, _MAP_TOKEN = 8, 10 + TRAITS, 4, 5
_EDGE = 2
# A pair is described if one of the first maps has this much, or if a token's linked neighbour has the last.
_LEAST, _LEAST_CARRIED = np.array([0.005, 0.017, 0.017]), 0.05
# How much of a link is carried past a token that has none.
CARRY = 0.8


def cue_count(maps: int) -> int:
    return _PAIR + 2 * _TOKEN + maps * (_MAP_PAIR + 2 * _MAP_TOKEN)


def exchanged(maps: int) -> Array:
    """The order of the columns if source and target changed places."""
    order: list[int] = []
    for pair, token in [(_PAIR, _TOKEN), *[(_MAP_PAIR, _MAP_TOKEN)] * maps]:
        own = list(range(len(order), len(order) + pair + 2 * token))
        order += own[:pair] + own[pair + token :] + own[pair : pair + token]
    return np.array(order)


class Tokens(NamedTuple):
    """One side of the bitext."""

    ids: Array
    traits: Array  # [words, TRAITS]


class _Side(NamedTuple):
    """One side of a sentence pair. Its arrays have _EDGE empty places at each end of a sentence."""

    down: int  # the step from a cell to that of this side's next token
    sums: Array  # [maps, tokens]
    tops: Array  # [maps, tokens]
    answered: Array  # [tokens] the length of the tokens that each is linked to
    carried: Array  # [2, cells] the links of the nearest linked tokens after this one, and before it


@kernel
def _side(maps: Array, lines: int, down: int, places: int, across: int, lengths: Array) -> _Side:
    """`lengths` are those of the other side's tokens."""
    shape = len(maps), lines + 2 * _EDGE
    side = _Side(down, np.zeros(shape), np.zeros(shape), np.zeros(shape[1]), np.zeros((2, maps.shape[1]), np.float32))
    for j in range(_EDGE, lines + _EDGE):
        for own in range(len(maps)):
            total = top = 0.0
            for i in range(_EDGE, places + _EDGE):
                total, top = total + maps[own, j * down + i * across], max(top, maps[own, j * down + i * across])
            side.sums[own, j], side.tops[own, j] = total, top
        for i in range(places):
            side.answered[j] += maps[0, j * down + (i + _EDGE) * across] * lengths[i]
    for way, step in enumerate((1, -1)):
        for count in range(1, lines):
            j = _EDGE + (lines - 1 - count if step > 0 else count)
            passed = CARRY * max(1 - side.sums[0, j + step], 0)
            for i in range(_EDGE, places + _EDGE):
                near = (j + step) * down + i * across
                side.carried[way, j * down + i * across] = maps[0, near] + passed * side.carried[way, near]
    return side


@inner
def _token(maps: Array, cell: int, side: _Side, j: int, traits: Array, out: Array) -> None:
    q = maps[0]
    free = 1 - min(side.sums[0, j] - q[cell], 1)
    onward, backward = free * side.carried[0, cell], free * side.carried[1, cell]
    out[0], out[1] = q[cell + 2 * side.down], q[cell - 2 * side.down]
    out[2], out[3], out[4], out[5] = side.sums[0, j + 1], side.sums[0, j - 1], onward, backward
    out[6], out[7] = onward * traits[BEFORE_MARK], backward * traits[AFTER_MARK]
    out[8], out[9] = onward * traits[LEAN], backward * traits[LEAN]
    for trait in range(TRAITS):
        out[10 + trait] = traits[trait]
    out[10 + LENGTH] = np.log((side.answered[j] + 0.6) / (traits[LENGTH] + 0.6))


@inner
def _in_map(maps: Array, own: int, cell: int, side: _Side, j: int, out: Array) -> None:
    value, total = maps[own, cell], side.sums[own, j]
    out[0], out[1] = maps[own, cell + side.down], maps[own, cell - side.down]
    out[2], out[3], out[4] = min(total - value, 3), side.tops[own, j] - value, value / (total + 0.01)


@inner
def _pair(q: Array, cell: int, down: int, out: Array) -> None:
    out[0], out[1] = np.log(q[cell] + 1e-4) / 5, np.sqrt(np.sqrt(q[cell]))
    out[2], out[3] = q[cell + down - 1] + q[cell - down + 1], q[cell + 2 * down + 2] + q[cell - 2 * down - 2]
    out[4], out[5] = q[cell + down + 2] + q[cell + 2 * down + 1], q[cell - down - 2] + q[cell - 2 * down - 1]


@kernel
def describe(
    grid: Grid, source: Tokens, target: Tokens, given: Array, pieces: float, span: tuple[int, int], out: Array
) -> Array:
    """Fill rows of `out`, and return their cells. given[map] has the span's cells, and `pieces` is a cue of its own."""
    found, size = np.empty(given.shape[1], np.int64), 0
    for sentence in range(span[0], span[1]):
        height, width = sentence_size(grid, sentence)
        if not height:
            continue
        down, start = width + 2 * _EDGE, grid.cells[sentence] - grid.cells[span[0]]
        maps = np.zeros((len(given), (height + 2 * _EDGE) * down), np.float32)
        for own in range(len(given)):
            for j in range(height):
                for i in range(width):
                    maps[own, (j + _EDGE) * down + i + _EDGE] = given[own, start + j * (width + 1) + i]
        f, e = source.ids[grid.source[sentence] :][:height], target.ids[grid.target[sentence] :][:width]
        rows = _side(maps, height, down, width, wide(1), target.traits[:, LENGTH][e])
        columns = _side(maps, width, wide(1), height, down, source.traits[:, LENGTH][f])
        for j in range(height):
            for i in range(width):
                cell, row = (j + _EDGE) * down + i + _EDGE, out[size]
                near = max(
                    rows.carried[0, cell], rows.carried[1, cell], columns.carried[0, cell], columns.carried[1, cell]
                )
                wanted = near > _LEAST_CARRIED
                for own in range(min(len(maps), len(_LEAST))):
                    wanted |= maps[own, cell] > _LEAST[own]
                if not wanted:
                    continue
                _pair(maps[0], cell, down, row)
                row[6], row[7] = abs((j + 0.5) / height - (i + 0.5) / width), pieces
                _token(maps, cell, rows, j + _EDGE, source.traits[f[j]], row[_PAIR:])
                _token(maps, cell, columns, i + _EDGE, target.traits[e[i]], row[_PAIR + _TOKEN :])
                for own in range(len(maps)):
                    part = row[_PAIR + 2 * _TOKEN + own * (_MAP_PAIR + 2 * _MAP_TOKEN) :]
                    part[0], part[1] = maps[own, cell], np.sqrt(maps[own, cell])
                    part[2], part[3] = maps[own, cell + down + 1], maps[own, cell - down - 1]
                    _in_map(maps, own, cell, rows, j + _EDGE, part[_MAP_PAIR:])
                    _in_map(maps, own, cell, columns, i + _EDGE, part[_MAP_PAIR + _MAP_TOKEN :])
                found[size], size = grid.cells[sentence] + j * (width + 1) + i, size + 1
    return found[:size].copy()
