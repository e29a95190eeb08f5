"""A phrase table."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from adika.decode.features.feature import FACTORS, Phrases
from adika.decode.features.offers import Dictionary, Offer
from adika.phrases.tables import PhraseTable
from adika.support.arrays import find, ranges, unpack_words
from adika.support.hashing import hash_words
from adika.support.jit import Array
from adika.text.reserved import unescape


class SpelledTable(NamedTuple):
    """A table, with its target words' hashes and spellings."""

    table: PhraseTable
    hashes: Array
    spelled: list[str]

    @staticmethod
    def of(table: PhraseTable) -> "SpelledTable":
        written = unpack_words(table.vocabulary)
        return SpelledTable(table, hash_words(written), [unescape(word) for word in written])

    def offer(self, phrases: Phrases) -> Offer:
        table = self.table
        places = find(table.sources, phrases.hashes)
        known = np.flatnonzero(places >= 0)
        starts = table.offsets[places[known]]
        rows = ranges(starts, sizes := table.offsets[places[known] + 1] - starts)
        lengths = table.word_offsets[rows + 1] - table.word_offsets[rows]
        words = table.words[ranges(table.word_offsets[rows], lengths)]
        found = table.scores[rows], table.pairs[rows], table.links[rows], table.counts[rows]
        return Offer(np.repeat(known, sizes), *found, lengths, words, self.hashes, self.spelled)


class PhraseDictionaryMemory(Dictionary):
    start, label, repeats = (0.2,) * 4, "TranslationModel", True
    defaults: ClassVar[dict[str, str]] = {"num-features": ""} | Dictionary.defaults
    arguments: ClassVar[dict[str, Any]] = {"path": None} | FACTORS

    prepared = staticmethod(SpelledTable.of)

    @property
    def longest(self) -> int:
        return int(self.data.table.longest[0])

    def offer(self, phrases: Phrases) -> Offer:
        return self.data.offer(phrases)
