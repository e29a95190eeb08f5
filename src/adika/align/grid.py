"""Where each pair of tokens in the parallel text finds its entry of t. This is worked out once."""

import itertools
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from adika.corpus.bitext import Bitext
from adika.support.arrays import offsets_of, rows_of
from adika.support.jit import Array, inner, kernel

# Counts are summed over this many chunks in order, so that the number of threads cannot change them.
_CHUNKS = 8


class Grid(NamedTuple):
    """Sentence s has a [J, I + 1] block of slots at cells[s]: a row a source token, with NULL last.

    A pair with an empty side has no block, and takes no part in training.
    """

    source: Array  # offsets of the source sentences
    target: Array  # offsets of the target sentences
    cells: Array
    slots: Array


def even_spans(grid: Grid) -> list[tuple[int, int]]:
    """Runs of sentences with about as many cells each."""
    edges = np.searchsorted(grid.cells, np.linspace(0, grid.cells[-1], _CHUNKS + 1))
    return list(itertools.pairwise(edges.tolist()))


@inner
def sentence_size(grid: Grid, sentence: int) -> tuple[int, int]:
    """(J, I), with J = 0 for a pair that has no block."""
    width = grid.target[sentence + 1] - grid.target[sentence]
    return (grid.cells[sentence + 1] - grid.cells[sentence]) // (width + 1), width


@kernel
def _number_pairs(
    grid: Grid, tokens: Array, by_word: Array, sentence: Array, target: Array, null: int
) -> tuple[Array, Array]:
    """Fill grid.slots, and return the CSR structure of the word pairs that the slots number.

    tokens[by_word[f] : by_word[f + 1]] are the occurrences of source word f.
    """
    starts = np.zeros(len(by_word), np.int32)
    columns = np.empty(len(grid.slots), np.int32)
    slot_of = np.full(null + 1, -1, np.int32)
    size = 0
    for f in range(len(by_word) - 1):
        occurrences = tokens[by_word[f] : by_word[f + 1]]
        first = size
        for token in occurrences:
            for e in target[grid.target[sentence[token]] : grid.target[sentence[token] + 1]]:
                if slot_of[e] < first:
                    slot_of[e], columns[size] = size, e
                    size += 1
        columns[first:size].sort()
        for slot in range(first, size):
            slot_of[columns[slot]] = slot
        for token in occurrences:
            s = sentence[token]
            width = grid.target[s + 1] - grid.target[s]
            if width:
                row = grid.cells[s] + (token - grid.source[s]) * (width + 1)
                for i in range(width):
                    grid.slots[row + i] = slot_of[target[grid.target[s] + i]]
                grid.slots[row + width] = size
        if size > first:
            columns[size] = null
            size += 1
        starts[f + 1] = size
    return starts, columns[:size].copy()


def build_grid(bitext: Bitext, shape: tuple[int, int]) -> tuple[Grid, csr_array]:
    """The grid, and the word pairs that meet in some sentence, as entries of a table of this shape."""
    source, target = bitext
    cells = offsets_of(np.where(target.lengths > 0, source.lengths * (target.lengths + 1), 0))
    grid = Grid(source.offsets, target.offsets, cells, np.empty(cells[-1], np.int32))
    by_word = offsets_of(np.bincount(source.ids, minlength=shape[0]))
    tokens = np.argsort(source.ids, kind="stable")
    starts, columns = _number_pairs(grid, tokens, by_word, rows_of(source.offsets), target.ids, shape[1] - 1)
    return grid, csr_array((np.ones(len(columns), np.bool_), columns, starts), shape)
