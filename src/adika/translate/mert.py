"""Minimum error rate training (Och 2003): exact line searches for BLEU over lists of translations."""

from typing import NamedTuple

import numpy as np

from adika.support.jit import Array, inner, kernel
from adika.support.threads import ordered_map
from adika.translate.bleu import STATISTICS, bleu_of

_LEAST_SPREAD = 0.3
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
def line_search(pool: Pool, heights: Array, slopes: Array, least: float, most: float) -> tuple[float, float]:
    """The step x within the bounds at which the tops of heights + x slopes have the best BLEU, and that BLEU."""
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
    best_step, best, low = 0.0, -1.0, least
    for place in range(len(changes) + 1):
        high = min(steps[changes[place]], most) if place < len(changes) else most
        # Crossings that differ only by rounding are one crossing.
        if high - low > 1e-7:
            step, score = 0.0 if low < 0 < high else (low + high) / 2, bleu_of(total)
            if score > best or (score == best and abs(step) < abs(best_step)):
                best_step, best = step, score
        if high == most:
            break
        for column in range(STATISTICS):
            total[column] += pool.statistics[lines[changes[place]], column]
            total[column] -= pool.statistics[lines[changes[place] - 1], column]
        low = max(high, least)
    return best_step, best


def _climb(pool: Pool, start: Array, low: Array, high: Array, rng: np.random.Generator) -> Array:
    """Search along each weight in turn, within bounds, until none gains."""
    weights = start.copy()
    heights = np.einsum("fn,f->n", pool.features, weights)
    best = -1.0
    for _ in range(_MOST_SWEEPS):
        before = best
        for feature in rng.permutation(np.flatnonzero(low < high)).tolist():
            slopes, now = pool.features[feature], weights[feature]
            step, score = line_search(pool, heights, slopes, low[feature] - now, high[feature] - now)
            if score > best + _LEAST_GAIN:
                best = score
                weights[feature] += step
                heights += np.float64(step) * slopes
        if best == before:
            break
    return weights


def _spreads(pool: Pool) -> Array:
    """Each feature's standard deviation among the translations of one sentence."""
    sizes = np.diff(pool.offsets)
    means = np.add.reduceat(pool.features, pool.offsets[:-1], axis=1, dtype=float) / sizes
    return np.array(
        [np.std(values - np.repeat(mean, sizes)) for values, mean in zip(pool.features, means, strict=True)]
    )


def optimise(pool: Pool, centre: Array, radius: Array, restarts: int, rng: np.random.Generator, threads: int) -> Array:
    """The mean of climbs from the centre and from random points near it, which overfits less than their best.

    The lists say little about weights far from those that made them, so no weight moves by more than its `radius`
    over its feature's spread.
    """
    reach = radius / np.maximum(_spreads(pool), _LEAST_SPREAD)

    def attempt(job: tuple[int, np.random.Generator]) -> Array:
        number, own = job
        start = centre + reach * own.uniform(-1, 1, len(reach)) * bool(number)
        return _climb(pool, start, centre - reach, centre + reach, own)

    ends = list(ordered_map(attempt, enumerate(rng.spawn(1 + restarts)), threads))
    return np.mean(ends, axis=0)
