"""Numbering the distinct n-grams of a text, one length after another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from adika.support.arrays import offsets_of
from adika.support.jit import Array


class Level(NamedTuple):
    """The distinct n-grams of one length, numbered in the order of their word ids."""

    at: Array  # [tokens] the n-gram that starts at each token, or -1 where the sentence is too short
    start: Array  # [n-grams] a token at which each one starts
    frequency: Array  # [n-grams]
    prefix: Array  # [n-grams] its first n - 1 words, in the level before; 0 for single words


def ngram_levels(ids: Array, offsets: Array, longest: int) -> Iterator[Level]:
    """Yield the levels from 1 to `longest`. No n-gram crosses the end of a sentence."""
    room = np.repeat(offsets[1:], np.diff(offsets)) - np.arange(len(ids))
    size = int(ids.max(initial=0)) + 1
    at = np.zeros(len(ids), np.int32)
    for length in range(1, longest + 1):
        places = np.flatnonzero(room >= length)
        keys = at[places].astype(np.int64) * size + ids[places + length - 1]
        order = np.argsort(keys)
        keys, places = keys[order], places[order]
        fresh = np.ones(len(keys), np.bool_)
        fresh[1:] = keys[1:] != keys[:-1]
        firsts = np.flatnonzero(fresh)
        at = np.full(len(ids), -1, np.int32)
        at[places] = np.cumsum(fresh, dtype=np.int32) - 1
        count = np.diff(firsts, append=len(keys))
        yield Level(at, *(part.astype(np.int32) for part in (places[firsts], count, keys[firsts] // size)))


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
