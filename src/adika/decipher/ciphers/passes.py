"""Forward-backward passes over a letter cipher. t is [symbols, letters], and both add to counts of that shape."""

import numpy as np

from adika.support.jit import Array, inner, kernel


@inner
def _normalise(values: Array) -> float:
    total = np.float32(1e-30)
    for at in range(len(values)):
        total += values[at]
    for at in range(len(values)):
        values[at] *= np.float32(1) / total
    return float(total)


@inner
def _times(vector: Array, matrix: Array, out: Array) -> None:
    """out = vector @ matrix, where the vector sums to 1 and is mostly negligible once EM has settled."""
    out[:] = 0
    for row in range(len(vector)):
        weight, values = vector[row], matrix[row]
        if weight > 1e-7:
            for column in range(len(out)):
                out[column] += weight * values[column]


@kernel
def bigram_pass(cipher: Array, t: Array, start: Array, model: Array, counts: Array) -> float:
    """log Σ_E start[e_0] Π_j model[e_j-1, e_j] t[f_j, e_j]"""
    size = len(start)
    forward = np.empty((len(cipher), size), np.float32)
    log_likelihood = 0.0
    for j in range(len(cipher)):
        if j:
            _times(forward[j - 1], model, forward[j])
        else:
            forward[j] = start
        for e in range(size):
            forward[j, e] *= t[cipher[j], e]
        log_likelihood += np.log(_normalise(forward[j]))
    backward, onward, reverse = np.ones(size, np.float32), np.empty(size, np.float32), model.T.copy()
    for j in range(len(cipher) - 1, -1, -1):
        for e in range(size):
            forward[j, e] *= backward[e]
            onward[e] = backward[e] * t[cipher[j], e]
        _normalise(forward[j])
        for e in range(size):
            counts[cipher[j], e] += forward[j, e]
        _normalise(onward)
        _times(onward, reverse, backward)
    return log_likelihood


@kernel
def trigram_pass(cipher: Array, t: Array, candidates: Array, start: Array, model: Array, counts: Array) -> float:
    """The same with model[e_j-2, e_j-1, e_j] after start[e_0, e_1], over each symbol's candidates[f, :] alone."""
    size = candidates.shape[1]
    # Cell a * size + b of position j is candidate a at j - 1 and candidate b at j.
    forward = np.zeros((len(cipher), size * size), np.float32)
    log_likelihood = 0.0
    for j in range(1, len(cipher)):
        older, last, now = candidates[cipher[max(j - 2, 0)]], candidates[cipher[j - 1]], candidates[cipher[j]]
        for b in range(size):
            for c in range(size):
                if j == 1:
                    total = start[last[b], now[c]] * t[cipher[0], last[b]]
                else:
                    total = np.float32(0)
                    for a in range(size):
                        total += forward[j - 1, a * size + b] * model[older[a], last[b], now[c]]
                forward[j, b * size + c] = total * t[cipher[j], now[c]]
        log_likelihood += np.log(_normalise(forward[j]))
    backward, earlier = np.ones(size * size, np.float32), np.empty(size * size, np.float32)
    for j in range(len(cipher) - 1, 0, -1):
        older, last, now = candidates[cipher[max(j - 2, 0)]], candidates[cipher[j - 1]], candidates[cipher[j]]
        for cell in range(size * size):
            forward[j, cell] *= backward[cell]
        _normalise(forward[j])
        earlier[:] = 0
        for b in range(size):
            for c in range(size):
                counts[cipher[j], now[c]] += forward[j, b * size + c]
                if j == 1:
                    counts[cipher[0], last[b]] += forward[j, b * size + c]
                onward = backward[b * size + c] * t[cipher[j], now[c]]
                for a in range(size):
                    earlier[a * size + b] += model[older[a], last[b], now[c]] * onward
        _normalise(earlier)
        backward, earlier = earlier, backward
    return log_likelihood
