"""Numbering the distinct n-grams of a text, one length after another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from adika.support.arrays import offsets_of
from adika.support.jit import Array, kernel


class Level(NamedTuple):
    """The distinct n-grams of one length, numbered in the order of their word ids."""

    at: Array  # [tokens] the n-gram that starts at each token, or -1 where the sentence is too short
    start: Array  # [n-grams] a token at which each one starts
    frequency: Array  # [n-grams]
    prefix: Array  # [n-grams] its first n - 1 words, in the level before; 0 for single words


@kernel
def _lengthen(places: Array, at: Array, frequency: Array, words: Array, size: int) -> tuple[Array, Level]:
    """The next level, and its sorted places, from the sorted places of this one's n-grams.

    words[p] is the word before place p, or -1 where a sentence starts. A stable sort by it orders the longer n-grams.
    """
    firsts, bounds = np.empty(len(places), np.int32), np.zeros(size + 2, np.int64)
    for rank in range(len(places)):
        firsts[rank] = words[places[rank]]
    for first in firsts:
        bounds[first + 2] += first >= 0
    bounds = np.cumsum(bounds)
    ordered, rests = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.int32)
    rank = 0
    for ngram in range(len(frequency)):
        for _ in range(frequency[ngram]):
            if firsts[rank] >= 0:
                slot = bounds[firsts[rank] + 1]
                ordered[slot], rests[slot] = places[rank] - 1, ngram
                bounds[firsts[rank] + 1] += 1
            rank += 1
    longer, start, counts = np.full(len(at), -1, np.int32), firsts, np.zeros(len(ordered), np.int32)
    last = np.int64(-1)
    for word in range(size):
        for slot in range(bounds[word], bounds[word + 1]):
            last += slot == bounds[word] or rests[slot] != rests[slot - 1]
            longer[ordered[slot]], start[last] = last, ordered[slot]
            counts[last] += 1
    start = start[: last + 1]
    return ordered, Level(longer, start, counts[: last + 1], at[start])


def ngram_levels(ids: Array, offsets: Array, longest: int) -> Iterator[Level]:
    """Yield the levels from 1 to `longest`. No n-gram crosses the end of a sentence."""
    size, before = int(ids.max(initial=0)) + 1, np.append(np.int32(-1), ids.astype(np.int32, copy=False))
    # The one n-gram of no words stands after every token.
    places, at = np.arange(1, len(ids) + 1, dtype=np.int32), np.zeros(len(ids), np.int32)
    frequency = np.array([len(ids)], np.int32)
    for _ in range(longest):
        places, level = _lengthen(places, at, frequency, before, size)
        at, frequency, before[offsets] = level.at, level.frequency, -1
        yield level


def wrap_sentences(ids: Array, offsets: Array, begin: int, end: int) -> tuple[Array, Array]:
    """The ids and offsets of the text with a marker before and after each sentence."""
    wrapped_offsets = offsets_of(np.diff(offsets) + 2)
    wrapped = np.empty(wrapped_offsets[-1], np.int32)
    inside = np.ones(len(wrapped), np.bool_)
    for places, marker in ((wrapped_offsets[:-1], begin), (wrapped_offsets[1:] - 1, end)):
        wrapped[places] = marker
        inside[places] = False
    wrapped[inside] = ids
    return wrapped, wrapped_offsets
