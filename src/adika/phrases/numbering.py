"""Numbering a text's distinct phrases in the order that a Moses table lists them."""

import bisect
from typing import NamedTuple

import numpy as np

from adika.support.arrays import offsets_of
from adika.support.jit import Array
from adika.text.arrays import Text
from adika.text.ngrams import ngram_levels


class Numbering(NamedTuple):
    at: Array  # [longest, tokens] the number of the phrase of each length that starts at each token
    size: int


def number_phrases(text: Text, longest: int) -> Numbering:
    """Number phrases by the bytes of "phrase ||| ", as `LC_ALL=C sort` would. Moses' binarisers need that.

    Phrases form a trie. A phrase comes after its extensions by words that sort before "|||", and before
    the others, so its number is the count of phrases in the branches before it.
    """
    spellings = [f"{word} ".encode() for word in text.words]
    order = sorted(range(len(spellings)), key=spellings.__getitem__)
    separator = bisect.bisect(order, b"||| ", key=spellings.__getitem__)
    ids = np.argsort(order).astype(np.int32)[text.ids]
    levels = list(ngram_levels(ids, text.offsets, longest))
    sizes = [np.ones(len(level.start), np.int64) for level in levels]
    early = [ids[level.start + depth] < separator for depth, level in enumerate(levels)]
    before = [np.zeros_like(size) for size in sizes]
    for depth in range(longest - 1, 0, -1):
        np.add.at(sizes[depth - 1], levels[depth].prefix, sizes[depth])
        np.add.at(before[depth - 1], levels[depth].prefix, sizes[depth] * early[depth])
    at = np.full((longest, len(ids)), -1, np.int32)
    branch = np.zeros(1, np.int64)
    for depth, level in enumerate(levels):
        running = offsets_of(sizes[depth])[:-1]
        siblings = running - running[np.searchsorted(level.prefix, level.prefix)]
        branch = branch[level.prefix] + siblings + (~early[depth] if depth else 0)
        at[depth, level.at >= 0] = (branch + before[depth])[level.at[level.at >= 0]]
    return Numbering(at, int(sizes[0].sum()))
