"""A feature that is also where translations come from. Several are alternatives to each other."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from adika.decode.features.feature import Entries, Feature, Phrases
from adika.phrases.extract import LONGEST
from adika.support.jit import Array
from adika.text.arrays import encode
from adika.text.reserved import hash_escaped

# By a translation's length, the links of all its words to the first source word.
_FROM_FIRST = np.array([int.from_bytes(b"\1" * length) for length in range(LONGEST + 1)], np.uint64)


class Offer(NamedTuple):
    """A dictionary's entries for some phrases. The fields are those of Entries."""

    phrase: Array
    values: Array  # [entries, its weights], which are added to any `values` that it gives all entries
    pairs: Array
    links: Array
    counts: Array
    lengths: Array
    words: Array
    vocabulary: Array
    spelled: Sequence[str]

    @staticmethod
    def for_words(phrase: Array, values: Array, translations: Sequence[Sequence[str]]) -> "Offer":
        """Translations of single words, which no table has counted."""
        text, none = encode(translations), np.zeros(len(translations), np.uint64)
        links = _FROM_FIRST[np.minimum(text.lengths, LONGEST)]
        hashes = hash_escaped(text.words)
        return Offer(phrase, values, none, links, none.astype(np.uint8), text.lengths, text.ids, hashes, text.words)


class Dictionary(Feature):
    defaults: ClassVar[dict[str, str]] = {"table-limit": "20"}  # a limit of 0 keeps all
    relative: ClassVar[bool] = False  # its entries get their `scores` from those of the other dictionaries

    @property
    def longest(self) -> int:
        """The most words of a phrase that it translates."""
        return 1

    def offer(self, phrases: Phrases) -> Offer:
        raise NotImplementedError

    def scores(self, entries: Entries, rows: Array, offer: Offer, spans: Array, score: Array, guess: Array) -> Array:
        """If it is `relative`: for its own `rows` among the entries, whose scores and guesses at the rest are given."""
        raise NotImplementedError
