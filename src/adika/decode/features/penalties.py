"""Counts of unknown words, words and phrases."""

import numpy as np

from adika.decode.features.feature import Entries, Feature
from adika.support.jit import Array

UNKNOWN = -100


class UnknownWordPenalty(Feature):
    start, tuned = (1.0,), False

    def values(self, entries: Entries) -> Array:
        return UNKNOWN * (entries.table[:, None] < 0)


class WordPenalty(Feature):
    start, judges_forms = (-1.0,), True

    def values(self, entries: Entries) -> Array:
        return -np.diff(entries.offsets)[:, None]


class PhrasePenalty(Feature):
    start = (0.2,)

    def values(self, entries: Entries) -> float:
        return 1
