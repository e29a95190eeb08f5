"""Alignment by agreement (Liang, Taskar and Klein 2006), on leave-one-out counts (Wang et al. 2015).

Unlike theirs, the counts back off to stems and then to a prior. docs/joint-plus.md has the symbols.
"""

from typing import NamedTuple

import numpy as np

from adika.align.grid import Grid, sentence_size
from adika.align.posteriors import Sums, Trellis, hmm, model1, new_trellis
from adika.align.stems import Views
from adika.support.jit import Array, inner, kernel

# a, for a word and for a stem.
WORD_STRENGTH, STEM_STRENGTH = 2.0, 0.5
# The share of a word's back-off that goes straight to the prior. The stems share the rest.
DIRECT = 0.2
NULL_PROBABILITY = 0.1


class LinkCounts(NamedTuple):
    """The sums of the soft links q, in every view."""

    pairs: Array  # [pairs] c(f, e)
    linked: Array  # [classes] c(f) and c(e)


class Model(NamedTuple):
    prior: Array  # [pairs of words] how many times likelier than chance each is
    jumps: Array  # [directions, widths] with no widths for Model 1


class _Side(NamedTuple):
    """One side of one sentence in one view. A class's sum stands at its first token."""

    first: Array
    linked: Array  # over the other sentences
    rarity: Array  # 1 / P(class)


@inner
def _open(classes: Array, tokens: int, views: Views, totals: LinkCounts, side: _Side) -> None:
    for j in range(len(classes)):
        first = 0
        while classes[first] != classes[j]:
            first += 1
        side.first[j], side.linked[j] = first, totals.linked[classes[j]]
        side.rarity[j] = tokens / views.sizes[classes[j]]


@inner
def _leave_one_out(own: Array, slots: Array, totals: LinkCounts, rows: _Side, columns: _Side, others: Array) -> None:
    """Set others[j, i] = c(f, e) at the first tokens of f and e, and take `own` out of it and of both sides."""
    height, width = others.shape
    for j in range(height):
        for i in range(width):
            others[j, i] = totals.pairs[slots[j * (width + 1) + i]]
    for j in range(height):
        for i in range(width):
            f, e, mine = rows.first[j], columns.first[i], own[j * (width + 1) + i]
            others[f, e] -= mine
            rows.linked[f] -= mine
            columns.linked[e] -= mine


@inner
def _smooth(
    others: Array, back: Array, strength: float, rows: _Side, columns: _Side, share: float, cell: Array
) -> None:
    """Move cell[j, i] this share of the way to r(f, e) = (c(f, e) / P(f) + a back[j, i]) / (c(e) + a)."""
    height, width = others.shape
    for j in range(height):
        f = rows.first[j]
        for i in range(width):
            e = columns.first[i]
            ratio = (max(others[f, e], 0.0) * rows.rarity[j] + strength * back[j, i]) / (columns.linked[e] + strength)
            cell[j, i] += share * (ratio - cell[j, i])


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
    forward, reverse = np.empty((size, size + 1)), np.empty((size, size + 1))
    priors, counts, work = np.empty(size * size), np.empty(size * size), new_trellis(size, size)
    rows = _Side(np.empty(size, np.int64), np.empty(size), np.empty(size))
    columns = _Side(np.empty(size, np.int64), np.empty(size), np.empty(size))
    stems = len(views.slots) - 1
    for sentence in range(span[0], span[1]):
        height, width = sentence_size(grid, sentence)
        if not height:
            continue
        start, shape = grid.cells[sentence], (height, width)
        prior, others = priors[: height * width].reshape(shape), counts[: height * width].reshape(shape)
        for j in range(height):
            for i in range(width):
                prior[j, i] = forward[j, i] = reverse[i, j] = model.prior[grid.slots[start + j * (width + 1) + i]]
        weight = DIRECT
        for view in range(stems, -1, -1):
            _open(views.source[view, grid.source[sentence] :][:height], grid.source[-1], views, totals, rows)
            _open(views.target[view, grid.target[sentence] :][:width], grid.target[-1], views, totals, columns)
            _leave_one_out(soft[start:], views.slots[view, start:], totals, rows, columns, others)
            if view:
                # The cells hold the running mean of the prior and the stems, which the words then back off to.
                weight += (1 - DIRECT) / stems
                share = (1 - DIRECT) / stems / weight
                _smooth(others, prior, STEM_STRENGTH, rows, columns, share, forward)
                _smooth(others.T, prior.T, STEM_STRENGTH, columns, rows, share, reverse)
            else:
                _smooth(others, forward, WORD_STRENGTH, rows, columns, 1.0, forward)
                _smooth(others.T, reverse, WORD_STRENGTH, columns, rows, 1.0, reverse)
        _posteriors(forward, height, width, model.jumps[0], work, sums[0])
        _posteriors(reverse, width, height, model.jumps[1], work, sums[1])
        for j in range(height):
            own = soft[start + j * (width + 1) :]
            for i in range(width):
                both = forward[j, i] * reverse[i, j]
                own[i] += step_size * ((np.sqrt(both) if geometric else both) - own[i])


@kernel
def add_links(slots: Array, soft: Array, counts: Array) -> None:
    for cell in range(len(soft)):
        counts[slots[cell]] += soft[cell]
