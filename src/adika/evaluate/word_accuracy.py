"""Which words two translations get right, by word and by frequency, as compare-mt has it (Neubig et al. 2019)."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from adika.support.jit import Array

_EDGES = 0, 1, 2, 5, 10, 100, 1000
BANDS = [str(low) if high == low + 1 else f"{low} to {high - 1}" for low, high in pairwise(_EDGES)]
BANDS.append(f"{_EDGES[-1]} or more")


def word_matches(
    runs: Sequence[Sequence[str]], references: Sequence[str], split: Callable[[str], list[str]]
) -> dict[str, Array]:
    """For each word: how often it is written, wanted, and both in one line. Each is a mean over the runs."""
    written, wanted, matched = Counter[str](), Counter[str](), Counter[str]()
    for reference, *lines in zip(references, *runs, strict=True):
        right = Counter(split(reference))
        for own in (Counter(split(line)) for line in lines):
            written.update(own)
            wanted.update(right)
            matched.update(own & right)
    return {word: np.array([written[word], wanted[word], matched[word]]) / len(runs) for word in written | wanted}


def by_band(matches: Mapping[str, Array], counts: Mapping[str, int]) -> Array:
    """[bands, 3]: the same, summed over the words of like frequency."""
    totals = np.zeros((len(BANDS), 3))
    for word, own in matches.items():
        totals[bisect(_EDGES, counts.get(word, 0)) - 1] += own
    return totals


def f_measure(totals: Array) -> float:
    written, wanted, matched = totals
    return float(200 * matched / (written + wanted)) if matched else 0.0
