"""Finding where the two sides of a bitext stop being translations of each other, from the lengths of their lines."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from adika.support.jit import Array

_WINDOW, _FEWEST, _FARTHEST = 60, 20, 30
# Correlations of length within a window. Translations reach about 0.9, and unrelated lines about 0.
_APART, _TOGETHER = 0.45, 0.7


class Drift(NamedTuple):
    start: int  # the first pair, from 0
    stop: int  # the one after the last
    shift: int | None  # how many lines later the translations stand, or None where they are not near


def _correlation(a: Array, b: Array) -> float:
    a, b = a - a.mean(), b - b.mean()
    return float(a @ b / max(np.sqrt((a @ a) * (b @ b)), 1e-9))


def drifts(source: Array, target: Array) -> Iterator[Drift]:
    """The start of each stretch of pairs that have drifted. The arrays hold the lines' characters."""
    if len(source) < _FEWEST:
        return
    f, e = np.sqrt(source), np.sqrt(target * source.sum() / max(target.sum(), 1))
    windows = np.array_split(np.arange(len(f)), max(len(f) // _WINDOW, 1))

    def shifted(lines: Array, shift: int) -> Array:
        return e.take(lines + shift, mode="clip")

    def shift_of(lines: Array) -> int | None:
        full = lines[(source[lines] > 0) & (target[lines] > 0)]
        # Lines of much the same length cannot tell.
        if len(full) < _FEWEST or f[full].std() < 0.1 * f[full].mean() or _correlation(f[full], e[full]) > _APART:
            return 0
        fit, shift = max((_correlation(f[lines], shifted(lines, by)), by) for by in range(-_FARTHEST, _FARTHEST + 1))
        return shift if fit > _TOGETHER else None

    def gains(lines: Array, shift: int) -> Array:
        """How much better the lengths fit with the shift, summed up to each line."""
        return np.append(0, np.cumsum(np.abs(f[lines] - e[lines]) - np.abs(f[lines] - shifted(lines, shift))))

    shifts = list(map(shift_of, windows))
    for apart, group in groupby(range(len(shifts)), lambda place: shifts[place] != 0):
        own = list(group)
        if explained := [(place, shift) for place in own if (shift := shifts[place])]:
            (first, shift), (_, last_shift) = explained[0], explained[-1]
            before, after = (
                np.concatenate(windows[max(first - 2, 0) : first + 1]),
                np.concatenate(windows[own[-1] : own[-1] + 2]),
            )
            start = int(before[np.argmin(gains(before, shift)[:-1])])
            # The lines that were skipped stand at the end.
            stop = int(after[0] + np.argmax(gains(after, last_shift)) + abs(last_shift))
            yield Drift(start, len(f) if own[-1] == len(windows) - 1 else min(stop, len(f)), shift)
        # One poor window, with no shift to explain it, is just loose translation.
        elif apart and len(own) >= min(3, len(shifts)):
            yield Drift(int(windows[own[0]][0]), int(windows[own[-1]][-1]) + 1, None)
