"""Alignment by agreement (Liang, Taskar and Klein 2006), on leave-one-out counts (Wang et al. 2015).

Unlike theirs, the counts back off to stems and then to a prior. docs/method.md has the symbols.
"""

from typing import Any, NamedTuple

import numpy as np

from adika.align.grid import Grid, find_entries, sentence_size
from adika.align.posteriors import Sums, Trellis, hmm, model1, new_trellis
from adika.align.stems import VIEWS, Views
from adika.support.jit import Array, inner, kernel
from adika.support.prefetch import prefetch

# a, for a word and for a stem.
WORD_STRENGTH, STEM_STRENGTH = 2.0, 0.5
# The share of a word's back-off that goes straight to the prior. The stems share the rest.
DIRECT = 0.2
NULL_PROBABILITY = 0.1
_AHEAD = 16  # cells


class LinkCounts(NamedTuple):
    """The sums of the soft links q, in every view."""

    pairs: Array  # [pairs] c(f, e)
    linked: Array  # [classes] c(f) and c(e)


class Model(NamedTuple):
    prior: Array  # [pairs of words] how many times likelier than chance each is
    boost: Array  # [cells] the same for pairs of tokens, beyond what their words say; or empty
    jumps: Array  # [directions, widths] with no widths for Model 1


class _Side(NamedTuple):
    """One side of one sentence."""

    own: Array  # [tokens] the sum of q
    first: Array  # [tokens, views] the first token of its class
    weight: Array  # [tokens, views] 1 / (c + a), with c over the other sentences
    rarity: Array  # [tokens, views] 1 / P(class)


@kernel
def _new_side(size: int) -> _Side:
    return _Side(np.empty(size), np.empty((size, VIEWS), np.uint32), np.empty((size, VIEWS)), np.empty((size, VIEWS)))


@inner
def _open(words: Array, classes: Array, tokens: int, views: Views, totals: LinkCounts, side: _Side) -> None:
    for view in range(len(classes)):
        for j in range(len(words)):
            first, own = 0, classes[view, words[j]]
            while classes[view, words[first]] != own:
                first += 1
            side.first[j, view], side.rarity[j, view] = first, tokens / views.sizes[own]
            side.weight[j, view] = totals.linked[own]
            side.weight[first, view] -= side.own[j]
        for j in range(len(words) - 1, -1, -1):
            side.weight[j, view] = 1 / (
                side.weight[side.first[j, view], view] + (STEM_STRENGTH if view else WORD_STRENGTH)
            )


@inner
def _merge(own: Array, height: int, width: int, rows: _Side, columns: _Side, merged: Array) -> None:
    """Sum q over the cells that have the same two classes, into merged[j, i, view] at the classes' first tokens."""
    for j in range(height):
        row, mine = merged[j], own[j * (width + 1) :]
        for i in range(width):
            for view in range(VIEWS):
                row[i, view] = mine[i]
    for view in range(VIEWS):
        for j in range(height):
            for i in range(width if rows.first[j, view] < j else 0):
                merged[rows.first[j, view], i, view] += merged[j, i, view]
        for i in range(width):
            for j in range(height if columns.first[i, view] < i else 0):
                merged[j, columns.first[i, view], view] += merged[j, i, view]


@inner
def _ratios(count: float, back: tuple[float, float], rows: _Side, j: int, columns: _Side, i: int, view: int) -> Any:
    """r(f, e) = (c(f, e) / P(f) + a back) / (c(e) + a), and r(e, f)."""
    strength, count = STEM_STRENGTH if view else WORD_STRENGTH, max(count, 0.0)
    return (
        (count * rows.rarity[j, view] + strength * back[0]) * columns.weight[i, view],
        (count * columns.rarity[i, view] + strength * back[1]) * rows.weight[j, view],
    )


@inner
def _look_ahead(soon: int, later: int, views: Views, totals: LinkCounts, model: Model) -> None:
    """A pair of words must have arrived before its pairs of stems can be asked for."""
    prefetch(model.prior, later)
    prefetch(totals.pairs, later)
    for view in range(VIEWS - 1 if len(views.pairs) else 0):
        prefetch(views.pairs[view], later)
        prefetch(totals.pairs, views.pairs[view, soon])


@inner
def _posteriors(cell: Array, height: int, width: int, jumps: Array, work: Trellis, sums: Sums) -> None:
    cell[:height, width] = 1
    if len(jumps):
        hmm(cell, height, width, jumps, NULL_PROBABILITY, work, sums)
    else:
        model1(cell, height, width)


@kernel
def agree(
    grid: Grid,
    words: tuple[Array, Array],
    views: Views,
    totals: LinkCounts,
    model: Model,
    geometric: bool,
    step_size: float,
    span: tuple[int, int],
    soft: Array,
    sums: tuple[Sums, Sums],
) -> None:
    """Move the span's cells of `soft` by `step_size` towards the posteriors' product, or their geometric mean.

    `totals` holds the sums of `soft` as it was. Each direction's expected jumps are added to its `sums`.
    """
    size = 0
    for sentence in range(span[0], span[1]):
        size = max(size, max(sentence_size(grid, sentence)))
    forward, reverse, work = np.empty((size, size + 1)), np.empty((size, size + 1)), new_trellis(size, size)
    merged, rows, columns = np.empty((size, size, VIEWS)), _new_side(size), _new_side(size)
    rows.first[:] = columns.first[:] = size
    entries, stems = np.zeros(size * (size + 1) + 2 * _AHEAD, np.uint32), len(views.pairs)
    direct, share = (DIRECT, (1 - DIRECT) / stems) if stems else (1.0, 0.0)
    for sentence in range(span[0], span[1]):
        height, width = sentence_size(grid, sentence)
        if not height:
            continue
        start, f, e = grid.cells[sentence], words[0][grid.source[sentence] :], words[1][grid.target[sentence] :]
        own = soft[start:]
        find_entries(grid, sentence, entries)
        rows.own[:height] = columns.own[:width] = 0
        for j in range(height):
            row, total = own[j * (width + 1) :], 0.0
            for i in range(width):
                total += row[i]
                columns.own[i] += row[i]
            rows.own[j] = total
        _open(f[:height], views.source, grid.source[-1], views, totals, rows)
        _open(e[:width], views.target, grid.target[-1], views, totals, columns)
        _merge(own, height, width, rows, columns, merged)
        for j in range(height):
            pairs = entries[j * (width + 1) :]
            for i in range(width):
                _look_ahead(pairs[i + _AHEAD], pairs[i + 2 * _AHEAD], views, totals, model)
                pair = pairs[i]
                prior = np.float64(model.prior[pair])
                ours = theirs = direct * prior
                for view in range(1, VIEWS if stems else 1):
                    count = totals.pairs[views.pairs[view - 1, pair]]
                    count -= merged[rows.first[j, view], columns.first[i, view], view]
                    ratios = _ratios(count, (prior, prior), rows, j, columns, i, view)
                    ours, theirs = ours + share * ratios[0], theirs + share * ratios[1]
                count = totals.pairs[pair] - merged[rows.first[j, 0], columns.first[i, 0], 0]
                ours, theirs = _ratios(count, (ours, theirs), rows, j, columns, i, 0)
                boost = model.boost[start + j * (width + 1) + i] if len(model.boost) else 1.0
                forward[j, i], reverse[i, j] = boost * ours, boost * theirs
        _posteriors(forward, height, width, model.jumps[0], work, sums[0])
        _posteriors(reverse, width, height, model.jumps[1], work, sums[1])
        for j in range(height):
            row = own[j * (width + 1) :]
            for i in range(width):
                both = forward[j, i] * reverse[i, j]
                row[i] += step_size * ((np.sqrt(both) if geometric else both) - row[i])


@kernel
def sum_links(grid: Grid, soft: Array, starts: Array, columns: Array, views: Views, totals: LinkCounts) -> None:
    """Add to `totals`. `starts` and `columns` are the pairs of words, as a CSR matrix's."""
    for sentence in range(len(grid.cells) - 1):
        height, width = sentence_size(grid, sentence)
        for j in range(height):
            start, counts = grid.cells[sentence] + j * (width + 1), totals.pairs[grid.rows[grid.source[sentence] + j] :]
            slots, row = grid.slots[start:], soft[start:]
            for i in range(width):
                counts[slots[i]] += row[i]
    for view in range(len(views.source)):
        for f in range(len(starts) - 1):
            total = 0.0
            for pair in range(starts[f], starts[f + 1]):
                total += totals.pairs[pair]
                totals.linked[views.target[view, columns[pair]]] += totals.pairs[pair]
                if view:
                    totals.pairs[views.pairs[view - 1, pair]] += totals.pairs[pair]
            totals.linked[views.source[view, f]] += total
