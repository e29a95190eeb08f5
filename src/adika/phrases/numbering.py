"""Numbering phrases in the order that a Moses table lists them."""

from typing import NamedTuple

import numpy as np

from adika.support.jit import Array
from adika.text.arrays import Text


class Ranked(NamedTuple):
    """A text whose words are numbered by their bytes, among which "|||" has a number too."""

    ids: Array
    separator: int
    size: int

    @staticmethod
    def of(text: Text) -> "Ranked":
        spellings = [f"{word} ".encode() for word in (*text.words, "|||")]
        ranks = np.argsort(sorted(range(len(spellings)), key=spellings.__getitem__)).astype(np.int32)
        return Ranked(ranks[text.ids], int(ranks[-1]), len(ranks))


def number_phrases(text: Ranked, starts: Array, lengths: Array) -> Array:
    """Number these phrases by the bytes of "phrase ||| ", as `LC_ALL=C sort` would. Moses' binarisers need that."""
    keys, room = np.zeros(len(starts), np.int64), 1
    for depth in range(lengths.max(initial=0)):
        if (room := room * text.size) >> 63:
            keys, room = np.unique(keys, return_inverse=True)[1], len(keys) * text.size
        keys = keys * text.size + np.where(depth < lengths, text.ids.take(starts + depth, mode="clip"), text.separator)
    return np.unique(keys, return_inverse=True)[1]
