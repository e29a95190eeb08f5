"""The best projective tree with one root (Eisner 1996)."""

import numpy as np

from adika.support.jit import Array, inner, kernel


@inner
def _best_split(left: Array, right: Array, start: int, stop: int, shift: int) -> tuple[float, int]:
    """The greatest left[k] + right[k + shift] for k from start to stop, and that k."""
    best, split = -np.inf, start
    for k in range(start, stop):
        if left[k] + right[k + shift] > best:
            best, split = left[k] + right[k + shift], k
    return best, split


@inner
def _fill(scores: Array, chart: Array, splits: Array) -> None:
    """chart[0, h, m] is h's best subtree that reaches as far as m; chart[1, h, m] is the best with an arc h → m."""
    size = len(scores) - 1
    whole, arc = chart[0], chart[1]
    for width in range(1, size):
        for a in range(1, size - width + 1):
            b = a + width
            best, split = _best_split(whole[a], whole[b], a, b, 1)
            arc[a, b], arc[b, a] = best + scores[b, a], best + scores[a, b]
            splits[1, a, b] = splits[1, b, a] = split
            whole[a, b], splits[0, a, b] = _best_split(arc[a], whole[:, b], a + 1, b + 1, 0)
            whole[b, a], splits[0, b, a] = _best_split(arc[b], whole[:, a], a, b, 0)


@kernel
def best_trees(scores: Array) -> Array:
    """Heads [sentences, n] that maximise Σ_m scores[sentence, m, head(m)], where position 0 is the root."""
    size = scores.shape[1] - 1
    heads = np.zeros((len(scores), size), np.int64)
    chart, splits = np.zeros((2, size + 1, size + 1)), np.zeros((2, size + 1, size + 1), np.int64)
    for sentence in range(len(scores)):
        _fill(scores[sentence], chart, splits)
        root = 1 + int(np.argmax(chart[0, 1:, 1] + chart[0, 1:, size] + scores[sentence, 1:, 0]))
        pending = [(0, root, 1), (0, root, size)]
        while pending:
            kind, head, end = pending.pop()
            split = splits[kind, head, end]
            if kind:
                heads[sentence, end - 1] = head
                pending += [(0, min(head, end), split), (0, max(head, end), split + 1)]
            elif head != end:
                pending += [(1, head, split), (0, split, end)]
    return heads
