"""The best projective tree with one root (Eisner 1996)."""

import numpy as np

from adika.support.jit import Array, inner, kernel


@inner
def _best_sums(left: Array, right: Array, start: int, stop: int, shift: int, out: Array) -> None:
    """For each sentence, the greatest left[k] + right[k + shift] for k from start to stop."""
    for sentence in range(len(out)):
        out[sentence] = -np.inf
    for k in range(start, stop):
        a, b = left[k], right[k + shift]
        for sentence in range(len(out)):
            total = a[sentence] + b[sentence]
            out[sentence] = total if total > out[sentence] else out[sentence]


@inner
def _best_split(left: Array, right: Array, start: int, stop: int, shift: int, sentence: int) -> int:
    """The k of that sum."""
    best, split = -np.inf, start
    for k in range(start, stop):
        if left[k, sentence] + right[k + shift, sentence] > best:
            best, split = left[k, sentence] + right[k + shift, sentence], k
    return split


@kernel
def _chart(scores: Array) -> Array:
    """By [h, m, sentence]: h's best subtree that reaches as far as m, the same by [m, h], and the best with h → m.

    The sentences are filled side by side, in vectors.
    """
    size = scores.shape[1] - 1
    chart = np.zeros((3, size + 1, size + 1, len(scores)), np.float32)
    whole, turned, arc = chart[0], chart[1], chart[2]
    for width in range(1, size):
        for a in range(1, size - width + 1):
            b = a + width
            _best_sums(whole[a], whole[b], a, b, 1, arc[a, b])
            for sentence in range(len(scores)):
                arc[b, a, sentence] = arc[a, b, sentence] + scores[sentence, a, b]
                arc[a, b, sentence] += scores[sentence, b, a]
            _best_sums(arc[a], turned[b], a + 1, b + 1, 0, whole[a, b])
            _best_sums(arc[b], turned[a], a, b, 0, whole[b, a])
            for sentence in range(len(scores)):
                turned[b, a, sentence], turned[a, b, sentence] = whole[a, b, sentence], whole[b, a, sentence]
    return chart


@kernel
def best_trees(scores: Array) -> Array:
    """Heads [sentences, n] that maximise Σ_m scores[sentence, m, head(m)], where position 0 is the root."""
    size, chart = scores.shape[1] - 1, _chart(scores)
    heads, whole, turned, arc = np.zeros((len(scores), size), np.int64), chart[0], chart[1], chart[2]
    for sentence in range(len(scores)):
        root, best = 1, -np.inf
        for word in range(1, size + 1):
            total = whole[word, 1, sentence] + whole[word, size, sentence] + scores[sentence, word, 0]
            if total > best:
                root, best = word, total
        pending = [(root, 1), (root, size)]
        while pending:
            head, end = pending.pop()
            if head != end:
                first, stop = (head + 1, end + 1) if head < end else (end, head)
                child = _best_split(arc[head], turned[end], first, stop, 0, sentence)
                a, b = min(head, child), max(head, child)
                split = _best_split(whole[a], whole[b], a, b, 1, sentence)
                heads[sentence, child - 1] = head
                pending += [(child, end), (a, split), (b, split + 1)]
    return heads
