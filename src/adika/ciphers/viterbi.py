"""The likeliest plain text of a word cipher."""

import numpy as np

from adika.decipher.slice import Ranked, look_up
from adika.support.jit import Array, kernel, wide


@kernel
def best_paths(cipher: Array, offsets: Array, candidates: Array, t: Array, model: Ranked, unigram: Array) -> Array:
    """For each sentence, the E that maximises P(e_0) Π_j P(e_j | e_j-1) t(f_j|e_j).

    Symbol f may be candidates[f, k], with t[f, k]. `model` is the joint B, and `unigram` its row totals.
    """
    size = candidates.shape[1]
    plain = np.empty(len(cipher), np.int32)
    for s in range(len(offsets) - 1):
        symbols = cipher[offsets[s] : offsets[s + 1]]
        if not len(symbols):
            continue
        came_from = np.zeros((len(symbols), size), np.int64)
        scores = t[symbols[0]] * unigram[candidates[symbols[0]]]
        for j in range(1, len(symbols)):
            reached = np.zeros(size)
            for a in range(size):
                last = wide(candidates[symbols[j - 1], a])
                for b in range(size if scores[a] > 0 else 0):
                    if t[symbols[j], b] > 0:
                        value = scores[a] * look_up(model, last, wide(candidates[symbols[j], b]))[0] / unigram[last]
                        if value > reached[b]:
                            reached[b], came_from[j, b] = value, a
            scores = reached * t[symbols[j]]
            scores /= scores.max()
        chosen = np.argmax(scores)
        for j in range(len(symbols) - 1, -1, -1):
            plain[offsets[s] + j] = candidates[symbols[j], chosen]
            chosen = came_from[j, chosen]
    return plain
