"""A feature that is also where translations come from. Several are alternatives to each other."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from adika.decode.features.feature import Entries, Feature, Phrases
from adika.phrases.extract import LONGEST
from adika.support.arrays import offsets_of, ranges
from adika.support.jit import Array
from adika.text.arrays import encode
from adika.text.reserved import hash_escaped

# By a translation's length, the links of all its words to the first source word.
_FROM_FIRST = np.array([int.from_bytes(b"\1" * length) for length in range(LONGEST + 1)], np.uint64)
_NONE = np.empty(0, np.int64)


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

    def rows(self, rows: Array, changed: Array = _NONE, translations: Sequence[Sequence[str]] = ()) -> "Offer":
        """These entries, and then some entries of single words with other translations in place of their own."""
        if len(rows) == len(self.phrase) and not translations:
            return self
        every, new = np.append(rows, changed), Offer.for_words(changed, self.values, translations)
        own = {name: getattr(self, name)[every] for name in ("phrase", "values", "pairs", "counts")}
        own |= {name: np.append(getattr(self, name)[rows], getattr(new, name)) for name in ("links", "lengths")}
        words = self.words[ranges(offsets_of(self.lengths)[rows], self.lengths[rows])]
        own["words"] = np.append(words, new.words + len(self.vocabulary))
        if translations:
            own |= {"vocabulary": np.append(self.vocabulary, new.vocabulary), "spelled": [*self.spelled, *new.spelled]}
        return self._replace(**own)

    def entries(self, phrases: Phrases, table: int) -> Entries:
        """Its vocabulary may have many words that it does not use."""
        described = self.pairs, self.links, self.counts, offsets_of(self.lengths), self.words, self.vocabulary
        return Entries(phrases, self.phrase, np.full(len(self.phrase), table), *described, self.spelled)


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
