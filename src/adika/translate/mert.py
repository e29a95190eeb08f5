"""Minimum error rate training (Och 2003): exact line searches for BLEU over lists of translations."""

from typing import NamedTuple

import numpy as np

from adika.support.jit import Array, inner, kernel
from adika.translate.bleu import STATISTICS, bleu_of

# How far past the last change of translation a step goes, for weights whose sizes sum to about 1.
_OVERSHOOT = 0.05
_LEAST_GAIN = 1e-3
_MOST_SWEEPS = 10


class Pool(NamedTuple):
    """Sentence s has the translations offsets[s] to offsets[s + 1]."""

    offsets: Array
    features: Array  # [features, translations]
    statistics: Array  # [translations, STATISTICS]


@inner
def _contenders(heights: Array, slopes: Array, kept: Array) -> tuple[int, int]:
    """List the lines that may be on top somewhere. Return their number, and the one on top at the far left.

    As points (slope, height), those are on the upper hull, so none lies under the chords from the highest
    point to the two outermost.
    """
    left, top, right = 0, 0, 0
    for line in range(1, len(heights)):
        if heights[line] > heights[top]:
            top = line
        if slopes[line] <= slopes[left] and (slopes[line] < slopes[left] or heights[line] > heights[left]):
            left = line
        if slopes[line] >= slopes[right] and (slopes[line] > slopes[right] or heights[line] > heights[right]):
            right = line
    left_chord = (heights[top] - heights[left]) / max(slopes[top] - slopes[left], 1e-30)
    right_chord = (heights[right] - heights[top]) / max(slopes[right] - slopes[top], 1e-30)
    kept[0], kept[1] = top, right
    count = 2
    for line in range(len(heights)):
        run = np.float64(slopes[line]) - slopes[top]
        kept[count] = line
        count += heights[line] - heights[top] > min(left_chord * run, right_chord * run)
    return count, left


@inner
def _envelope(heights: Array, slopes: Array, kept: Array, steps: Array, lines: Array) -> int:
    """List the lines that are on top in turn, and the step at which each takes over. Return their number."""
    count, current = _contenders(heights, slopes, kept)
    steps[0], lines[0] = -np.inf, current
    size = 1
    while True:
        soonest, successor = np.inf, -1
        for line in kept[:count]:
            if slopes[line] > slopes[current]:
                crossing = (heights[current] - heights[line]) / (np.float64(slopes[line]) - slopes[current])
                if crossing < soonest or (crossing == soonest and slopes[line] > slopes[successor]):
                    soonest, successor = crossing, line
        if successor < 0:
            return size
        current = successor
        steps[size], lines[size] = max(soonest, steps[size - 1]), current
        size += 1


@kernel
def line_search(pool: Pool, heights: Array, slopes: Array) -> tuple[float, float]:
    """The step x at which the translations that maximise heights + x slopes have the best BLEU, and that BLEU."""
    steps, lines = np.empty(len(heights)), np.empty(len(heights), np.int64)
    kept = np.empty(np.diff(pool.offsets).max() + 3, np.int64)
    total = np.zeros(STATISTICS, np.int64)
    size = 0
    for s in range(len(pool.offsets) - 1):
        start, stop = pool.offsets[s], pool.offsets[s + 1]
        count = _envelope(heights[start:stop], slopes[start:stop], kept, steps[size:], lines[size:])
        lines[size : size + count] += start
        total += pool.statistics[lines[size]]
        size += count
    changes = np.argsort(steps[:size], kind="mergesort")[len(pool.offsets) - 1 :]
    best_step, best, low = 0.0, -1.0, -np.inf
    for place in range(len(changes) + 1):
        high = steps[changes[place]] if place < len(changes) else np.inf
        # Crossings that differ only by rounding are one crossing.
        if high - low > 1e-7:
            step = high - _OVERSHOOT if low == -np.inf else low + _OVERSHOOT if high == np.inf else (low + high) / 2
            step = step if len(changes) else 0.0
            score = bleu_of(total)
            if score > best or (score == best and abs(step) < abs(best_step)):
                best_step, best = step, score
        if place < len(changes):
            for column in range(STATISTICS):
                total[column] += pool.statistics[lines[changes[place]], column]
                total[column] -= pool.statistics[lines[changes[place] - 1], column]
        low = high
    return best_step, best


def climb(pool: Pool, start: Array, free: Array, rng: np.random.Generator) -> tuple[Array, float]:
    """Search along each free weight in turn until none gains. Return the weights and their BLEU on the pool."""
    weights = start.copy()
    heights = np.einsum("fn,f->n", pool.features, weights)
    best = -1.0
    for _ in range(_MOST_SWEEPS):
        before = best
        for feature in rng.permutation(free):
            step, score = line_search(pool, heights, pool.features[feature])
            if score > best + _LEAST_GAIN:
                best = score
                weights[feature] += step
                heights += np.float64(step) * pool.features[feature]
        if best == before:
            break
    return weights, best
