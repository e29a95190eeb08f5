"""Slice sampling (Neal 2003; Dou and Knight 2012), with P(e1 e2 | f1 f2) ∝ B[e1, e2] t(f1|e1) t(f2|e2).

One word is drawn given the other, its context. A threshold is drawn uniformly under the current word's score
B t, and the next word uniformly among those that pass it. Such a word has an entry in f's row of t, or else its t
is the floor, and it is high in the context's list. That list is stored in two parts: the words seen with the
context, and the ranking of B's back-off term, which all contexts share. Only a threshold under the K-th score of
the list calls for trying the whole vocabulary.
"""

from typing import NamedTuple

import numpy as np

from adika.align.ttable import Table
from adika.support.arrays import rows_of
from adika.support.hashing import chain
from adika.support.jit import Array, inner, kernel, wide

# Bounds are loosened by this, so that rounding never shuts out a word that passes.
_SLACK = 1 - 1e-9


class Ranked(NamedTuple):
    """A Table, with each row's entries listed again from the highest score down."""

    starts: Array
    indices: Array
    values: Array  # with the rank-one term added
    rows: Array
    columns: Array
    listed: Array
    scores: Array


class Contexts(NamedTuple):
    """B with a row a context. Its scores are B times the columns of t's floor."""

    seen: Ranked
    peaks: Array  # [contexts] no B in the row is larger
    backed_off: Array  # [words] ranked by B's back-off term
    backed_off_scores: Array
    top_k: int


def rank(table: Table, weights: Array) -> Ranked:
    sparse = table.sparse.sorted_indices()
    rows, indices = rows_of(sparse.indptr), sparse.indices.astype(np.int32)
    values = sparse.data + table.rows[rows] * table.columns[indices]
    scores = values * weights[indices]
    order = np.lexsort((-scores, rows))
    starts = sparse.indptr.astype(np.int64)
    return Ranked(starts, indices, values, table.rows, table.columns, indices[order], scores[order])


def rank_contexts(model: Table, floor: Array, top_k: int) -> Contexts:
    peaks = model.sparse.max(axis=1).toarray() + model.rows * model.columns.max()
    order = np.argsort(-model.columns * floor, kind="stable")
    return Contexts(rank(model, floor), peaks, order.astype(np.int32), (model.columns * floor)[order], top_k)


@inner
def look_up(matrix: Ranked, row: int, column: int) -> tuple[float, bool]:
    """The value, and whether it has an entry."""
    low, size = matrix.starts[row], matrix.starts[row + 1] - matrix.starts[row]
    while size > 1:
        half = size // 2
        low += half * (matrix.indices[low + half] <= column)
        size -= half
    if size and matrix.indices[low] == column:
        return matrix.values[low], True
    return matrix.rows[row] * matrix.columns[column], False


@inner
def _passing(scores: Array, start: int, stop: int, factor: float, threshold: float) -> int:
    """How many of these falling scores, times the factor, pass the threshold."""
    low, high = start, stop
    while low < high:
        middle = (low + high) // 2
        if scores[middle] * factor > threshold * _SLACK:
            low = middle + 1
        else:
            high = middle
    return low - start


@inner
def _uniform(key: np.uint64, number: int) -> float:
    return float(chain(key, np.uint64(number)) >> np.uint64(11)) * 2.0**-53


@inner
def _draw(t: Ranked, contexts: Contexts, f: int, context: int, current: int, key: np.uint64) -> int:
    seen = contexts.seen
    threshold = _uniform(key, 0) * look_up(t, f, current)[0] * look_up(seen, context, current)[0]
    own, near = t.starts[f], seen.starts[context]
    entries = _passing(t.scores, own, t.starts[f + 1], contexts.peaks[context], threshold)
    neighbours = _passing(seen.scores, near, seen.starts[context + 1], t.rows[f], threshold)
    others = _passing(contexts.backed_off_scores, 0, len(t.columns), t.rows[f] * seen.rows[context], threshold)
    whole = neighbours + others > contexts.top_k
    size = len(t.columns) if whole else entries + neighbours + others
    tries = 0
    while size:
        tries += 1
        place = int(_uniform(key, tries) * size)
        if whole:
            e = place
        elif place < entries:
            e = wide(t.listed[own + place])
        elif place < entries + neighbours:
            e = wide(seen.listed[near + place - entries])
        else:
            e = wide(contexts.backed_off[place - entries - neighbours])
        channel, in_table = look_up(t, f, e)
        model, in_model = look_up(seen, context, e)
        # A word in several lists counts in the first alone, or the draw would not be uniform.
        repeated = (in_table and place >= entries) or (in_model and place >= entries + neighbours)
        if channel * model > threshold and (whole or not repeated):
            return e
    return current


@kernel
def run_chains(
    t: Ranked, firsts: Contexts, seconds: Contexts, pairs: Array, burn_in: int, key: int, samples: Array
) -> None:
    """Fill samples[n, :, 2] for the cipher bigram pairs[n, 2]. Each chain goes on from its last sample."""
    for n in range(len(pairs)):
        f1, f2 = wide(pairs[n, 0]), wide(pairs[n, 1])
        e1, e2 = wide(samples[n, -1, 0]), wide(samples[n, -1, 1])
        own = chain(chain(np.uint64(key), np.uint64(f1)), np.uint64(f2))
        for sweep in range(burn_in + samples.shape[1]):
            e1 = _draw(t, firsts, f1, e2, e1, chain(own, np.uint64(2 * sweep)))
            e2 = _draw(t, seconds, f2, e1, e2, chain(own, np.uint64(2 * sweep + 1)))
            if sweep >= burn_in:
                samples[n, sweep - burn_in, 0], samples[n, sweep - burn_in, 1] = e1, e2
