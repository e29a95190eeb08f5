"""Coverage of the source sentence, and the estimate of what the uncovered words will cost.

Coverage is a pair (gap, mask): `gap` is the first uncovered position, and bit b of `mask` says that gap + b is
covered. The distortion limit keeps covered words near the gap, so this serves sentences of any length.
"""

from typing import NamedTuple

import numpy as np

from adika.decode.options import Options
from adika.support.jit import Array, inner, kernel


class Future(NamedTuple):
    """The best sum of options' estimates over a stretch of source words."""

    holes: Array  # [start, length], for lengths up to the distortion limit
    tails: Array  # [start], to the end of the sentence


@kernel
def future_scores(spans: Array, options: Options, limit: int) -> Future:
    size, longest = spans.shape
    holes, tails = np.full((size + 1, limit + 1), -np.inf), np.full(size + 1, -np.inf)
    holes[:, 0] = tails[size] = 0
    for start in range(size - 1, -1, -1):
        for length in range(1, min(longest, size - start) + 1):
            phrase = spans[start, length - 1]
            if options.first[phrase] < options.first[phrase + 1]:
                best = options.estimate[options.ranked[options.first[phrase]]]
                tails[start] = max(tails[start], best + tails[start + length])
                for whole in range(length, limit + 1):
                    holes[start, whole] = max(holes[start, whole], best + holes[start + length, whole - length])
    return Future(holes, tails)


@inner
def is_free(gap: int, mask: int, start: int, length: int) -> bool:
    ahead = mask >> (start - gap)
    return not ahead or (length < 63 and not ahead & ((1 << length) - 1))


@inner
def cover(gap: int, mask: int, start: int, length: int) -> tuple[int, int]:
    if start > gap:
        return gap, mask | (((1 << length) - 1) << (start - gap))
    gap, mask = gap + length, mask >> min(length, 63)
    while mask & 1:
        gap, mask = gap + 1, mask >> 1
    return gap, mask


@inner
def remaining(future: Future, gap: int, mask: int) -> float:
    total, start, place = 0.0, gap, gap
    while mask:
        if mask & 1:
            total += future.holes[start, place - start]
            start = place + 1
        place, mask = place + 1, mask >> 1
    return total + future.tails[start]


@inner
def jumps_ahead(gap: int, mask: int, end: int) -> int:
    """The words still to be jumped: to the gap, and then over the covered ones (Moore and Quirk 2007)."""
    words = abs(end - gap)
    while mask:
        words, mask = words + 1, mask & (mask - 1)
    return words
