"""Where each pair of tokens in the parallel text finds its entry of t. This is worked out once."""

import itertools
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from adika.support.arrays import offsets_of, ranges, rows_of
from adika.support.jit import Array, inner, kernel
from adika.text.arrays import Bitext

# Counts are summed over this many chunks in order, so that the number of threads cannot change them.
_CHUNKS = 8


class Grid(NamedTuple):
    """Sentence s has a [J, I + 1] block of slots at cells[s]: a row a source token, with NULL last.

    A slot counts from the first entry of its source word, so that two bytes usually hold it. A pair with an empty
    side has no block, and takes no part in training.
    """

    source: Array  # offsets of the source sentences
    target: Array  # offsets of the target sentences
    cells: Array
    slots: Array
    rows: Array  # [source tokens] the first entry of each token's word

    def bare(self) -> "Grid":
        """Without the slots, which take most of its memory."""
        return self._replace(slots=np.empty(0, np.uint16), rows=np.empty(0, np.uint32))


def cell_offsets(bitext: Bitext) -> Array:
    return offsets_of(np.where(bitext.target.lengths > 0, bitext.source.lengths * (bitext.target.lengths + 1), 0))


def even_spans(grid: Grid) -> list[tuple[int, int]]:
    """Runs of sentences with about as many cells each."""
    edges = np.searchsorted(grid.cells, np.linspace(0, grid.cells[-1], _CHUNKS + 1))
    return list(itertools.pairwise(edges.tolist()))


@inner
def sentence_size(grid: Grid, sentence: int) -> tuple[int, int]:
    """(J, I), with J = 0 for a pair that has no block."""
    width = grid.target[sentence + 1] - grid.target[sentence]
    return (grid.cells[sentence + 1] - grid.cells[sentence]) // (width + 1), width


def lone_cells(grid: Grid) -> tuple[Array, Array]:
    """The cells of the pairs that have a side of one word, and the number of each one's pair among those."""
    lone = np.flatnonzero(np.minimum(np.diff(grid.source), np.diff(grid.target)) == 1)
    sizes = np.diff(grid.cells)[lone]
    return ranges(grid.cells[lone], sizes), np.repeat(np.arange(len(lone)), sizes)


@kernel
def token_sums(grid: Grid, values: Array) -> tuple[Array, Array]:
    """The sum of each source token's row of cells, and of each target token's column."""
    source, target = np.zeros(grid.source[-1], np.float32), np.zeros(grid.target[-1], np.float32)
    for sentence in range(len(grid.cells) - 1):
        height, width = sentence_size(grid, sentence)
        for j in range(height):
            for i in range(width):
                value = values[grid.cells[sentence] + j * (width + 1) + i]
                source[grid.source[sentence] + j] += value
                target[grid.target[sentence] + i] += value
    return source, target


@inner
def find_entries(grid: Grid, sentence: int, entries: Array) -> None:
    """Write the entry of each of the sentence's cells."""
    height, width = sentence_size(grid, sentence)
    for j in range(height):
        first, slots = grid.rows[grid.source[sentence] + j], grid.slots[grid.cells[sentence] + j * (width + 1) :]
        row = entries[j * (width + 1) :]
        for i in range(width + 1):
            row[i] = first + slots[i]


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
            s, grid.rows[token] = sentence[token], first
            width = grid.target[s + 1] - grid.target[s]
            if width:
                row = grid.cells[s] + (token - grid.source[s]) * (width + 1)
                for i in range(width):
                    grid.slots[row + i] = slot_of[target[grid.target[s] + i]] - first
                grid.slots[row + width] = size - first
        if size > first:
            columns[size] = null
            size += 1
        starts[f + 1] = size
    return starts, columns[:size].copy()


def build_grid(bitext: Bitext, shape: tuple[int, int]) -> tuple[Grid, csr_array]:
    """The grid, and the word pairs that meet in some sentence, as entries of a table of this shape."""
    source, target = bitext
    cells = cell_offsets(bitext)
    slots = np.empty(cells[-1], np.uint16 if len(target.words) < 1 << 16 else np.uint32)
    grid = Grid(source.offsets, target.offsets, cells, slots, np.empty(len(source.ids), np.uint32))
    by_word = offsets_of(np.bincount(source.ids, minlength=shape[0]))
    tokens = np.argsort(source.ids, kind="stable")
    starts, columns = _number_pairs(grid, tokens, by_word, rows_of(source.offsets), target.ids, shape[1] - 1)
    return grid, csr_array((np.ones(len(columns), np.bool_), columns, starts), shape)
