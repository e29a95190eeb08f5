"""What a pretrained encoder taught of single words: a vector for each, in one space for both languages.

The encoder is not needed to translate. The vectors judge every table's entries, and give rare words further ones.
"""

from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from adika.decode.features.feature import Entries, Phrases
from adika.decode.features.offers import Dictionary, Offer
from adika.lexicon.signals import cosines
from adika.support.arrays import find, ranges, rows_of
from adika.support.jit import Array
from adika.text.reserved import hash_escaped

# A word that the bitext has this often is half as rare as an unseen one. A cosine of _CHANCE says nothing.
_FAMILIAR, _CHANCE = 15, 0.3
# With their weights before tuning. The first four are of its own entries, and the rest of all entries.
_START = {"offer": -0.1, "offer-rare": -0.1, "offer-near": 0.5, "offer-name": -0.2}
_START |= {"source": 0, "source-rare": 0.8, "source-squared": 0.15, "target": 0.25, "no-vector": 0.2}


class Embedded(NamedTuple):
    words: Annotated[list[str], "words"]  # in the order of their hashes
    vectors: Annotated[Array, "vectors"]  # of unit length, in 16 bits


class Taught(NamedTuple):
    source: Annotated[Embedded, "source"]
    target: Annotated[Embedded, "target"]
    seen: Annotated[Array, "seen"]  # each source word's count in the bitext
    offered: Annotated[Array, "offered"]  # [source words, a few] target words that no link gives it, or -1
    nearness: Annotated[Array, "nearness"]  # of each of those, by CSLS


class EncoderLexicon(Dictionary):
    """A word's value is its cosine with the nearest word of its entry's other side."""

    key, file, reads_links, pretrained = "encoder-lexicon", "encoder-lexicon.npz", True, "encoder"
    start, stored = tuple(map(float, _START.values())), Taught
    arguments: ClassVar[dict[str, Any]] = {"path": None}

    @staticmethod
    def prepared(taught: Taught) -> tuple[Taught, Array, Array]:
        return taught, hash_escaped(taught.source.words), hash_escaped(taught.target.words)

    def _numbers(self, phrases: Phrases) -> Array:
        """Of each source token, or -1."""
        return find(self.data[1], hash_escaped(phrases.source.text.words))[phrases.source.text.ids]

    def offer(self, phrases: Phrases) -> Offer:
        taught, numbers = self.data[0], self._numbers(phrases)[phrases.start]
        single = np.flatnonzero((phrases.length == 1) & (numbers >= 0))
        rows, ranks = np.nonzero(taught.offered[numbers[single]] >= 0)
        f, values = numbers[single[rows]], np.zeros((len(rows), len(_START)), np.float32)
        name = phrases.source.capitals[phrases.start[single[rows]]]
        values[:, :4] = np.column_stack(
            [np.ones(len(f)), (1 + taught.seen[f]) ** -0.5, taught.nearness[f, ranks], name]
        )
        return Offer.for_words(single[rows], values, [[taught.target.words[e]] for e in taught.offered[f, ranks]])

    def values(self, entries: Entries) -> Array:
        taught, (f_entry, places), e_entry = self.data[0], entries.source_tokens(), rows_of(entries.offsets)
        f, e = self._numbers(entries.phrases)[places], find(self.data[2], entries.vocabulary)[entries.words]
        # Each source token with each target token of its entry.
        sizes, size = np.diff(entries.offsets)[f_entry], len(entries.phrase)
        a, b = np.repeat(np.arange(len(f)), sizes), ranges(entries.offsets[f_entry], sizes)
        a, b = np.stack([a, b])[:, (f[a] >= 0) & (e[b] >= 0)]
        (ours, i), (theirs, j) = (np.unique(own, return_inverse=True) for own in (f[a], e[b]))
        vectors = taught.source.vectors[ours].astype(np.float32), taught.target.vectors[theirs].astype(np.float32)
        near, source, target = cosines(*vectors, i, j), np.zeros(len(f), np.float32), np.zeros(len(e), np.float32)
        np.maximum.at(source, a, near)
        np.maximum.at(target, b, near)
        rare = (1 + 3 * np.append(taught.seen, np.inf)[f] / _FAMILIAR) ** -0.5
        found = [np.bincount(f_entry, own, size) for own in (source, source * rare, source**2)]
        found.append(np.bincount(e_entry, (target - _CHANCE) * (e >= 0), size))
        found.append(np.bincount(f_entry, rare, size) * (np.bincount(e_entry, e < 0, size) > 0))
        return np.pad(np.column_stack(found), ((0, 0), (4, 0)))
