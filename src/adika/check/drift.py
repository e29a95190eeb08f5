"""Finding where the two sides of a bitext stop being translations of each other, from the lengths of their lines."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from adika.support.jit import Array

_WINDOW, _FEWEST, _FARTHEST = 60, 20, 30
# Correlations of length within a window. Translations reach about 0.9, and unrelated lines about 0.
_APART, _TOGETHER = 0.45, 0.7


class Drift(NamedTuple):
    start: int  # the first pair, from 0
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

    shifts = list(map(shift_of, windows))
    reported = False
    for place, shift in enumerate(shifts):
        # One poor window, with no shift to explain it, is the passage into a drift or just loose translation.
        unrelated = all(own is None for own in shifts[place : place + 3]) and place + min(3, len(shifts)) <= len(shifts)
        if not reported and shift:
            lines = np.concatenate(windows[max(place - 2, 0) : place + 1])
            worse = np.abs(f[lines] - e[lines]) - np.abs(f[lines] - shifted(lines, shift))
            yield Drift(int(lines[np.argmin(np.cumsum(worse) - worse)]), shift)
        elif not reported and unrelated:
            yield Drift(int(windows[place][0]), None)
        reported = shift != 0 and (reported or bool(shift) or unrelated)
