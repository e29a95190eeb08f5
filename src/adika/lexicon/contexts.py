"""Counting the words that stand near each word."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from adika.support.arrays import offsets_of, rows_of
from adika.support.jit import Array, kernel
from adika.text.arrays import Text


class Window(NamedTuple):
    reach: int
    sided: bool = False  # a context to the right has a column of its own, after all those to the left
    crosses: bool = False  # into the lines before and after


@kernel
def _count(ids: Array, lines: Array, places: Array, starts: Array, window: Window, contexts: int) -> tuple[Array, ...]:
    """Word w stands at places[starts[w] : starts[w + 1]]. Returns the values, columns and row starts of a matrix."""
    counts = np.zeros(2 * contexts, np.float32)
    room = np.minimum(2 * window.reach * np.diff(starts), contexts * (1 + window.sided)).sum()
    values, columns, rows = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(len(starts), np.int64)
    size = 0
    for word in range(len(starts) - 1):
        for place in places[starts[word] : starts[word + 1]]:
            for near in range(max(place - window.reach, 0), min(place + window.reach + 1, len(ids))):
                if near != place and ids[near] < contexts and (window.crosses or lines[near] == lines[place]):
                    column = ids[near] + contexts * (window.sided and near > place)
                    if not counts[column]:
                        columns[size] = column
                        size += 1
                    counts[column] += 1 / abs(near - place) if window.sided else 1
        for entry in range(rows[word], size):
            values[entry], counts[columns[entry]] = counts[columns[entry]], 0
        rows[word + 1] = size
    return values[:size].copy(), columns[:size].copy(), rows


def context_counts(text: Text, window: Window, words: int, contexts: int) -> csr_array:
    """[the commonest words, the commonest contexts]. In a sided window, a context counts as one over its distance."""
    starts = offsets_of(text.counts[:words])
    values, columns, rows = _count(
        text.ids, rows_of(text.offsets), np.argsort(text.ids, kind="stable"), starts, window, contexts
    )
    return csr_array((values, columns, rows.astype(np.int32)), (len(starts) - 1, contexts * (1 + window.sided)))
